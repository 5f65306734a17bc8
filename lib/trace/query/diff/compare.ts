import { basename } from "node:path";
import { Call, Table } from "../../index/call.ts";
import { CallLog } from "../../index/call_log.ts";
import { identityOf, type TracedFunction } from "../../index/definitions.ts";
import { pause } from "../../scan/pause.ts";
import { type Tally, tallyCalls } from "../tally.ts";
import type { Span, Trace } from "../../index/trace.ts";
import { ValueHasher } from "./values.ts";

/** About so many calls are in memory at once. */
const BATCH = 1 << 18;
const BUCKETS = 1 << 18;
/** Of so many equal calls at most, the one without a partner is looked for. */
const MOST_EQUALS = 5000;

/** One of the two things compared. */
export interface Side {
  trace: Trace;
  span: Span;
}

/** Something of each side: A's, then B's. */
export type Pair<Value> = [Value, Value];

/** Calls with equal arguments, of which one side made more. */
export interface Surplus {
  /** The entry of one of them. */
  entry: number;
  /** The entries of all of them on each side, unless they are very many. */
  equals?: Pair<number[]>;
}

/** How one function fared on the two sides. */
export interface Comparison {
  tallies: Pair<Tally | undefined>;
  /** How many calls ended otherwise than a call that began alike did on the other side. */
  diverged: number;
  /** The earliest two such calls. */
  divergence?: { entries: Pair<number>; order: number };
  /** How many calls have no partner with equal arguments on the other side. */
  unpaired: Pair<number>;
  /** The earliest of them. */
  firstUnpaired: Pair<Surplus | undefined>;
}

/** Compares two sides function by function, as multisets of calls, so that order does not matter. */
export async function compare(sides: Pair<Side>): Promise<Comparison[]> {
  const { comparisons, of } = await pairFunctions(sides);
  const hashers: ValueHasher[] = [];
  for (const { trace, span } of sides) hashers.push(await ValueHasher.of(trace, span));
  // Code that is wrapped in place records no state, which is no difference from a run that does.
  const withState =
    sides.every(({ trace, span }, side) =>
      hashers[side].hasState || trace.runsIn(span).some(({ files }) => files.length > 0)
    ) && hashers.some(({ hasState }) => hasState);
  // A receiver that differs for a harmless reason must not hide a wrong answer, so it takes two passes.
  for (const withReceivers of withState ? [true, false] : [false]) {
    const hashesOf = (side: number, call: Call, number: number): Pair<number> => {
      const input = hashers[side].input(call, number, withReceivers);
      return [input, hashers[side].output(call, input, withState, withReceivers)];
    };
    const isSettled = comparisons.map(({ divergence }) => divergence !== undefined);
    await eachUnequalGroup(sides, of, hashesOf, (group, number) => {
      if (!withReceivers) countUnpaired(group, comparisons[number]);
      if (!isSettled[number]) judge(group, comparisons[number]);
    });
  }
  return comparisons;
}

/**
 * Each call is reduced to two hashes and dealt to a batch on disk; a checksum per bucket of inputs
 * then picks out the few calls that need a closer look.
 */
async function eachUnequalGroup(
  sides: Pair<Side>,
  numbers: number[][],
  hashesOf: (side: number, call: Call, number: number) => Pair<number>,
  visit: (group: Group, number: number) => void,
): Promise<void> {
  let calls = 0;
  for (const { trace, span } of sides) await trace.eachCall(span, () => void calls++);
  const count = Math.ceil(calls / BATCH);
  const batches = Array.from({ length: count }, () => new CallLog(Math.floor(64 / count)));
  const checksums = new Float64Array(BUCKETS);
  try {
    for (const [side, { trace, span }] of sides.entries()) {
      await trace.eachCall(span, (call) => {
        const number = numbers[side][trace.functionOf(call).number];
        const [input, output] = hashesOf(side, call, number * 4);
        const bucket = input & BUCKETS - 1;
        checksums[bucket] += (side === 0 ? 1 : -1) * (output % 2 ** 31 + 1);
        // The copy carries the hashes in place of its key and thread, and its side as its start.
        const copy = batches[bucket % count].append();
        copy.place(input, 0, output, side, call.entry);
        copy.describe(number, -1, false, 0);
        copy.complete(call.exit, NaN, 0);
      });
    }
    for (const batch of batches) {
      await eachGroup(batch, checksums, sides[0].trace.signal, (group) => {
        visit(group, group.call(group.size[0] > 0 ? 0 : 1, 0).definition);
      });
      batch.close();
    }
  } finally {
    for (const batch of batches) batch.close();
  }
}

/** When a call ended. Calls in flight come after all others, the innermost first. */
export function endOrder(call: Call): number {
  return call.exit >= 0 ? call.exit : Number.MAX_SAFE_INTEGER - call.entry;
}

/** Whether a side wrote only some of the function's calls, which need not be the same ones. */
export function isSampled({ tallies }: Comparison): boolean {
  return tallies.some((tally) => tally && (tally.unrecorded > 0 || tally.isLowerBound));
}

