// Ranks functions by how likely each is to hold the fault.
import { sourceOf } from "../../index/details.ts";
import type { Trace } from "../../index/trace.ts";
import { type Clues, cluesOf, NO_CLUES } from "./clues.ts";
import { historiesOf, type History, type Moment, momentsOutside, nearness } from "./history.ts";
import type { Failing, Inquiry } from "./inquiry.ts";
import {
  type BlockCounts,
  type BlockId,
  ENTRY,
  lineOfBlock,
  ochiai,
  type Spectrum,
  spectrumOf,
} from "./spectrum.ts";
import { testCodeOf } from "./test_code.ts";
import { Vocabulary, type Wording } from "./wording.ts";

/** Failing tests whose calls are read. The blocks of all are counted. */
const MOST_HISTORIES = 12;

/** A block stands out if its measure is this many times its function's. */
const RARER = 1.3;

/** All that speaks against a function. */
export interface Evidence extends Clues, Wording {
  /** The logarithm of its best block's Ochiai measure, over that of the best of all. */
  spectrum: number;
  /** The same, where the cases that a failing test got right count as passing tests. */
  spectrumOfCases: number;
  /** How much better its best block does than its entry: it took an unusual path. */
  unusualPath: number;
  /** The share of the failing tests that ran it. */
  share: number;
  /** The logarithm of its number of blocks that ran. There is more to get wrong in more code. */
  size: number;
  /** It ran only outside tests. */
  shared: number;
  /** A failing test ran lines of it that have changed since a good revision. */
  edited: number;
}

/** Log-odds, fitted to the tuning bugs of bench/failures and rounded. */
const WEIGHTS: Evidence = {
  spectrum: 1.5,
  spectrumOfCases: 1,
  unusualPath: 0.3,
  share: 2,
  size: 0.7,
  shared: 0,
  edited: 6,
  near: 0.5,
  direct: 0.3,
  began: 1,
  onStack: 0.5,
  swallowed: 2,
  madeValue: 1,
  madeResult: 0.5,
  ownResult: 0.5,
  last: 0.5,
  changed: 0.3,
  named: 2,
  sameTopic: 1,
  mentioned: 0.5,
  speaksOfTitle: 1,
  speaksOfTest: 1,
};

/** A function that may hold the fault. */
export interface Suspect {
  definition: number;
  /** Its part of the suspicion, from 0 to 1. */
  likelihood: number;
  evidence: Evidence;
  /** Who ran the function. */
  counts: BlockCounts;
  /** The lines of it that failing tests ran. */
  lines: number[];
  /** Its most suspect blocks, if they are more so than the function, and who ran the first. */
  blocks: BlockId[];
  blockCounts: BlockCounts;
  /** The call that shows it best, and that call's test. */
  example?: { moment: Moment; history: History };
}

/** The suspects, the likeliest first, and what they were drawn from. */
export interface Ranking {
  suspects: Suspect[];
  histories: History[];
  /** Tests that passed. */
  passed: number;
  /** The definitions of test code that failing tests ran. */
  testCode: number[];
}

/** Whether a line differs from a good revision. */
export type IsEdited = (file: string, line: number) => boolean;

/** Of one block: in how many histories it led up to the failure, and in how many other cases it ran. */
type CaseCounts = Map<string, { failed: Set<History>; passed: Set<string> }>;

function countCases(histories: History[]): CaseCounts {
  const counts: CaseCounts = new Map();
  histories.forEach((history, number) => {
    for (const moment of history.moments.filter(({ episode }) => episode)) {
      for (const block of new Set(moment.blocks)) {
        const key = `${moment.call.definition} ${block}`;
        if (!counts.has(key)) counts.set(key, { failed: new Set(), passed: new Set() });
        if (nearness(moment)) counts.get(key)!.failed.add(history);
        else counts.get(key)!.passed.add(`${number} ${moment.episode!.round}`);
      }
    }
  });
  return counts;
}

