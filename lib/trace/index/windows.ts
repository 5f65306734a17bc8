import { Call, Table } from "./call.ts";
import { holds, type Span, type Trace } from "./trace.ts";

/** The calls of a small window die young, but each window leaves a few that outlast it. */
const [SMALLEST_BYTES, MOST_WINDOWS] = [1 << 17, 4096];

/** The calls of a span in order of entry, a window of the file at a time. */
export class Windows {
  /** How many calls there are in all. */
  size: number = 0;
  /** By its key, the last window in which a call is named as the caller of one that began later. */
  readonly lastCalledFrom: Map<number, number> = new Map();
  /** How many calls begin and end in each window. */
  readonly #counts: number[] = [];
  /** The few that outlast their window, by that window. All others lie together in the index. */
  readonly #outlasting: Call[][] = [];

  private constructor(readonly trace: Trace, readonly span: Span, readonly bytes: number) {}

  static async of(
    trace: Trace,
    span: Span,
    bytes: number = Math.max(SMALLEST_BYTES, Math.ceil(trace.index.consumed / MOST_WINDOWS)),
  ): Promise<Windows> {
    const windows = new Windows(trace, span, bytes);
    await trace.eachCall(span, (call) => {
      const number = Math.floor(call.entry / bytes);
      windows.size++;
      windows.#counts[number] ??= 0;
      if (Math.floor(call.exit / bytes) === number) windows.#counts[number]++;
      else (windows.#outlasting[number] ??= []).push(call.copy());
    });
    for await (const { number, calls } of windows.each()) {
      const begun = new Set<number>();
      for (const { key, parent } of calls) {
        if (parent !== 0 && !begun.has(parent)) windows.lastCalledFrom.set(parent, number);
        begun.add(key);
      }
    }
    return windows;
  }

  /** A call that is kept past its window must be copied, or it keeps the whole window. */
  async *each(): AsyncGenerator<{ number: number; end: number; calls: Call[] }> {
    let position = 0;
    for (const [number, count] of this.#counts.entries()) {
      if (count === undefined) continue;
      const start = number * this.bytes, end = start + this.bytes;
      const table = new Table(count), calls: Call[] = [];
      await this.trace.eachCompleted((call) => {
        if (call.exit >= end) return true;
        position++;
        if (call.entry < start || !holds(this.span, call)) return;
        calls.push(new Call(table).moveTo(table, calls.length).assign(call));
      }, position);
      const all = calls.concat(this.#outlasting[number] ?? []);
      yield { number, end, calls: all.sort((one, other) => one.entry - other.entry) };
    }
  }
}
