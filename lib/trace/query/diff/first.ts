import type { Call } from "../../index/call.ts";
import { callsAt } from "../../index/lineage.ts";
import { testsNamed } from "../../index/tests.ts";
import { type Trace, withinTests } from "../../index/trace.ts";
import { isPartlyUnread, withoutAddresses } from "../../index/unread.ts";
import { Field } from "../../scan/line.ts";
import { compare, type Comparison, endOrder, type Pair, type Side } from "./compare.ts";
import { differInTime } from "./values.ts";

/** How alike two calls were when they began. Only `equal` is sure. */
export type Likeness = "equal" | "partly unread" | "other time" | "other receiver";

/** The first calls of one function that began alike and answered differently. */
export interface Difference {
  calls: Pair<Call>;
  /** How many of its calls did. */
  count: number;
  likeness: Likeness;
}

/**
 * Each function's first call that answered differently on the second side: another outcome, change
 * or yield. The earliest to end comes first, so a wrong value precedes the callers that passed it on.
 */
export async function firstDifferences(
  sides: Pair<Side>,
  testNames?: string[],
): Promise<Difference[]> {
  const narrowed = sides.map(({ trace, span }) => {
    const tests = testNames?.flatMap((name) => testsNamed(trace.testsIn(span), name));
    return { trace, span: tests ? withinTests(span, tests) : span };
  }) as Pair<Side>;
  return await differencesOf(narrowed, await compare(narrowed));
}

/** The same, from a comparison that has been made. */
export async function differencesOf(
  sides: Pair<Side>,
  comparisons: Comparison[],
): Promise<Difference[]> {
  const diverged = comparisons.filter(({ divergence }) => divergence);
  const found = [];
  for (const [side, { trace }] of sides.entries()) {
    found.push(await callsAt(trace, diverged.map(({ divergence }) => divergence!.entries[side])));
  }
  const [before, after] = found;
  const isDoubtful = ({ likeness }: Difference): number => Number(likeness === "other time");
  return diverged.map(({ diverged: count }, at): Difference => {
    const calls: Pair<Call> = [before[at], after[at]];
    return { calls, count, likeness: likenessOf(sides, calls) };
  }).sort((one, other) =>
    isDoubtful(one) - isDoubtful(other) || endOrder(one.calls[1]) - endOrder(other.calls[1])
  );
}

function likenessOf(sides: Pair<Side>, calls: Pair<Call>): Likeness {
  const texts = calls.map((call, side) => givenTo(sides[side].trace, call));
  if (texts.some((text) => text === undefined)) return "partly unread";
  if (differInTime(texts[0]!, texts[1]!)) return "other time";
  const [one, other] = calls.map((call, side) =>
    sides[side].trace.lines.at(call.entry).text(Field.s)
  );
  if (withoutAddresses(one) !== withoutAddresses(other)) {
    return one && other ? "other receiver" : "partly unread";
  }
  return isPartlyUnread(texts[1]!) ? "partly unread" : "equal";
}

/** Nothing if its arguments at entry were not recorded. */
function givenTo(trace: Trace, call: Call): string | undefined {
  if (trace.definitionOf(call).minimal || call.entry === call.exit || call.late) return undefined;
  const line = trace.lines.at(call.entry);
  return [Field.s, Field.a, Field.k].map((field) => line.text(field)).join(", ");
}
