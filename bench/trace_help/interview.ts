import { type Arm, ARMS, runQuery } from "./arms.ts";
import { graderFor } from "./grader.ts";
import type { Journal } from "./journal.ts";
import type { Message } from "./model.ts";
import { wording } from "./questions.ts";
import type { Outcome, Trial } from "./trial.ts";

const MOST_QUERIES = 3;

const TASK = "You answer a question about one run of a program. End with a line `ANSWER: ` and " +
  "the bare answer. If you cannot tell, end with `ANSWER: I don't know`.";

const RECORDS = "Trace of the run. An `in` line is the start of a call of `fn` with arguments " +
  "`a` and `k`. The `out` line with its `id` has its result `r` or its exception `x`.";

const CAPTIONS: Record<Arm, string> = {
  nothing: "",
  whole: RECORDS,
  counted: "How often each function was called, then the first and last calls in order of start:",
  digest: "Digest of the run's trace:",
  queries: "Digest of the run's trace:",
};

// Queries are plain text, since many local models and servers have no tool calls.
const TOOLS = `Before you answer you may make up to ${MOST_QUERIES} queries of the trace. ` +
  `For one, reply only with a line \`QUERY: tool {JSON arguments}\`. The tools:
read_trace lists calls, by any of: name, args (exact text), nth (-1 is the last), contains, \
outcome ("result" or "raised"), limit.
trace_stats counts calls, by the same filters without nth and limit.
call_tree shows the callers and callees of call_id.`;

function opening({ sources, command, output, texts }: Trial, arm: Arm, asked: string): Message[] {
  // What is shared comes first, so that a server can reuse its work on it.
  const parts = [
    ...Object.entries(sources).map(([name, text]) => `File ${name}:\n${text}`),
    `Command: ${command}\nOutput:\n${output}`,
    `${CAPTIONS[arm]}\n${texts[arm]}`.trim(),
    arm === "queries" ? TOOLS : "",
    `Question: ${asked}`,
  ];
  return [
    { role: "system", content: TASK },
    { role: "user", content: parts.filter(Boolean).join("\n\n") },
  ];
}

function answerQuery(trace: string, tool: string, json: string): Promise<string> | string {
  try {
    return runQuery(trace, { tool, input: JSON.parse(json) });
  } catch {
    return "The arguments must be a JSON object on the same line.";
  }
}

/** Puts one question in a chat of its own, and gives the answer; empty if none came. */
async function ask(trial: Trial, arm: Arm, asked: string, journal: Journal): Promise<string> {
  const messages = opening(trial, arm, asked);
  for (let left = arm === "queries" ? MOST_QUERIES : 0;; left--) {
    const about = `${trial.subject.name}, ${trial.size}, ${arm}: ${asked}`;
    const reply = (await journal.reply(messages, about)).replace(/<think>.*?(<\/think>|$)/s, "");
    const answer = [...reply.matchAll(/\bANSWER\**:\**\s*(.*)/gi)].at(-1)?.[1];
    const query = /\bQUERY:\s*(\w+)\s*(\{.*\})?/.exec(reply);
    if (!query) return answer ?? reply.trim().split("\n").at(-1)!;
    if (left === 0) return answer ?? "";
    const result = await answerQuery(trial.trace, query[1], query[2] ?? "");
    messages.push(
      { role: "assistant", content: reply },
      { role: "user", content: `${result}\n\nQueries left: ${left - 1}. Question: ${asked}` },
    );
  }
}

/** Asks a model every question of a trial in every arm that has a text, and has it graded. */
export async function interview(trial: Trial, journal: Journal): Promise<Outcome[]> {
  const grade = graderFor(trial.items);
  const outcomes: Outcome[] = [];
  for (const arm of ARMS.filter((arm) => trial.texts[arm] !== undefined)) {
    for (const [number, { question }] of trial.items.entries()) {
      const verdict = grade(number, await ask(trial, arm, wording(question), journal));
      const { subject, size } = trial;
      outcomes.push({ program: subject.name, size, arm, kind: question.kind, verdict });
    }
  }
  return outcomes;
}
