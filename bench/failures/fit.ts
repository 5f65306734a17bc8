// Fits the ranking's weights: the softmax over a bug's suspects should favour the faulty function.
import type { Evidence } from "../../lib/trace/query/suspects/evidence.ts";
import { JUDGED, logOdds, WEIGHTS } from "../../lib/trace/query/suspects/weights.ts";

/** One bug's suspects. */
export interface Sample {
  project: string;
  evidence: Evidence[];
  isFaulty: boolean[];
}

const STEPS = 150, RATE = 0.5;
/** Weights are drawn firmly towards one value: freer ones do worse on a project that is left out. */
const PRIOR = 0.9, SHRINKAGE = 0.2;

/** By gradient descent, with no weight below zero, since no clue speaks for a function. */
export function fitWeights(all: Sample[]): Evidence {
  const samples = all.filter(({ isFaulty }) => isFaulty.includes(true));
  const names = (Object.keys(WEIGHTS) as (keyof Evidence)[]).filter((name) => !(name in JUDGED));
  // A project with many bugs should not decide alone.
  const byProject = Map.groupBy(samples, ({ project }) => project);
  const shares = samples.map(({ project }) => byProject.get(project)!.length ** -0.5);
  const total = shares.reduce((sum, share) => sum + share, 0), weights = { ...WEIGHTS };
  for (const name of names) weights[name] = PRIOR;
  for (let step = 0; step < STEPS; step++) {
    const slope = names.map((name) => SHRINKAGE * (PRIOR - weights[name]));
    samples.forEach(({ evidence, isFaulty }, at) => {
      const odds = evidence.map((each) => Math.exp(logOdds(each, weights)));
      const sum = odds.reduce((sum, each) => sum + each, 0);
      const right = odds.reduce((sum, each, row) => sum + (isFaulty[row] ? each : 0), 0);
      evidence.forEach((each, row) => {
        const error = (isFaulty[row] ? odds[row] / right : 0) - odds[row] / sum;
        names.forEach((name, i) => slope[i] += error * each[name] * shares[at] / total);
      });
    });
    names.forEach((name, i) => weights[name] = Math.max(0, weights[name] + RATE * slope[i]));
  }
  for (const name of names) weights[name] = Number(weights[name].toFixed(1));
  return weights;
}

/** The rank of each bug's function, by weights that were fitted without its project. */
export function ranksLeftOut(samples: Sample[]): number[] {
  return [...Map.groupBy(samples, ({ project }) => project)].flatMap(([project, own]) => {
    const weights = fitWeights(samples.filter((each) => each.project !== project));
    return own.map(({ evidence, isFaulty }) => {
      const odds = evidence.map((each) => logOdds(each, weights));
      const order = [...odds.keys()].sort((one, other) => odds[other] - odds[one]);
      return order.findIndex((row) => isFaulty[row]) + 1 || Infinity;
    });
  });
}
