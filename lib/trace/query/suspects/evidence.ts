// All that speaks against each function that failing tests ran, as numbers.
import { sourceOf } from "../../index/details.ts";
import type { Trace } from "../../index/trace.ts";
import { RARER, scoreBlocks, steering } from "./blocks.ts";
import { type Clues, cluesOf, NO_CLUES, type Relay } from "./clues.ts";
import { type History, type Moment, nearness } from "./history.ts";
import { precedentsOf } from "./precedents.ts";
import { type BlockCounts, type BlockId, ENTRY, lineOfBlock, type Spectrum } from "./spectrum.ts";
import { Vocabulary, type Wording } from "./wording.ts";

const PROSE = /"""[^]*?"""|\/\*[^]*?\*\/|(^|\s)(#|\/\/).*/g;
const CONSTANT = /["'`]|\b\d/;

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
  /** From 0: its answer sent a caller down a branch that is more suspect than the condition. */
  steered: number;
  /** Its code spells out a number or a string. Code without any mostly passes things on. */
  constants: number;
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
export async function gatherEvidence(
  trace: Trace,
  spectrum: Spectrum,
  histories: History[],
  failed: number,
  isEdited: IsEdited = () => false,
): Promise<Candidate[]> {
  const scores = scoreBlocks(spectrum, histories, failed);
  const definitions = [...scores.keys()], { start } = histories[0].test.first;
  const sources = definitions.map((definition) => sourceOf(trace, { definition, entry: start }));
  const vocabulary = new Vocabulary(trace, definitions, sources);
  const hasPrecedent = await precedentsOf(trace, definitions);
  const findings = histories.map((history) => cluesOf(trace, history, hasPrecedent));
  const clues = findings.map(({ clues }) => clues);
  const wordings = histories.map((history, at) =>
    handedDown(vocabulary.against(history), definitions, findings[at].relays)
  );
  const frames = histories.flatMap(({ test }) => test.first.failures[0]?.stack ?? []);
  const byDefinition = Map.groupBy(
    histories.flatMap((history) => history.moments.map((moment) => ({ moment, history }))),
    ({ moment }) => moment.call.definition,
  );
  return definitions.map((definition, at) => {
    const blocks = scores.get(definition)!, calls = byDefinition.get(definition) ?? [];
    const leading = calls.map(({ moment }) => moment).filter(nearness);
    const scored = [...blocks.values()], [best] = scored, entry = blocks.get(ENTRY)!;
    const odd = scored.filter(({ measure }) =>
      measure === best.measure && measure > entry.measure * RARER
    );
    const code = [...sources[at]?.lines.values() ?? []].join("\n").replace(PROSE, "");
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
        seldom: -Math.log(leading.length || 1) / 3,
        steered: steering(trace, scores, leading),
        constants: Number(CONSTANT.test(code)),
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
          blocks.get(block)?.measure ?? 0
        )) / best.measure,
      })),
    };
  });
}
