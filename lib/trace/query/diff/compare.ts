import { basename } from "node:path";
import { Call, OUTCOMES, Table } from "../../index/call.ts";
import { CallLog } from "../../index/call_log.ts";
import { identityOf, type TracedFunction } from "../../index/definitions.ts";
import { Field } from "../../scan/line.ts";
import { groupBy } from "../lists.ts";
import { pause } from "../../scan/pause.ts";
import { type Tally, tallyCalls } from "../tally.ts";
import type { Span, Trace } from "../../index/trace.ts";
import { comparableHasher } from "./values.ts";

/** About so many calls are in memory at once. */
const BATCH = 1 << 18;
const BUCKETS = 1 << 18;

/** One of the two things compared. */
export interface Side {
  trace: Trace;
  span: Span;
}

/** Something of each side: A's, then B's. */
export type Pair<Value> = [Value, Value];

/** How one function fared on the two sides. */
export interface Comparison {
  tallies: Pair<Tally | undefined>;
  /** How many calls ended otherwise than a call with equal arguments did on the other side. */
  diverged: number;
  /** The earliest two such calls. */
  divergence?: Pair<Call>;
  /** How many calls have no partner with equal arguments on the other side. */
  unpaired: Pair<number>;
  /** The earliest of them. */
  firstUnpaired: Pair<Call | undefined>;
}

/**
 * Compares two sides function by function, as multisets of arguments and outcomes, so that order
 * does not matter. Each call is reduced to two hashes and dealt to a batch on disk; a checksum per
 * bucket of arguments then picks out the few calls that need a closer look.
 */
export async function compare(sides: Pair<Side>): Promise<Comparison[]> {
  const { comparisons, of } = await pairFunctions(sides);
  const calls = comparisons.flatMap(({ tallies }) => tallies)
    .reduce((sum, tally) => sum + (tally?.recorded ?? 0), 0);
  const count = Math.ceil(calls / BATCH);
  const batches = Array.from({ length: count }, () => new CallLog(Math.floor(64 / count)));
  const checksums = new Float64Array(BUCKETS);
  try {
    for (const [side, { trace, span }] of sides.entries()) {
      const hash = await comparableHasher(trace, span);
      await trace.eachCall(span, (call) => {
        const number = of[side][trace.functionOf(call).number];
        const entry = trace.lines.at(call.entry);
        const args = hash(entry, Field.k, hash(entry, Field.a, number + 1) + 1);
        let outcome = args + OUTCOMES.indexOf(call.outcome);
        if (call.exit >= 0) {
          const field = call.outcome === "raised" ? Field.x : Field.r;
          outcome = hash(trace.lines.at(call.exit), field, outcome);
        }
        const bucket = args & BUCKETS - 1;
        checksums[bucket] += (side === 0 ? 1 : -1) * (outcome % 2 ** 31 + 1);
        // The copy carries the hashes in place of its key and thread, and its side as its start.
        const copy = batches[bucket % count].append();
        copy.place(args, call.parent, outcome, side, call.entry);
        copy.describe(call.definition, -1, call.late, call.test);
        copy.complete(call.exit, call.duration, OUTCOMES.indexOf(call.outcome));
      });
    }
    const { signal } = sides[0].trace;
    for (const batch of batches) {
      await eachGroup(batch, checksums, signal, (group) => {
        const side = group.size[0] > 0 ? 0 : 1;
        const { number } = sides[side].trace.functionOf(group.call(side, 0));
        judge(group, comparisons[of[side][number]]);
      });
      batch.close();
    }
  } finally {
    for (const batch of batches) batch.close();
  }
  return comparisons;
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
  const namesakes = sides.map(({ trace }) => groupBy(trace.functions, loosely));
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

function judge({ size, call }: Group, comparison: Comparison): void {
  const paired = Math.min(size[0], size[1]);
  if (size[0] !== size[1]) {
    const side = size[0] > size[1] ? 0 : 1;
    const extra = call(side, paired);
    comparison.unpaired[side] += size[side] - paired;
    if (extra.entry < (comparison.firstUnpaired[side]?.entry ?? Infinity)) {
      comparison.firstUnpaired[side] = extra.copy();
    }
  }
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
  if (!comparison.divergence || endOrder(call(1, after)) < endOrder(comparison.divergence[1])) {
    comparison.divergence = [call(0, before).copy(), call(1, after).copy()];
  }
}
