import type { Call } from "./call.ts";
import type { Span, Trace } from "./trace.ts";

/** How many callers of a call are looked up. */
const MOST_CALLERS = 48;
/** A caller that ended before its callee takes another pass; this bounds them. */
const MOST_PASSES = 12;

/** A map by call key that turns most other keys away quickly, for a look-up at every call. */
export class KeyMap<Value> {
  readonly entries: Map<number, Value> = new Map();
  readonly #likely: Uint8Array;

  constructor(expected: number = 4096) {
    this.#likely = new Uint8Array(16 << Math.ceil(Math.log2(expected + 1)));
  }

  set(key: number, value: Value): void {
    this.#likely[key & this.#likely.length - 1] |= 1 << (key >>> 29);
    this.entries.set(key, value);
  }

  get(key: number): Value | undefined {
    return (this.#likely[key & this.#likely.length - 1] >> (key >>> 29) & 1) === 0
      ? undefined
      : this.entries.get(key);
  }
}

/** The calls with these keys, as far as the trace has them. */
export async function findCalls(trace: Trace, keys: Iterable<number>): Promise<Map<number, Call>> {
  const wanted = new KeyMap<true>();
  for (const key of keys) if (key !== 0) wanted.set(key, true);
  const found = new Map<number, Call>();
  if (wanted.entries.size === 0) return found;
  await trace.eachCall(trace.span(), (call) => {
    if (wanted.get(call.key)) found.set(call.key, call.copy());
    return found.size === wanted.entries.size;
  });
  return found;
}

/** The callers that make a call a root of a span: none, or one that is not in it. */
export async function rootKeys(trace: Trace, span: Span): Promise<number[]> {
  const callers = new Set(span.tests ? [] : trace.index.absentCallers);
  if (span.tests) await trace.eachCall(span, (call) => void callers.add(call.parent));
  if (callers.size > 0) await trace.eachCall(span, (call) => void callers.delete(call.key));
  return [...callers.add(0)];
}

/** The calls that began at these offsets, in the same order. */
export async function callsAt(trace: Trace, entries: number[]): Promise<Call[]> {
  const wanted = new KeyMap<Call | null>();
  for (const entry of entries) wanted.set(entry, null);
  let missing = wanted.entries.size;
  await trace.eachCall(trace.span(), (call) => {
    if (wanted.get(call.entry) === null && missing--) wanted.set(call.entry, call.copy());
    return missing === 0;
  });
  return entries.map((entry) => wanted.get(entry)!);
}

/** The callers of a call, nearest first. */
export interface Lineage {
  callers: Call[];
  /** There are more beyond the last. */
  isCut: boolean;
}

/** Finds the callers of several calls in the same passes. */
export async function findLineages(
  trace: Trace,
  calls: Pick<Call, "parent">[],
): Promise<Lineage[]> {
  const found = new Map<number, Call>();
  /** The least distance at which each caller is wanted. */
  const wanted = new KeyMap<number>();
  const want = (key: number, distance: number): void => {
    if (key === 0 || distance > MOST_CALLERS || distance >= (wanted.get(key) ?? Infinity)) return;
    wanted.set(key, distance);
    const call = found.get(key) ?? trace.index.open.get(key)?.copy();
    if (call === undefined) return;
    found.set(key, call);
    want(call.parent, distance + 1);
  };
  for (const call of calls) want(call.parent, 1);
  for (let pass = 0; pass < MOST_PASSES && found.size < wanted.entries.size; pass++) {
    const before = found.size;
    await trace.eachCall(trace.span(), (call) => {
      const distance = wanted.get(call.key);
      if (distance === undefined || found.has(call.key)) return;
      found.set(call.key, call.copy());
      want(call.parent, distance + 1);
      return found.size === wanted.entries.size;
    });
    if (found.size === before) break;
  }
  return calls.map(({ parent }) => {
    const callers: Call[] = [];
    while (found.has(parent) && callers.length < MOST_CALLERS) {
      callers.push(found.get(parent)!);
      parent = found.get(parent)!.parent;
    }
    return { callers, isCut: parent !== 0 };
  });
}
