// Where a test's passing run and its failing one part.
import { stepsOf } from "../../trace/index/details.ts";
import type { Call } from "../../trace/index/call.ts";
import type { Pair, Side } from "../../trace/query/diff/compare.ts";
import { firstDifferences } from "../../trace/query/diff/first.ts";
import { testCodeOf } from "../../trace/query/suspects/test_code.ts";
import { contrast } from "../call_phrases.ts";
import { CallPrinter } from "../call_text.ts";
import { showDifference } from "../diff.ts";

const WIDTH = 70;

/** The first step of two calls of one function at which a condition or a local differs. */
function firstOtherStep(sides: Pair<Side>, calls: Pair<Call>): string[] {
  const [good, bad] = sides.map(({ trace }, side) => stepsOf(trace, calls[side]).steps);
  for (const [at, step] of bad.entries()) {
    if (good[at]?.line !== step.line) break;
    const before = new Map(good[at].values);
    const other = step.values.find(([name, value]) => (before.get(name) ?? value) !== value);
    if (other) {
      const [passing, failing] = contrast(before.get(other[0])!, other[1], WIDTH);
      return [`  at line ${step.line}, ${other[0]} was ${passing} and is ${failing}`];
    }
    if (good[at].condition !== step.condition) {
      return [
        `  at line ${step.line}, the condition was ${good[at].condition} and is ${step.condition}`,
      ];
    }
  }
  return [];
}

/** The first call that had equal arguments on both sides and answered differently. */
export async function showParting(sides: Pair<Side>, labels: Pair<string>): Promise<string> {
  const isTestCode = testCodeOf(sides[1].trace);
  const all = await firstDifferences(sides);
  const first = all.find(({ calls: [, bad] }) => !isTestCode[bad.definition]) ?? all.at(0);
  if (!first) return "No recorded call had the same arguments in both, and another outcome.";
  const printers = sides.map(({ trace }) => new CallPrinter(trace)) as Pair<CallPrinter>;
  return [
    "First to answer differently:",
    ...showDifference(first, printers, WIDTH, labels.map((label) => `${label}:`)),
    ...firstOtherStep(sides, first.calls),
  ].join("\n");
}
