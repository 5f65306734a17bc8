// A program that tests with a harness of its own prints what failed. Those lines lead to the calls.
import type { Call } from "../../index/call.ts";
import { argumentsGiven, callsHolding, sourceOf, stateOf } from "../../index/details.ts";
import type { Place, TestFailure, TracedTest } from "../../index/tests.ts";
import type { Trace } from "../../index/trace.ts";
import type { Run } from "../../index/trace_index.ts";
import { asText } from "../../scan/line.ts";

const MOST_CALLS = 20_000, MOST_LINES = 20, MOST_FAILURES = 3, DETAIL_LINES = 3;
/** A shorter name or text is in a line by chance. */
const TELLING_LENGTH = 5, QUOTE_LENGTH = 8;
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

/** A statement of test code, and the parts of it that a macro could print. */
interface Statement extends Place {
  condition?: string;
  label?: string;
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

function ownName(trace: Trace, call: Call): string {
  return trace.definitionOf(call).name.replace(/^.*[.:]|\/\d+$/g, "");
}

function checkOf(trace: Trace, call: Call): Check {
  const given = argumentsGiven(trace, call).map(({ value }) => value);
  const unquoted = (value: string): string => value.replace(/^["']|["']$/g, "");
  const strings = given.filter((value) => /^["']/.test(value)).map(unquoted);
  return {
    call,
    labels: [ownName(trace, call), ...strings]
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

function statementsOf(trace: Trace, calls: Call[]): Statement[] {
  return [...Map.groupBy(calls, ({ definition }) => definition).values()].flatMap(([call]) => {
    const { lines, statements } = sourceOf(trace, call) ?? {}, { file } = trace.definitionOf(call);
    return [...statements ?? []].map((line) => {
      const text = lines!.get(line) ?? "";
      const condition = /\((.+)\)/.exec(text)?.[1].trim(), label = /\("([^"]+)",/.exec(text)?.[1];
      return { file: file!, line, condition, label };
    });
  });
}

/** The statement of which a line quotes a part. Of statements alike, it may give the number too. */
function statementQuoted(
  line: string,
  statements: Statement[],
  part: "condition" | "label",
): Statement | undefined {
  const quoted = statements.filter(({ [part]: text = "" }) =>
    text.length >= QUOTE_LENGTH && holds(line, text)
  );
  const numbered = quoted.find((each) => holds(line, String(each.line)));
  return numbered ?? (quoted.length === 1 ? quoted[0] : undefined);
}

/** A test function failed as it ended, and a check that only compares at its caller's line. */
function placeOf(trace: Trace, call: Call, calls: Call[], line: string): Partial<Place> {
  const within = calls.filter(({ entry }) => call.entry <= entry && entry < call.exit);
  const numbered = statementsOf(trace, within).find((each) => holds(line, `line ${each.line}`));
  if (numbered) return { file: numbered.file, line: numbered.line };
  const caller = calls.find(({ key }) => key === call.parent);
  const { callLine, exitLine } = stateOf(trace, call);
  const isNamed = !caller || holds(line, ownName(trace, call));
  const { file } = trace.definitionOf(isNamed ? call : caller);
  return { file: file ?? undefined, line: isNamed ? exitLine : callLine };
}

/** A failure that is known by its line alone came after the last call made up to that line. */
async function timed(
  trace: Trace,
  run: Run,
  failure: TestFailure,
  calls: Call[],
): Promise<TestFailure> {
  const holder = callsHolding(trace, calls, failure.file, failure.line).at(-1);
  if (!holder) return failure;
  let offset = holder.entry + 1;
  await trace.eachCall(run, (call) => {
    if (call.parent === holder.key && stateOf(trace, call).callLine! <= failure.line!) {
      offset = Math.max(offset, call.exit < 0 ? failure.offset : call.exit);
    }
  });
  return { ...failure, offset };
}

/** The first failures that a process printed. `told` is the one that stands for its whole end. */
async function failuresPrinted(
  trace: Trace,
  run: Run,
  told: TestFailure,
  calls: Call[],
): Promise<TestFailure[]> {
  const { out, err } = trace.lines.recordAt(run.exec!);
  const lines = (told.message || `${asText(out)}\n${asText(err)}`).split(/\r?\n/);
  const failed = [...lines.keys()].filter((at) => FAILED.test(lines[at])).slice(0, MOST_LINES);
  const checks = failed.length ? calls.map((call) => checkOf(trace, call)) : [];
  const statements = statementsOf(trace, calls), failures: TestFailure[] = [];
  for (const at of failed) {
    if (failures.length === MOST_FAILURES) break;
    const scores = checks.map((check) => likeness(lines[at], check));
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    const below = lines.slice(at + 1, at + 1 + DETAIL_LINES);
    const end = below.findIndex((line) => !/^\s+\S/.test(line) || FAILED.test(line));
    const message = [lines[at], ...below.slice(0, end < 0 ? undefined : end)].join("\n");
    // A helper that a quoted condition calls is named in the line by that alone.
    const ofCondition = statementQuoted(lines[at], statements, "condition");
    if (best && !ofCondition) {
      const { call } = checks[scores.indexOf(best)];
      const offset = Math.max(call.entry, call.exit);
      failures.push({ ...placeOf(trace, call, calls, lines[at]), message, stack: [], offset });
      continue;
    }
    const quoted = ofCondition ?? statementQuoted(lines[at], statements, "label");
    if (!quoted) continue;
    const { file, line } = quoted;
    failures.push(
      await timed(trace, run, { file, line, message, stack: [], offset: told.offset }, calls),
    );
  }
  return failures;
}

/** A test that is a whole process, with its first failures placed where its output says. */
export async function withPrintedFailures(
  trace: Trace,
  test: TracedTest,
  run: Run,
  isTestCode: boolean[],
): Promise<TracedTest> {
  // A runner's test is announced before it runs, and a process is found to be one afterwards.
  const [told] = test.failures, isProcess = !test.number || test.ran[0] < test.start;
  const hasEscaped = !test.number && told?.message;
  if (!isProcess || !told || test.outcome !== "failed" || hasEscaped || run.exec === undefined) {
    return test;
  }

  const calls: Call[] = [];
  await trace.eachCall(run, (call) => {
    if (call.test === test.number && isTestCode[call.definition] && calls.length < MOST_CALLS) {
      calls.push(call.copy());
    }
  });
  calls.sort((one, other) => one.entry - other.entry);
  const isPlaced = calls.some((call) => trace.definitionOf(call).file === told.file);
  const failures = isPlaced
    ? test.failures.with(0, await timed(trace, run, told, calls))
    : await failuresPrinted(trace, run, told, calls);
  return failures.length ? { ...test, failures } : test;
}