/** Matches functions by name and file; by name and the file's own name if the folder moved. */
async function pairFunctions(
  sides: Pair<Side>,
): Promise<{ comparisons: Comparison[]; of: number[][] }> {
  const hasFiles = sides.every(({ trace }) => trace.functions.some(({ file }) => file !== null));
  const loosely = ({ name, file }: TracedFunction): string =>
    identityOf(name, hasFiles ? basename(file ?? "") : null);
  const namesakes = sides.map(({ trace }) => Map.groupBy(trace.functions, loosely));
  const isSameTrace = sides[0].trace === sides[1].trace;
  const numbers = new Map<string, number>();
  const comparisons: Comparison[] = [];
  const of: number[][] = [];
  for (const [side, { trace, span }] of sides.entries()) {
    of[side] = (await tallyCalls(trace, span)).map((tally) => {
      const loose = loosely(tally.traced);
      const isClear = !isSameTrace && namesakes.every((all) => (all.get(loose)?.length ?? 0) <= 1);
      const identity = isClear ? loose : identityOf(tally.traced.name, tally.traced.file);
      const number = numbers.get(identity) ?? numbers.size;
      numbers.set(identity, number);
      comparisons[number] ??= {
        tallies: [undefined, undefined],
        diverged: 0,
        unpaired: [0, 0],
        firstUnpaired: [undefined, undefined],
      };
      comparisons[number].tallies[side] = tally;
      return number;
    });
  }
  return { comparisons, of };
}

/** The calls of one function with equal arguments, on each side in order of completion. */
interface Group {
  size: Pair<number>;
  /** A view that is good until the next is asked for. */
  call(side: number, position: number): Call;
}

async function eachGroup(
  batch: CallLog,
  checksums: Float64Array,
  signal: AbortSignal | undefined,
  visit: (group: Group) => void,
): Promise<void> {
  const table = new Table(batch.length);
  const keys = new Float64Array(batch.length);
  const view = new Call();
  let rows = 0;
  await batch.each((call) => {
    if (checksums[call.key & BUCKETS - 1] === 0) return;
    view.moveTo(table, rows).assign(call);
    keys[rows++] = call.key;
  }, signal);
  const order = new Uint32Array(rows).map((_, row) => row)
    .sort((one, other) => keys[one] - keys[other] || one - other);
  for (let start = 0, end = 0, groups = 0; start < rows; start = end) {
    const size: Pair<number> = [0, 0];
    while (end < rows && keys[order[end]] === keys[order[start]]) {
      size[view.moveTo(table, order[end++]).started]++;
    }
    visit({ size, call: (side, at) => view.moveTo(table, order[start + side * size[0] + at]) });
    if (++groups % 4096 === 0) await pause(signal);
  }
}

function countUnpaired({ size, call }: Group, comparison: Comparison): void {
  if (size[0] === size[1]) return;
  const side = size[0] > size[1] ? 0 : 1, paired = size[1 - side];
  const { entry } = call(side, paired);
  comparison.unpaired[side] += size[side] - paired;
  if (entry >= (comparison.firstUnpaired[side]?.entry ?? Infinity)) return;
  const entriesOf = (side: number): number[] =>
    Array.from({ length: size[side] }, (_, at) => call(side, at).entry);
  const isFew = size[side] <= MOST_EQUALS;
  comparison.firstUnpaired[side] = {
    entry,
    equals: paired === 0 ? [[], [entry]] : isFew ? [entriesOf(0), entriesOf(1)] : undefined,
  };
}

function judge({ size, call }: Group, comparison: Comparison): void {
  const paired = Math.min(size[0], size[1]);
  if (paired === 0) return;
  const outcomeAt = (side: number, position: number): number => call(side, position).thread;
  /** How many more times B had each outcome than A. */
  const surplus = new Map<number, number>();
  for (const side of [0, 1]) {
    for (let at = 0; at < size[side]; at++) {
      const outcome = outcomeAt(side, at);
      surplus.set(outcome, (surplus.get(outcome) ?? 0) + (side === 0 ? -1 : 1));
    }
  }
  let gained = 0;
  for (const difference of surplus.values()) gained += Math.max(0, difference);
  const diverged = gained - (size[1] - paired);
  if (diverged === 0) return;
  const find = (side: number, from: number, test: (position: number) => boolean): number => {
    for (let at = from; at < size[side]; at++) if (test(at)) return at;
    return -1;
  };
  const isGained = (at: number): boolean => surplus.get(outcomeAt(1, at))! > 0;
  const isLost = (at: number): boolean => surplus.get(outcomeAt(0, at))! < 0;
  let after = find(
    1,
    0,
    (at) => isGained(at) && (at >= paired || outcomeAt(0, at) !== outcomeAt(1, at)),
  );
  if (after < 0) after = find(1, 0, isGained);
  // Among a sample of the calls, only an outcome that A never had tells of a difference.
  const outcome = outcomeAt(1, after);
  if (isSampled(comparison) && find(0, 0, (at) => outcomeAt(0, at) === outcome) >= 0) return;
  let before = find(0, after, isLost);
  if (before < 0) before = find(0, 0, isLost);
  comparison.diverged += diverged;
  const order = endOrder(call(1, after));
  if (order >= (comparison.divergence?.order ?? Infinity)) return;
  const entries: Pair<number> = [call(0, before).entry, call(1, after).entry];
  comparison.divergence = { entries, order };
}
