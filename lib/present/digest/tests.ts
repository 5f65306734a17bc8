import { clip, plural } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import type { Call } from "../../trace/index/call.ts";
import { KeyMap } from "../../trace/index/lineage.ts";
import { countOutcomes, isAtFault, type TracedTest } from "../../trace/index/tests.ts";
import { type Span, type Trace, withinTests } from "../../trace/index/trace.ts";
import { BestCalls } from "../../trace/query/best.ts";
import { interleave } from "../../trace/query/lists.ts";
import { showNamed, showPlace } from "../call_phrases.ts";
import type { CallPrinter } from "../call_text.ts";
import type { Section } from "./section.ts";

/** So many failing tests can be shown with their calls. */
const MOST_TOLD = 10;
/** The latest calls that a test made before it failed, and the latest beneath the last of them. */
const [MOST_CALLS, MOST_BENEATH] = [4, 4];
const MESSAGE_LINES = 4;

/** What a test did just before it failed. */
interface Evidence {
  /** Its own function. */
  own?: Call;
  /** The latest first. */
  calls: Call[];
  beneath: Call[];
}

/** The tests of a run that failed or never ended, with the calls under their assertions. */
export class FailingTests {
  /** How many calls it can show. */
  readonly size: number;
  readonly #ranks: Map<Call, number>;

  private constructor(
    readonly failing: TracedTest[],
    readonly evidence: Evidence[],
    readonly printer: CallPrinter,
  ) {
    const calls = interleave(evidence.map(({ calls, beneath }) => interleave([calls, beneath])));
    this.#ranks = new Map(calls.map((call, rank) => [call, rank]));
    this.size = calls.length;
    printer.relate(calls);
  }

  static async find(trace: Trace, span: Span, printer: CallPrinter): Promise<FailingTests> {
    // Tests that fail at one place with one message are likely to have one cause, so each takes a turn.
    const alike = Map.groupBy(
      trace.testsIn(span).filter(isAtFault),
      ({ failures: [first] }) => first?.message.split("\n")[0].replace(/\d+/g, ""),
    );
    const failing = interleave([...alike.values()]);
    const told = failing.slice(0, MOST_TOLD);
    return new FailingTests(failing, await findEvidence(trace, span, told), printer);
  }

  /** Shows `amount` tests, and the first `calls` of their calls. */
  render(amount: number, calls: number, width: number): Section {
    const { failing, printer } = this;
    if (failing.length === 0) return { lines: [] };
    if (amount === 0) {
      return { lines: [], stub: `${plural(failing.length, "failing test")} (trace_failures)` };
    }
    const lines = failing.slice(0, amount).flatMap((test, at) => {
      const [failure] = test.failures, { own, ...made } = this.evidence[at] ?? {};
      const place = showPlace(failure?.file ? failure : test);
      const others = test.failures.length > 1 ? `, and ${test.failures.length - 1} more` : "";
      const told = [
        `${test.outcome.toUpperCase()} ${printable(clip(test.name, 200))}${
          place && ` [${place}${others}]`
        }`,
        ...(failure?.message ?? "").split("\n").map((line) => line.trim()).filter(Boolean)
          .slice(0, at < MOST_TOLD ? Math.min(MESSAGE_LINES, width >> 4) : 1)
          .map((line) => `  ${printable(clip(line, width * 3))}`),
      ];
      const isShown = (call: Call): boolean => this.#ranks.get(call)! < calls;
      const show = (call: Call, indent: string): string => {
        const line = printer.state(call).callLine;
        const text = printer.call(call, width, { receiver: true });
        return `${indent}${line ? `line ${line}: ` : ""}${text}${printer.tag(call)}`;
      };
      const shown = (made.calls ?? []).filter(isShown).reverse();
      told.push(...shown.map((call) => show(call, " ")));
      told.push(...(made.beneath ?? []).filter(isShown).reverse().map((call) => show(call, "   ")));
      const locals = own && calls >= this.size
        ? printer.state(own).locals.filter(([name]) =>
          name !== printer.trace.definitionOf(own).self
        )
        : [];
      return locals.length > 0 ? [...told, `  locals: ${showNamed(locals, width)}`] : told;
    });
    if (amount < failing.length) lines.push(`… ${failing.length - amount} more: trace_failures`);
    lines.push("For the cause: ouroboros why -- COMMAND (explain_failure). One test: test=NAME");
    return { lines };
  }
}