function meanOf<Name extends string>(all: Record<Name, number>[]): Record<Name, number> {
  const mean = (name: Name): number => all.reduce((sum, each) => sum + each[name], 0) / all.length;
  return Object.fromEntries(Object.keys(all[0]).map((name) => [name, mean(name as Name)])) as Record<Name, number>;
}

/** Prefers a call that led up to the failure, ran the suspect blocks and has its steps. */
function exampleOf(
  candidates: { moment: Moment; history: History }[],
  blocks: BlockId[],
): Suspect["example"] {
  const merit = ({ moment, history }: typeof candidates[number]): number =>
    Number(nearness(moment) > 0) * 4 + nearness(moment) + Number(moment.blocks.length > 1) * 2 +
    blocks.filter((block) => moment.blocks.includes(block)).length / (blocks.length || 1) * 2 +
    Number(moment.call.outcome !== "result") / 2 - Math.log1p(history.moments.length) / 20 -
    history.test.first.start / 1e12;
  return candidates.reduce<Suspect["example"]>(
    (best, each) => !best || merit(each) >= merit(best) ? each : best,
    undefined,
  );
}

function weigh(
  trace: Trace,
  { functions, shared }: Spectrum,
  histories: History[],
  failed: number,
  isEdited?: IsEdited,
): Suspect[] {
  const definitions = [...functions.keys()], cases = countCases(histories);
  const linesRun = (
    definition: number,
  ): number[] => [...new Set([...functions.get(definition)!.keys()].map(lineOfBlock))];
  const vocabulary = new Vocabulary(trace, definitions, histories[0].test.first.start);
  const clues = histories.map((history) => cluesOf(trace, history));
  const wordings = histories.map((history) => vocabulary.against(history));
  const frames = histories.flatMap(({ test }) => test.first.failures[0]?.stack ?? []);
  const withCalls = histories.filter(({ moments }) => moments.some(nearness)).length;
  const calls = Map.groupBy(
    histories.flatMap((history) => history.moments.map((moment) => ({ moment, history }))),
    ({ moment }) => moment.call.definition,
  );
  return definitions.map((definition, at): Suspect => {
    const blocks = functions.get(definition)!, { file } = trace.definitionOf({ definition });
    const hasSteps = calls.get(definition)?.some(({ moment }) => moment.blocks.length > 1);
    const scored = [...blocks].map(([block, counts]) => {
      const seen = cases.get(`${definition} ${hasSteps ? block : ENTRY}`);
      const led = withCalls ? Math.max(0.2, (seen?.failed.size ?? 0) / withCalls) : 1;
      const { size } = counts.failing, passed = counts.passed + (seen?.passed.size ?? 0);
      const plain = ochiai(size, counts.passed, failed);
      return { block, counts, plain, ofCases: led * ochiai(size, passed, failed) };
    }).sort((one, other) => other.ofCases - one.ofCases || one.block - other.block);
    const [best] = scored, entry = scored.find(({ block }) => block === ENTRY)!;
    const odd = scored.filter(({ ofCases }) =>
      ofCases === best.ofCases && ofCases > entry.ofCases * RARER
    )
      .map(({ block }) => block);
    const evidence = {
      ...meanOf(clues.map((each) => each.get(definition) ?? NO_CLUES)),
      ...meanOf(wordings.map((each) => each[at])),
      ...(frames.some((frame) => frame.file === file && linesRun(definition).includes(frame.line)) && { onStack: 1 }),
      spectrum: Math.log(Math.max(...scored.map(({ plain }) => plain))),
      spectrumOfCases: Math.log(best.ofCases),
      mass: Math.log(scored.reduce((sum, { ofCases }) => sum + ofCases ** 2, 0)) / 2,
      entry: Math.log(entry.ofCases),
      substance: Math.min(4, sourceOf(trace, { definition, entry: 0 })?.statements.size ?? 4) / 4,
      wrapper: -Number((sourceOf(trace, { definition, entry: 0 })?.statements.size ?? 9) <= 4 && ![...blocks.keys()].some((b) => b % 3) && !!calls.get(definition)?.some(({ moment }) => moment.callees.length)),
      inherited: Math.max(0, ...(calls.get(definition) ?? []).slice(-200).filter(({ moment }) => nearness(moment)).map(({ moment, history }) => wordings[histories.indexOf(history)][definitions.indexOf(moment.caller?.call.definition ?? -1)]?.named ?? 0)),
      branches: Math.min(1, [...blocks.keys()].filter((b) => b % 3).length / 2),
      nested: -Number(/<locals>| /.test(trace.definitionOf({ definition }).name)),
      once: -Math.log(calls.get(definition)?.filter(({ moment }) => nearness(moment)).length || 1) / 3,
      unusualPath: Math.log(best.ofCases / entry.ofCases),
      share: entry.counts.failing.size / failed,
      size: Math.log(blocks.size),
      shared: Number(shared.has(definition)),
      edited: Number(
        linesRun(definition).some((line) => isEdited?.(file ?? "", line)),
      ),
    };
    const example = exampleOf(calls.get(definition) ?? [], odd);
    const { counts } = entry, lines = linesRun(definition);
    return {
      definition,
      likelihood: 0,
      evidence,
      counts,
      lines,
      blocks: odd,
      blockCounts: best.counts,
      example,
    };
  });
}

