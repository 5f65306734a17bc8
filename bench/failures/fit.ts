// Fits the ranking's weights: the softmax over a bug's suspects should favour the faulty function.
import type { Evidence } from "../../lib/trace/query/suspects/evidence.ts";

/** One bug's suspects. */
export interface Sample {
  evidence: Evidence[];
  isFaulty: boolean[];
  /** A project with many bugs should not decide alone. */
  weight: number;
}

const STEPS = 2000, RATE = 0.3, SHRINKAGE = 0.02;
/** What a weight is drawn towards where the bugs say little. */
const PRIOR = 0.5;

/** By gradient descent, with no weight below zero, since no clue speaks for a function. */
export function fitWeights(samples: Sample[]): Record<string, number> {
  const names = Object.keys(samples[0].evidence[0]) as (keyof Evidence)[];
  const total = samples.reduce((sum, { weight }) => sum + weight, 0);
  const tables = samples.map(({ evidence }) =>
    evidence.map((each) => names.map((name) => each[name]))
  );
  let weights = names.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const slope = weights.map((weight) => SHRINKAGE * (PRIOR - weight));
    samples.forEach(({ isFaulty, weight }, at) => {
      const odds = tables[at].map((row) =>
        Math.exp(row.reduce((sum, x, i) => sum + x * weights[i], 0))
      );
      const all = odds.reduce((sum, each) => sum + each, 0);
      const right = odds.reduce((sum, each, row) => sum + (isFaulty[row] ? each : 0), 0);
      tables[at].forEach((row, number) => {
        const error = (isFaulty[number] ? odds[number] / right : 0) - odds[number] / all;
        row.forEach((x, i) => slope[i] += error * x * weight / total);
      });
    });
    weights = weights.map((weight, i) => Math.max(0, weight + RATE * slope[i]));
  }
  return Object.fromEntries(names.map((name, i) => [name, Number(weights[i].toFixed(1))]));
}
