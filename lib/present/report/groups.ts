// The top of the call tree where there are tests: those that failed, and folders for all else.
import { clip, plural } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import { Call } from "../../trace/index/call.ts";
import { countOutcomes, type TracedTest } from "../../trace/index/tests.ts";
import type { Span } from "../../trace/index/trace.ts";
import { showPlace } from "../call_phrases.ts";
import type { Held } from "./calls.ts";
import type { Group } from "./data.ts";
import type { Verdict } from "./verdict.ts";

/** Past this many, a test is listed only if the page holds a call of it. */
const MOST_TESTS = 20_000;

/** The groups of a page. */
export interface Groups {
  groups: Group[];
  /** The position of each test's group, by the test's number, and of each held call's. */
  numbers: Map<number, number>;
  ofCall: number[];
  /** How many tests have no group. */
  leftOut: number;
}

/** Gives each test a group. Without tests there are none. */
export function groupTests(
  { timeline, rows }: Held,
  span: Span,
  { failed, findings }: Verdict,
  share: number,
): Groups {
  const all = timeline.trace.testsIn(span), call = new Call();
  const testOfCall = rows.map((row) => timeline.at(row, call).test),
    withCalls = new Set(testOfCall);
  const groups: Group[] = [], numbers = new Map<number, number>(), rest = new Set(all);
  const add = (tests: TracedTest[], folder?: string): void => {
    const parent = folder && tests.length ? groups.push({ name: folder, parent: -1 }) - 1 : -1;
    for (const test of tests.filter((each) => rest.delete(each))) {
      if (groups.length >= MOST_TESTS * share && !withCalls.has(test.number)) continue;
      const name = printable(clip(test.name, 300)), place = showPlace(test);
      numbers.set(test.number, groups.push({ name, parent, outcome: test.outcome, place }) - 1);
    }
  };
  add(failed.map(({ test }) => test));
  for (const outcome of ["passed", "skipped"] as const) {
    const tests = findings.inquiry.tests.filter((test) =>
      test.outcome === outcome && rest.has(test)
    );
    add(tests, `${plural(countOutcomes(tests)[outcome], "test")} ${outcome}`);
  }
  add([...rest], "Other tests and runs");
  const outside = all.length && testOfCall.some((test) => !numbers.has(test))
    ? groups.push({ name: "Outside any test", parent: -1 }) - 1
    : -1;
  const ofCall = testOfCall.map((test) => numbers.get(test) ?? outside);
  return { groups, numbers, ofCall, leftOut: all.length - numbers.size };
}
