// A program that tests with a harness of its own prints what failed. Those lines lead to the calls.
import { argumentsOf } from "../../index/arguments.ts";
import type { Call } from "../../index/call.ts";
import { stateOf } from "../../index/details.ts";
import type { TestFailure, TracedTest } from "../../index/tests.ts";
import type { Trace } from "../../index/trace.ts";
import type { Run } from "../../index/trace_index.ts";
import { asText } from "../../scan/line.ts";

const MOST_CALLS = 20_000, MOST_LINES = 20, MOST_FAILURES = 3, DETAIL_LINES = 3;
/** A shorter name or text is in a line by chance. */
const TELLING_LENGTH = 5;
const FAILED = /\b(fail|fails|failed|failure|not ok|mismatch)\b/i;
const PASSED = /\b(pass|passed|0 fail\w*|fail\w*:? 0)\b|(?<!not )\bok\b/i;

/** A call of test code, and the words by which a line could tell of it. */
interface Check {
  call: Call;
  /** Its function's name, and its string arguments. */
  labels: string[];
  values: string[];
  hasSaidNo: boolean;
}

/** Where a text ends that stands in a line as a whole, at `from` or later; else 0. */
function endIn(line: string, text: string, from: number = 0): number {
  const at = text ? line.indexOf(text, from) : -1, end = at + text.length;
  return at >= 0 && !/\w/.test(`${line[at - 1] ?? ""}${line[end] ?? ""}`) ? end : 0;
}

function holds(line: string, text: string): boolean {
  return endIn(line, text) > 0;
}

/** The most neighbouring values that a line has in their order. */
function longestRun(line: string, values: string[]): number {
  let [longest, run, from] = [0, 0, 0];
  for (const value of values) {
    from = endIn(line, value, from);
    run = from ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest;
}

function checkOf(trace: Trace, call: Call): Check {
  const { name, params } = trace.definitionOf(call);
  const given = argumentsOf(trace.entryOf(call), params).map(({ value }) => value);
  const unquoted = (value: string): string => value.replace(/^["']|["']$/g, "");
  const strings = given.filter((value) => /^["']/.test(value)).map(unquoted);
  return {
    call,
    labels: [name.replace(/^.*[.:]|\/\d+$/g, ""), ...strings]
      .filter(({ length }) => length >= TELLING_LENGTH),
    values: given.map(unquoted),
    hasSaidNo: call.hasFailed || /^false$/i.test(trace.outcomeOf(call)),
  };
}

/** How much of a line a call accounts for. It is none unless the rest of the line tells of a failure. */
function likeness(line: string, { labels, values, hasSaidNo }: Check): number {
  const named = labels.filter((label) => holds(line, label));
  if (!named.length) return 0;
  const rest = named.reduce((text, label) => text.replace(label, ""), line);
  if (!FAILED.test(rest) || PASSED.test(rest)) return 0;
  const shown = new Set([...named, ...values.filter((value) => holds(line, value))]);
  return [...shown].join("").length + longestRun(line, values) + Number(hasSaidNo);
}

/** A check that only compares failed at its caller's line, and a test function as it ended. */
function failureAt(trace: Trace, call: Call, all: Check[], message: string): TestFailure {
  const caller = all.find((each) => each.call.key === call.parent)?.call;
  const { name } = trace.definitionOf(call), { callLine, exitLine } = stateOf(trace, call);
  const isNamed = holds(message, name.replace(/^.*[.:]|\/\d+$/g, "")) || !caller;
  return {
    file: trace.definitionOf(isNamed ? call : caller).file ?? undefined,
    line: isNamed ? exitLine : callLine,
    message,
    stack: [],
    offset: isNamed && call.exit >= 0 ? call.exit : call.entry,
  };
}

/** A test that is a whole process, with its first failures placed where its output says. */
export async function withPrintedFailures(
  trace: Trace,
  test: TracedTest,
  run: Run,
  isTestCode: boolean[],
): Promise<TracedTest> {
  const [told] = test.failures;
  const isPlaced = trace.index.definitions.all
    .some(({ file }, at) => isTestCode[at] && file === told?.file);
  const hasEscaped = !test.number && told?.message;
  if (test.outcome !== "failed" || isPlaced || hasEscaped || run.exec === undefined) return test;

  const { out, err } = trace.lines.recordAt(run.exec);
  const lines = (told?.message || `${asText(out)}\n${asText(err)}`).split(/\r?\n/);
  const failed = [...lines.keys()].filter((at) => FAILED.test(lines[at])).slice(0, MOST_LINES);
  if (!failed.length) return test;
  const calls: Call[] = [];
  await trace.eachCall(run, (call) => {
    if (call.test === test.number && isTestCode[call.definition] && calls.length < MOST_CALLS) {
      calls.push(call.copy());
    }
  });
  // The test of a runner is announced before its calls, and a process is found to be one after them.
  if (test.number && !calls.some(({ entry }) => entry < test.start)) return test;

  const checks = calls.sort((one, other) => one.entry - other.entry)
    .map((call) => checkOf(trace, call));
  const failures = failed.flatMap((at) => {
    const scores = checks.map((check) => likeness(lines[at], check));
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    if (!best) return [];
    const below = lines.slice(at + 1, at + 1 + DETAIL_LINES);
    const end = below.findIndex((line) => !/^\s+\S/.test(line) || FAILED.test(line));
    const message = [lines[at], ...below.slice(0, end < 0 ? undefined : end)].join("\n");
    return [failureAt(trace, checks[scores.indexOf(best)].call, checks, message)];
  });
  const distinct = [...Map.groupBy(failures, ({ offset }) => offset).values()].map(([one]) => one);
  return distinct.length ? { ...test, failures: distinct.slice(0, MOST_FAILURES) } : test;
}
