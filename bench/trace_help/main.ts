/** Measures whether a trace helps a model, and whether the digest beats a simple summary. */
import { Command, InvalidArgumentError, Option } from "commander";
import { join, resolve } from "node:path";
import { Refusal } from "../../lib/refusal.ts";
import { cacheFolder } from "../../lib/system/user_folders.ts";
import { judgeAvailability } from "./availability.ts";
import { crossCheck } from "./cross_check.ts";
import { interview } from "./interview.ts";
import { Journal } from "./journal.ts";
import { record } from "./record.ts";
import { differencesTable, sharesTable, targets, verdictsTable } from "./report.ts";
import { type Half, type Size, SIZES, SUBJECTS } from "./subjects.ts";
import { type Design, type Outcome, prepareTrial, type Trial } from "./trial.ts";

interface Options extends Design {
  model?: string | false;
  endpoint: string;
  maxTokens: number;
  journal?: string;
  half: Half | "all";
  only?: string[];
  size?: Size;
  check?: boolean;
  cache: string;
}

function positive(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

function parseOptions(): Options {
  const choice = (flags: string, help: string, values: string[]): Option =>
    new Option(flags, help).choices(values);
  return new Command("deno task trace-help")
    .option("--model <name>", "ask this model; a key is read from TRACE_HELP_API_KEY")
    .option("--no-model", "measure only whether each arm's text holds the answer")
    .option("--endpoint <url>", "an OpenAI-compatible API", "http://127.0.0.1:11434/v1")
    .option("--max-tokens <n>", "the longest reply", positive, 1024)
    .option("--journal <file>", "where replies are kept (default: in the cache)")
    .addOption(choice("--half <half>", "the programs", ["tune", "report", "all"]).default("report"))
    .addOption(choice("--only <names...>", "these programs instead", SUBJECTS.map((s) => s.name)))
    .addOption(choice("--size <size>", "only these traces", SIZES))
    .option("--seed <n>", "draws the questions", positive, 2)
    .option("--questions <n>", "the most of each kind about one run", positive, 8)
    .option("--whole-limit <n>", "the most characters of a whole trace", positive, 32_000)
    .option("--check", "check true answers against the unwrapped programs")
    .option("--cache <folder>", "keeps traces", join(cacheFolder(), "ouroboros", "trace-help"))
    .parse(Deno.args, { from: "user" }).opts<Options>();
}

async function checkAnswers(trials: Trial[], cache: string): Promise<void> {
  let checked = 0;
  const disputes: string[] = [];
  for (const trial of trials) {
    const result = await crossCheck(trial, cache);
    checked += result.checked;
    disputes.push(...result.disputes);
  }
  const total = trials.flatMap((trial) => trial.items).length;
  console.log(
    `${checked} of ${total} answers checked by other means: ${disputes.length} differ.\n`,
  );
  if (disputes.length > 0) throw new Refusal(disputes.join("\n"), "Mend these first.");
}

async function main(options: Options): Promise<void> {
  const { model: name, endpoint, maxTokens, half, only, seed } = options;
  if (name === undefined) {
    throw new Refusal("No model is named.", "Give --model NAME or --no-model.");
  }
  const cache = resolve(options.cache);
  const key = Deno.env.get("TRACE_HELP_API_KEY");
  const kept = options.journal ?? join(cache, "replies.jsonl");
  const journal = name === false
    ? undefined
    : new Journal(kept, { endpoint, name, maxTokens, key });
  const subjects = SUBJECTS.filter((subject) =>
    only ? only.includes(subject.name) : half === "all" || half === subject.half
  );
  const trials: Trial[] = [];
  for (const size of options.size ? [options.size] : SIZES) {
    for (const subject of subjects) {
      trials.push(await prepareTrial(await record(subject, size, cache), options));
    }
  }
  if (options.check) await checkAnswers(trials, cache);

  for (const [size, ofSize] of Map.groupBy(trials, (trial) => trial.size)) {
    const outcomes: Outcome[] = [];
    for (const trial of ofSize) {
      if (journal) console.error(`asking about ${trial.subject.name}, ${size}`);
      outcomes.push(...await (journal ? interview(trial, journal) : judgeAvailability(trial)));
    }
    const calls = ofSize.map((trial) => trial.calls);
    const parts = [
      `## ${journal ? `Accuracy of ${name}` : "Availability, not accuracy"}: ${size} traces ` +
      `(${Math.min(...calls)} to ${Math.max(...calls)} calls), seed ${seed}`,
      sharesTable(outcomes, "kind"),
      sharesTable(outcomes, "program"),
      journal ? verdictsTable(outcomes) : "",
      differencesTable(outcomes, seed),
      !journal && size === "long" ? targets(outcomes) : "",
    ];
    console.log(`${parts.filter(Boolean).join("\n\n")}\n`);
    if (!journal && outcomes.some(({ verdict }) => verdict === "wrong")) {
      throw new Refusal("A text contradicts the trace, as listed above.", "That is a bug.");
    }
  }
}

try {
  await main(parseOptions());
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(error.message);
  Deno.exit(1);
}
