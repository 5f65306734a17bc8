import { Call, Table } from "../../trace/index/call.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";
import { Windows } from "../../trace/index/windows.ts";
import { Layout, type Placed, type Thread } from "../../trace/query/layout.ts";

/** A whole layout in memory: a numbered row a call, in order of entry, so callers precede callees. */
export class Timeline extends Layout {
  readonly size: number;
  /** The row of each call's caller; -1 for a root, or if the caller is not in the span. */
  readonly parents: Int32Array;
  readonly starts: Float64Array;
  readonly ends: Float64Array;
  readonly laneOf: Int32Array;
  readonly depths: Int32Array;
  readonly #table: Table;

  private constructor(windows: Windows) {
    super(windows);
    const size = this.size = windows.size;
    [this.parents, this.laneOf, this.depths] = [0, 0, 0].map(() => new Int32Array(size));
    [this.starts, this.ends] = [0, 0].map(() => new Float64Array(size));
    this.#table = new Table(size);
  }

  static async of(trace: Trace, span: Span): Promise<Timeline> {
    const timeline = new Timeline(await Windows.of(trace, span)), view = new Call();
    for await (const placed of timeline.place()) {
      for (const one of placed) timeline.#keep(one, view);
    }
    for (const { row, end } of timeline.outlasting.values()) timeline.ends[row] = end;
    return timeline;
  }

  /** The call in a row. A loop passes one `view` to be moved, and so allocates nothing. */
  at(row: number, view: Call = new Call(this.#table)): Call {
    return view.moveTo(this.#table, row);
  }

  /** The row of a call; -1 if it is not in the span. */
  rowOf({ entry }: Pick<Call, "entry">): number {
    const view = this.at(0);
    let low = 0;
    for (let high = this.size; low < high;) {
      const middle = low + high >>> 1;
      if (this.at(middle, view).entry < entry) low = middle + 1;
      else high = middle;
    }
    return low < this.size && this.at(low, view).entry === entry ? low : -1;
  }

  threadOf(row: number): Thread {
    return this.lanes[this.laneOf[row]].thread;
  }

  #keep({ call, row, parent, lane, depth, start, end }: Placed, view: Call): void {
    this.at(row, view).assign(call);
    this.parents[row] = parent?.row ?? -1;
    this.starts[row] = start;
    this.ends[row] = end;
    this.laneOf[row] = lane.number;
    this.depths[row] = depth;
  }
}
