import { type Arm, ARMS, queryFor, runQuery } from "./arms.ts";
import { Evidence, withoutNames } from "./evidence.ts";
import { wording } from "./questions.ts";
import type { Outcome, Trial } from "./trial.ts";

/** Tells, for each question and arm, whether the text that the arm adds states the answer. */
export async function judgeAvailability(trial: Trial): Promise<Outcome[]> {
  const { subject, size, trace, items, texts } = trial;
  const outcomes: Outcome[] = [];
  const read = (arm: Arm): Evidence =>
    arm === "digest" || arm === "queries"
      ? new Evidence().readDigest(texts[arm]!)
      : arm === "counted"
      ? new Evidence().readCounted(texts[arm]!)
      : new Evidence().readRecords(texts[arm]!);
  for (const arm of ARMS.filter((arm) => arm !== "nothing" && texts[arm] !== undefined)) {
    const evidence = read(arm);
    for (const { question, answer } of items) {
      let found = evidence.answer(question);
      if (found === undefined && arm === "queries") {
        const query = queryFor(question);
        // Read afresh, so that no question gains from another's query.
        found = read(arm).readReply(query, await runQuery(trace, query)).answer(question);
      }
      const truth = question.kind === "arguments" ? withoutNames(answer) : answer;
      const verdict = found === undefined ? "unknown" : found === truth ? "right" : "wrong";
      if (verdict === "wrong") {
        console.error(`${subject.name}, ${arm}: ${wording(question)} ${truth}, not ${found}`);
      }
      outcomes.push({ program: subject.name, size, arm, kind: question.kind, verdict });
    }
  }
  return outcomes;
}