/** As `9 tests: 2 failed, 7 passed.`; nothing if there are none. */
export function showTestCounts(tests: TracedTest[]): string[] {
  const { failed, unfinished, passed, skipped } = countOutcomes(tests);
  const counts = Object.entries({ failed, unfinished, passed, skipped })
    .filter(([, count]) => count > 0).map(([outcome, count]) => `${count} ${outcome}`);
  const total = failed + unfinished + passed + skipped;
  return total > 0 ? [`${plural(total, "test")}: ${counts.join(", ")}.`] : [];
}

async function findEvidence(trace: Trace, whole: Span, tests: TracedTest[]): Promise<Evidence[]> {
  if (tests.length === 0) return [];
  const span = withinTests(whole, tests);
  const found = new Map(tests.map(({ number, file, failures: [failure] }) => [number, {
    file: failure?.file ?? file,
    failedAt: failure?.offset ?? Infinity,
    own: new BestCalls(1),
    /** The calls that leave the test's file or, where all stays in it, those of its own function. */
    leaving: new BestCalls(MOST_CALLS),
    direct: new BestCalls(MOST_CALLS),
    beneath: new BestCalls(MOST_BENEATH),
  }]));
  const isTestCode = (call: Call): boolean =>
    trace.definitionOf(call).file === found.get(call.test)!.file;
  const inTest = new KeyMap<boolean>();
  await trace.eachCall(span, (call) => inTest.set(call.key, isTestCode(call)));
  await trace.eachCall(span, (call) => {
    const test = found.get(call.test)!, caller = inTest.get(call.parent);
    if (call.entry > test.failedAt || caller === false) return;
    if (!isTestCode(call)) test.leaving.offer(call, call.entry);
    else if (caller === undefined) test.own.offer(call, call.entry);
  });
  const owners = new Map([...found].map(([number, { own }]) => [number, own.calls()[0]]));
  await trace.eachCall(span, (call) => {
    const test = found.get(call.test)!;
    if (call.parent === owners.get(call.test)?.key && call.entry < test.failedAt) {
      test.direct.offer(call, call.entry);
    }
  });
  const made = new Map(
    [...found].map((
      [number, { leaving, direct }],
    ) => [number, leaving.calls().length > 0 ? leaving.calls() : direct.calls()]),
  );
  await trace.eachCall(span, (call) => {
    if (call.parent !== made.get(call.test)![0]?.key) return;
    found.get(call.test)!.beneath.offer(call, call.entry);
  });
  return [...found].map(([number, { beneath }]) => (
    { own: owners.get(number), calls: made.get(number)!, beneath: beneath.calls() }
  ));
}

/** The functions, by number, that ran only as the own function of a test that did not fail. */
export async function passingTestFunctions(trace: Trace, span: Span): Promise<Set<number>> {
  const isOwn = new Map<number, boolean>();
  if (trace.testsIn(span).length <= MOST_TOLD) return new Set();
  await trace.eachCall(span, (call) => {
    const test = trace.testOf(call), { number, file } = trace.functionOf(call);
    const isPassing = test?.outcome === "passed" || test?.outcome === "skipped";
    const isRoot = call.parent === 0 && file === test?.file;
    isOwn.set(number, isPassing && isRoot && !isOwn.has(number));
  });
  return new Set([...isOwn].flatMap(([number, is]) => is ? number : []));
}
