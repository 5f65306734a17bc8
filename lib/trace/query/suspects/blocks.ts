// How suspect each block of a function is, by the tests and the cases that ran it.
import { stateOf } from "../../index/details.ts";
import type { Trace } from "../../index/trace.ts";
import { type History, type Moment, nearness } from "./history.ts";
import {
  type BlockCounts,
  type BlockId,
  ENTRY,
  lineOfBlock,
  ochiai,
  type Spectrum,
  statementOf,
} from "./spectrum.ts";

/** A block stands out if its measure is this many times that of the block which leads to it. */
export const RARER = 1.15;
/** What is left of a block's measure if it did not lead up to the failure. */
const ASIDE = 0.2;
/** Of a function with more calls, the latest are followed to their callers. */
const MOST_FOLLOWED = 300;

/** A block that failing tests ran. */
export interface Scored {
  block: BlockId;
  counts: BlockCounts;
  /** Ochiai's, where the cases that a failing test got right count as passes. */
  measure: number;
  /** Ochiai's, by whole tests. */
  plain: number;
}

/** The blocks of each definition, the most suspect first. */
export type Scores = Map<number, Map<BlockId, Scored>>;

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

/** Scores the blocks of a spectrum, in which `failed` tests failed. */
export function scoreBlocks({ functions }: Spectrum, histories: History[], failed: number): Scores {
  const cases = countCases(histories);
  const withCalls = histories.filter(({ moments }) => moments.some(nearness)).length;
  const withSteps = new Set(
    histories.flatMap(({ moments }) => moments).filter(({ blocks }) => blocks.length > 1)
      .map(({ call }) => call.definition),
  );
  return new Map([...functions].map(([definition, blocks]) => {
    const scored = [...blocks].map(([block, counts]) => {
      const seen = cases.get(`${definition} ${withSteps.has(definition) ? block : ENTRY}`);
      const { size } = counts.failing;
      const led = withCalls ? Math.max(ASIDE, (seen?.failed.size ?? 0) / withCalls) : 1;
      const measure = led * ochiai(size, counts.passed + (seen?.passed.size ?? 0), failed);
      return { block, counts, measure, plain: ochiai(size, counts.passed, failed) };
    }).sort((one, other) => other.measure - one.measure || one.block - other.block);
    return [definition, new Map(scored.map((each) => [each.block, each]))];
  }));
}

/**
 * How much more suspect a caller's branch was than its condition, where the condition made one of
 * these calls; as a logarithm. A predicate that all tests run shows only in the turn that it causes.
 */
export function steering(trace: Trace, scores: Scores, calls: Moment[]): number {
  const ratios = calls.slice(-MOST_FOLLOWED).flatMap(({ call, caller }) => {
    const blocks = caller && scores.get(caller.call.definition);
    const line = blocks && stateOf(trace, call).callLine;
    const condition = line && blocks.get(statementOf(line));
    if (!condition) return [];
    return [...blocks.values()].filter(({ block }) =>
      lineOfBlock(block) === line && (caller.blocks.length === 1 || caller.blocks.includes(block))
    ).map(({ measure }) => measure / condition.measure);
  });
  return Math.log(Math.max(1, ...ratios.filter((ratio) => ratio > RARER)));
}
