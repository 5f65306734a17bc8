import { Call, Table } from "./call.ts";
import { pause } from "../scan/pause.ts";
import type { Span, Trace } from "./trace.ts";

/** Every call of a span as a numbered row, in order of entry, so that a caller precedes its callees. */
export class Forest {
  /** The row of each call's caller; -1 for a root, or if the caller is not in the span. */
  readonly parents: Int32Array;
  /** The rows of the completed calls, in order of completion. */
  readonly byExit: number[] = [];
  readonly #table: Table;
  readonly #entries: Float64Array;
  readonly size: number;

  private constructor(entries: Float64Array) {
    this.#entries = entries;
    this.size = entries.length;
    this.#table = new Table(this.size);
    this.parents = new Int32Array(this.size);
  }

  static async of(trace: Trace, span: Span): Promise<Forest> {
    const { completed, open, unending } = trace.index;
    const offsets = new Float64Array(completed.length + open.size + unending.length);
    let size = 0;
    await trace.eachCall(span, (call) => void (offsets[size++] = call.entry));
    const forest = new Forest(offsets.subarray(0, size).sort());
    const view = new Call();
    await trace.eachCall(span, (call) => {
      const row = forest.rowOf(call);
      forest.at(row, view).assign(call);
      if (call.exit >= 0) forest.byExit.push(row);
    });
    await forest.#link(trace.signal);
    return forest;
  }

  /** The call in a row. A loop passes one `view` to be moved, and so allocates nothing. */
  at(row: number, view: Call = new Call(this.#table)): Call {
    return view.moveTo(this.#table, row);
  }

  /** The row of the call that began at an offset. */
  rowOf({ entry }: Pick<Call, "entry">): number {
    return positionOf(this.#entries, entry);
  }

  /** A `Map` is several times as large and slow as this table with linear probing. */
  async #link(signal: AbortSignal | undefined): Promise<void> {
    const rows = new Int32Array(2 ** Math.ceil(Math.log2(this.size * 2 + 2))).fill(-1);
    const mask = rows.length - 1;
    const [call, other] = [new Call(), new Call()];
    const slotOf = (key: number): number => {
      let slot = key & mask;
      while (rows[slot] >= 0 && this.at(rows[slot], other).key !== key) slot = slot + 1 & mask;
      return slot;
    };
    for (let row = 0; row < this.size; row++) {
      const { key, parent } = this.at(row, call);
      this.parents[row] = parent === 0 ? -1 : rows[slotOf(parent)];
      rows[slotOf(key)] = row;
      if (row % 4096 === 0) await pause(signal);
    }
  }
}

function positionOf(sorted: Float64Array, value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = low + high >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
