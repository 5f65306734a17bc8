import { Call } from "../index/call.ts";
import { LONGEST_UPTIME } from "../scan/clock.ts";
import type { Forest } from "../index/forest.ts";
import { pause } from "../scan/pause.ts";
import type { Trace } from "../index/trace.ts";

/** Times are multiples of this many microseconds: whole in nanoseconds, and exact in a sum. */
const TICK = 1 / 8;
/** How far rounding can put a call's time before the end of the call that it follows. */
const SLACK = 2000;

/** One thread of one run. */
export interface Thread {
  /** `pid.thread`; empty if the trace does not say. */
  name: string;
  run: number;
  lanes: Lane[];
  /** Its lanes after the first that hold no open call. */
  idle: Lane[];
}

/** A stack of strictly nested calls. A thread has several where its calls overlap. */
export interface Lane {
  number: number;
  thread: Thread;
  /** Its place among the thread's lanes, from 0. */
  rank: number;
  /** The row of its innermost open call, or -1. */
  top: number;
  /** Nothing new on it starts before this time. */
  reached: number;
}

/**
 * Where each call of a forest stands in time, in microseconds from `origin`.
 *
 * Nesting follows the order of the records, which is exact. Times do not always agree with it,
 * since `t` is rounded and `d` leaves out the writing of the entry. So a call starts no earlier
 * than the one before it ends, and ends no earlier than those inside it.
 */
export class Timeline {
  readonly starts: Float64Array;
  /** A call in flight ends with the last thing that its run recorded. */
  readonly ends: Float64Array;
  readonly laneOf: Int32Array;
  readonly depths: Int32Array;
  readonly lanes: Lane[] = [];
  readonly threads: Thread[] = [];
  /** When each run that has calls began and ended, by its number. */
  readonly runs: Map<number, { start: number; end: number }> = new Map();
  /** Microseconds since 1970; NaN if no call has a date. */
  origin: number = NaN;
  /** How many calls have no date, and are placed by uptime or by their order. */
  undated: number = 0;
  #firstUptime = Infinity;
  readonly #other = new Call();

  private constructor(readonly trace: Trace, readonly forest: Forest) {
    this.starts = new Float64Array(forest.size);
    this.ends = new Float64Array(forest.size);
    this.laneOf = new Int32Array(forest.size);
    this.depths = new Int32Array(forest.size);
  }

  static async of(trace: Trace, forest: Forest): Promise<Timeline> {
    const timeline = new Timeline(trace, forest);
    timeline.#findOrigin();
    await timeline.#place();
    timeline.#endRuns();
    return timeline;
  }

  threadOf(row: number): Thread {
    return this.lanes[this.laneOf[row]].thread;
  }

  /** As `thread 4211.1` or `run 2, thread 4211.1`. */
  nameOf({ name, run }: Thread): string {
    return `${this.runs.size > 1 ? `run ${run}, ` : ""}thread ${name || "unknown"}`;
  }

  #findOrigin(): void {
    for (let row = 0; row < this.forest.size; row++) {
      const { started } = this.forest.at(row, this.#other);
      if (!(started >= LONGEST_UPTIME)) {
        this.undated++;
        if (started < this.#firstUptime) this.#firstUptime = started;
      } else if (!(started >= this.origin)) this.origin = started;
    }
  }

  async #place(): Promise<void> {
    const { forest, trace } = this;
    const call = new Call();
    const threads = new Map<number, Thread>();
    let [closed, run, time] = [0, 0, 0];
    const closeUpTo = (offset: number): void => {
      for (; closed < forest.byExit.length; closed++) {
        if (forest.at(forest.byExit[closed], this.#other).exit >= offset) return;
        this.#close(forest.byExit[closed]);
      }
    };
    for (let row = 0; row < forest.size; row++) {
      const { entry, started } = forest.at(row, call);
      closeUpTo(entry);
      // A confined run has the same process ids as the one before.
      for (; entry >= trace.index.runs[run].end; run++) threads.clear();
      let thread = threads.get(call.thread);
      if (thread === undefined) {
        thread = { name: trace.entryOf(call).thread, run: run + 1, lanes: [], idle: [] };
        threads.set(call.thread, thread);
        this.threads.push(thread);
      }
      if (started >= LONGEST_UPTIME) time = started - this.origin;
      else if (started >= 0) time = started - this.#firstUptime;
      this.#open(row, call, thread, time);
      if (row % 4096 === 0) await pause(trace.signal);
    }
    closeUpTo(Infinity);
  }

  #open(row: number, call: Call, thread: Thread, time: number): void {
    const parent = this.forest.parents[row];
    // The order of records says nothing of a late call, or of traces that were joined.
    const isFree = (lane: Lane | undefined, top: number): lane is Lane =>
      lane?.top === top && lane.reached - time <= (call.late ? 1 : top < 0 ? SLACK : Infinity);
    let lane = parent < 0 ? undefined : this.lanes[this.laneOf[parent]];
    if (lane?.thread === thread && isFree(lane, parent) && !this.#outlives(call, parent)) {
      this.depths[row] = this.depths[parent] + 1;
    } else if (isFree(thread.lanes[0], -1)) lane = thread.lanes[0];
    else if (isFree(thread.idle.at(-1), -1)) lane = thread.idle.pop()!;
    else if (isFree(thread.idle[0], -1)) lane = thread.idle.shift()!;
    else {
      lane = { number: this.lanes.length, thread, rank: thread.lanes.length, top: -1, reached: 0 };
      this.lanes.push(lane);
      thread.lanes.push(lane);
    }
    const start = Math.max(time, lane.reached);
    const length = Math.max(TICK, Math.round((call.duration || 0) * 1e6 / TICK) * TICK);
    this.starts[row] = start;
    this.ends[row] = start + Math.min(length, LONGEST_UPTIME);
    this.laneOf[row] = lane.number;
    lane.top = row;
    lane.reached = start + TICK;
  }

  #outlives(call: Call, parent: number): boolean {
    const { exit } = this.forest.at(parent, this.#other);
    return exit >= 0 && (call.exit < 0 || call.exit > exit);
  }

  #close(row: number): void {
    const lane = this.lanes[this.laneOf[row]];
    lane.reached = this.ends[row] = Math.max(this.ends[row], lane.reached);
    lane.top = this.depths[row] > 0 ? this.forest.parents[row] : -1;
    if (lane.top < 0 && lane.rank > 0) lane.thread.idle.push(lane);
  }

  #endRuns(): void {
    for (let row = 0; row < this.forest.size; row++) {
      const { run } = this.threadOf(row);
      if (!this.runs.has(run)) this.runs.set(run, { start: Infinity, end: 0 });
      const extent = this.runs.get(run)!;
      extent.start = Math.min(extent.start, this.starts[row]);
      extent.end = Math.max(extent.end, this.ends[row]);
    }
    for (let row = 0; row < this.forest.size; row++) {
      if (this.forest.at(row, this.#other).exit >= 0) continue;
      this.ends[row] = this.runs.get(this.threadOf(row).run)!.end;
    }
  }
}
