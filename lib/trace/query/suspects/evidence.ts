// All that speaks against each function that failing tests ran, as numbers.
import { sourceOf } from "../../index/details.ts";
import type { Trace } from "../../index/trace.ts";
import { type Clues, cluesOf, NO_CLUES, type Relay } from "./clues.ts";
import { type History, type Moment, nearness } from "./history.ts";
import {
  type BlockCounts,
  type BlockId,
  ENTRY,
  lineOfBlock,
  ochiai,
  type Spectrum,
} from "./spectrum.ts";
import { Vocabulary, type Wording } from "./wording.ts";

/** A block stands out if its measure is this many times its function's. */
const RARER = 1.15;
/** What is left of a block's measure if it did not lead up to the failure. */
const ASIDE = 0.2;
const FEW_STATEMENTS = 4;

/** More is always worse for the function. */
export interface Evidence extends Clues, Wording {
  /** The logarithm of its best block's measure. Cases that a failing test got right count as passes. */
  block: number;
  /** The same, of its entry. */
  entry: number;
  /** The share of the failing tests that ran it. */
  share: number;
  /** From 0, down with the number of its calls: a helper that is called all the time mostly works. */
  seldom: number;
  /** Below 1 for a function of very few statements. */
  substance: number;
  /** A failing test ran lines of it that have changed since a good revision. */
  edited: number;
}

/** A call of a function, and its test. */
export interface Example {
  moment: Moment;
  history: History;
}

/** A function that failing tests ran. */
export interface Candidate {
  definition: number;
  evidence: Evidence;
  /** Ochiai's measure alone, of its best block. */
  ochiai: number;
  /** Who ran the function. */
  counts: BlockCounts;
  /** The lines of it that failing tests ran. */
  lines: number[];
  /** Its most suspect blocks, if they stand out, and who ran the best. */
  blocks: BlockId[];
  blockCounts: BlockCounts;
  /** Each with the measure of the best block that it ran, over that of the function's best. */
  calls: (Example & { typical: number })[];
}

/** Whether a line differs from a good revision. */
export type IsEdited = (file: string, line: number) => boolean;

/** Of each block: the tests in which it led up to the failure, and the other cases that ran it. */
function countCases(histories: History[]): Map<string, Record<"failed" | "passed", Set<string>>> {
  const counts: ReturnType<typeof countCases> = new Map();
  histories.forEach((history, number) => {
    for (const moment of history.moments.filter(({ episode }) => episode)) {
      for (const block of new Set(moment.blocks)) {
        const key = `${moment.call.definition} ${block}`;
        if (!counts.has(key)) counts.set(key, { failed: new Set(), passed: new Set() });
        if (nearness(moment)) counts.get(key)!.failed.add(`${number}`);
        else counts.get(key)!.passed.add(`${number} ${moment.episode!.round}`);
      }
    }
  });
  return counts;
}

function meanOf<Name extends string>(all: Record<Name, number>[]): Record<Name, number> {
  const mean = { ...all[0] };
  for (const name in mean) mean[name] = all.reduce((sum, each) => sum + each[name], 0) / all.length;
  return mean;
}

/** What a test says of a function that only passed a result up holds for the one that made it. */
function handedDown(wordings: Wording[], definitions: number[], relays: Relay[]): Wording[] {
  for (const relay of relays) {
    const [caller, callee] = relay.map((definition) => wordings[definitions.indexOf(definition)]);
    if (!caller || !callee) continue;
    for (const clue of ["named", "sameTopic"] as const) {
      callee[clue] = Math.max(callee[clue], caller[clue]);
    }
  }
  return wordings;
}

/** The evidence against each function of a spectrum, in which `failed` tests failed. */
export function gatherEvidence(
  trace: Trace,
  { functions }: Spectrum,
  histories: History[],
  failed: number,
  isEdited: IsEdited = () => false,
): Candidate[] {
  const definitions = [...functions.keys()], { start } = histories[0].test.first;
  const sources = definitions.map((definition) => sourceOf(trace, { definition, entry: start }));
  const vocabulary = new Vocabulary(trace, definitions, sources), cases = countCases(histories);
  const findings = histories.map((history) => cluesOf(trace, history));
  const clues = findings.map(({ clues }) => clues);
  const wordings = histories.map((history, at) =>
    handedDown(vocabulary.against(history), definitions, findings[at].relays)
  );
  const frames = histories.flatMap(({ test }) => test.first.failures[0]?.stack ?? []);
  const withCalls = histories.filter(({ moments }) => moments.some(nearness)).length;
  const byDefinition = Map.groupBy(
    histories.flatMap((history) => history.moments.map((moment) => ({ moment, history }))),
    ({ moment }) => moment.call.definition,
  );
  return definitions.map((definition, at) => {
    const blocks = functions.get(definition)!, calls = byDefinition.get(definition) ?? [];
    const hasSteps = calls.some(({ moment }) => moment.blocks.length > 1);
    const scored = [...blocks].map(([block, counts]) => {
      const seen = cases.get(`${definition} ${hasSteps ? block : ENTRY}`),
        { size } = counts.failing;
      const led = withCalls ? Math.max(ASIDE, (seen?.failed.size ?? 0) / withCalls) : 1;
      const measure = led * ochiai(size, counts.passed + (seen?.passed.size ?? 0), failed);
      return { block, counts, measure, plain: ochiai(size, counts.passed, failed) };
    }).sort((one, other) => other.measure - one.measure || one.block - other.block);
    const [best] = scored, entry = scored.find(({ block }) => block === ENTRY)!;
    const odd = scored.filter(({ measure }) =>
      measure === best.measure && measure > entry.measure * RARER
    );
    const measures = new Map(scored.map(({ block, measure }) => [block, measure]));
    const file = trace.definitionOf({ definition }).file ?? "";
    const lines = [...new Set([...blocks.keys()].map(lineOfBlock))];
    const isOnStack = frames.some((frame) => frame.file === file && lines.includes(frame.line));
    return {
      definition,
      evidence: {
        ...meanOf(clues.map((each) => each.get(definition) ?? NO_CLUES)),
        ...meanOf(wordings.map((each) => each[at])),
        ...(isOnStack && { onStack: 1 }),
        block: Math.log(best.measure),
        entry: Math.log(entry.measure),
        share: entry.counts.failing.size / failed,
        seldom: -Math.log(calls.filter(({ moment }) => nearness(moment)).length || 1) / 3,
        substance: Math.min(1, (sources[at]?.statements.size || FEW_STATEMENTS) / FEW_STATEMENTS),
        edited: Number(lines.some((line) => isEdited(file, line))),
      },
      ochiai: Math.max(...scored.map(({ plain }) => plain)),
      counts: entry.counts,
      lines,
      blocks: odd.map(({ block }) => block),
      blockCounts: best.counts,
      calls: calls.map((each) => ({
        ...each,
        typical: Math.max(...[...new Set(each.moment.blocks)].map((block) =>
          measures.get(block) ?? 0
        )) / best.measure,
      })),
    };
  });
}