/** Those that were run again come first, since more is known of them. */
function withMostDetail(failing: Failing[]): Failing[] {
  const wasRerun = ({ first, closest }: Failing): number => Number(first !== closest);
  const sorted = failing.toSorted((one, other) => wasRerun(other) - wasRerun(one));
  return sorted.filter((test) => wasRerun(test) === wasRerun(sorted[0])).slice(0, MOST_HISTORIES);
}

/** Ranks what the failing tests ran. Test code is no suspect. */
export async function rankSuspects(
  trace: Trace,
  inquiry: Inquiry,
  isEdited?: IsEdited,
): Promise<Ranking> {
  const { failing } = inquiry, isTestCode = testCodeOf(trace);
  if (!failing.length) return { suspects: [], histories: [], passed: 0, testCode: [] };
  const histories = await historiesOf(trace, withMostDetail(failing), isTestCode);
  const spectrum = spectrumOf(
    trace,
    inquiry,
    (test) =>
      (histories.find((history) => history.test === test)?.moments ?? [])
        .map(({ call, blocks }) => [call.definition, blocks]),
  );
  const testCode = [...spectrum.functions.keys()].filter((definition) => isTestCode[definition]);
  for (const definition of testCode) spectrum.functions.delete(definition);

  const suspects = weigh(trace, spectrum, histories, failing.length, isEdited);
  const outside = spectrum.shared.size
    ? await momentsOutside(trace, histories[0].test, isTestCode)
    : [];
  for (const suspect of suspects.filter(({ evidence }) => evidence.shared)) {
    const moment = outside.findLast(({ call }) => call.definition === suspect.definition);
    suspect.example = moment && { moment, history: histories[0] };
  }
  const odds = suspects.map(({ evidence }) =>
    Math.exp(
      Object.entries(WEIGHTS)
        .reduce((sum, [name, weight]) => sum + weight * evidence[name as keyof Evidence], 0),
    )
  );
  const total = odds.reduce((sum, each) => sum + each, 0);
  suspects.forEach((suspect, at) => suspect.likelihood = odds[at] / total);
  suspects.sort((one, other) => other.likelihood - one.likelihood);
  const own = testCode.filter((definition) => !spectrum.shared.has(definition));
  return { suspects, histories, passed: spectrum.passed, testCode: own };
}

/** A suspect's most suspect lines. Where none stands out, all that its example ran. */
export function suspectLines({ blocks, example }: Suspect): number[] {
  const chosen = blocks.length ? blocks : example?.moment.blocks ?? [];
  return [...new Set(chosen.map(lineOfBlock))].filter(Boolean).sort((a, b) => a - b);
}
