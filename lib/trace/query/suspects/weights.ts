// What each piece of evidence adds to a function's log-odds.
import type { Evidence } from "./evidence.ts";

/** Set by judgement: the first only breaks ties, and the tuning bugs have too few of the others. */
export const JUDGED: Pick<Evidence, "madeValue" | "began" | "swallowed" | "edited"> = {
  madeValue: 0.1,
  began: 1.3,
  swallowed: 2,
  edited: 7,
};

/** The rest are from `deno task bench:failures fit`. */
export const WEIGHTS: Evidence = {
  block: 0.8,
  entry: 0.8,
  share: 0.9,
  seldom: 0.9,
  steered: 1.1,
  constants: 1,
  near: 0.9,
  last: 0.8,
  untried: 1,
  changed: 0.9,
  onStack: 0.8,
  named: 0.8,
  sameTopic: 0.9,
  speaksOfTitle: 0.8,
  speaksOfTest: 0.7,
  ...JUDGED,
};

/** The log-odds that a function holds the fault, but for a constant. */
export function logOdds(evidence: Evidence, weights: Evidence = WEIGHTS): number {
  const names = Object.keys(weights) as (keyof Evidence)[];
  return names.reduce((sum, name) => sum + weights[name] * evidence[name], 0);
}
