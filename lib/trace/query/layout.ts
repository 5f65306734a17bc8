// Where each call stands in time, in microseconds from an origin.
//
// Nesting follows the order of the records, which is exact. Times do not always agree with it, since
// `t` is rounded and `d` leaves out the writing of the entry. So a call starts no earlier than the one
// before it ends, and ends no earlier than those inside it.
import type { Call } from "../index/call.ts";
import type { Trace } from "../index/trace.ts";
import type { Windows } from "../index/windows.ts";
import { LONGEST_UPTIME } from "../scan/clock.ts";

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
  /** Its innermost open call. */
  top?: Placed;
  /** Nothing new on it starts before this time. */
  reached: number;
}

/** A call in its place. */
export interface Placed {
  call: Call;
  /** Its position in order of entry. */
  row: number;
  /** Its caller, and its outermost one, if they are in the span. */
  parent?: Placed;
  root?: Placed;
  lane: Lane;
  depth: number;
  start: number;
  /** A call in flight ends with the last thing that its run recorded. */
  end: number;
}

/** One pass that places the calls of a span. It holds a window of them, and those that outlast theirs. */
export class Layout {
  readonly lanes: Lane[] = [];
  readonly threads: Thread[] = [];
  /** When each run that has calls began and ended, by its number. */
  readonly runs: Map<number, { start: number; end: number }> = new Map();
  /** The calls that outlasted their window, by row. Their ends are right only after the pass. */
  readonly outlasting: Map<number, Placed> = new Map();
  /** Microseconds since 1970; NaN if no call has a date. */
  origin: number = NaN;
  /** How many calls have no date, and are placed by uptime or by their order. */
  undated: number = 0;
  inFlight: number = 0;
  readonly trace: Trace;
  #firstUptime = Infinity;
  #time = 0;
  #run = 0;
  readonly #threads = new Map<number, Thread>();

  constructor(readonly windows: Windows) {
    this.trace = windows.trace;
  }

  /** As `thread 4211.1` or `run 2, thread 4211.1`. */
  nameOf({ name, run }: Thread): string {
    return `${this.runs.size > 1 ? `run ${run}, ` : ""}thread ${name || "unknown"}`;
  }

  /** Makes the pass, and gives the calls a window at a time, in order of entry. */
  async *place(): AsyncGenerator<Placed[]> {
    await this.#findOrigin();
    const { lastCalledFrom } = this.windows;
    const earlier = new Map<number, Placed>();
    let open: Placed[] = [], row = 0;
    for await (const { number, end, calls } of this.windows.each()) {
      const own = new Map<number, Placed>();
      const placed = calls.map((call): Placed => (
        {
          call,
          row: row++,
          parent: undefined,
          root: undefined,
          lane: undefined!,
          depth: 0,
          start: 0,
          end: 0,
        }
      ));
      const ending = open.concat(placed).filter(({ call }) => call.exit >= 0)
        .sort((one, other) => one.call.exit - other.call.exit);
      let closed = 0;
      const closeUpTo = (offset: number): void => {
        while (ending[closed]?.call.exit < offset) this.#close(ending[closed++]);
      };
      for (const one of placed) {
        closeUpTo(one.call.entry);
        one.parent = own.get(one.call.parent) ?? earlier.get(one.call.parent);
        one.root = one.parent?.root ?? one.parent;
        this.#open(one);
        own.set(one.call.key, one);
      }
      closeUpTo(end);
      open = ending.slice(closed);
      yield placed;
      for (const key of earlier.keys()) if (lastCalledFrom.get(key)! <= number) earlier.delete(key);
      for (const one of placed) {
        const isCaller = lastCalledFrom.get(one.call.key)! > number;
        const isOpen = one.call.exit < 0 || one.call.exit >= end;
        if (isCaller) earlier.set(one.call.key, one);
        if (isOpen) this.outlasting.set(one.row, one);
        if (isCaller || isOpen) detach(one, isOpen);
      }
    }
    for (const one of open) this.#close(one);
    for (const one of this.outlasting.values()) {
      if (one.call.exit < 0) one.end = this.runs.get(one.lane.thread.run)!.end;
    }
  }

  /** After the pass, gives the calls again, each with its true end. */
  async *replay(): AsyncGenerator<Placed[]> {
    for await (const placed of new Layout(this.windows).place()) {
      yield placed.map((one) => {
        const known = this.outlasting.get(one.row);
        return known ? { ...one, end: known.end } : one;
      });
    }
  }

  #findOrigin(): Promise<void> {
    return this.trace.eachCall(this.windows.span, ({ started, exit }) => {
      if (exit < 0) this.inFlight++;
      if (!(started >= LONGEST_UPTIME)) {
        this.undated++;
        if (started < this.#firstUptime) this.#firstUptime = started;
      } else if (!(started >= this.origin)) this.origin = started;
    });
  }

  #threadOf(call: Call): Thread {
    // A confined run has the same process ids as the one before.
    for (; call.entry >= this.trace.index.runs[this.#run].end; this.#run++) this.#threads.clear();
    let thread = this.#threads.get(call.thread);
    if (thread === undefined) {
      thread = { name: this.trace.entryOf(call).thread, run: this.#run + 1, lanes: [], idle: [] };
      this.#threads.set(call.thread, thread);
      this.threads.push(thread);
    }
    return thread;
  }

  #open(placed: Placed): void {
    const { call, parent } = placed, thread = this.#threadOf(call);
    if (call.started >= LONGEST_UPTIME) this.#time = call.started - this.origin;
    else if (call.started >= 0) this.#time = call.started - this.#firstUptime;
    // The order of records says nothing of a late call, or of traces that were joined.
    const isFree = (lane: Lane | undefined, top?: Placed): boolean =>
      lane !== undefined && lane.top === top &&
      lane.reached - this.#time <= (call.late ? 1 : top ? Infinity : SLACK);
    let lane: Lane;
    if (
      parent?.lane.thread === thread && isFree(parent.lane, parent) && !outlives(call, parent.call)
    ) {
      lane = parent.lane;
      placed.depth = parent.depth + 1;
    } else if (isFree(thread.lanes[0])) lane = thread.lanes[0];
    else if (isFree(thread.idle.at(-1))) lane = thread.idle.pop()!;
    else if (isFree(thread.idle[0])) lane = thread.idle.shift()!;
    else {
      lane = { number: this.lanes.length, thread, rank: thread.lanes.length, reached: 0 };
      this.lanes.push(lane);
      thread.lanes.push(lane);
    }
    const length = Math.max(TICK, Math.round((call.duration || 0) * 1e6 / TICK) * TICK);
    placed.start = Math.max(this.#time, lane.reached);
    placed.end = placed.start + Math.min(length, LONGEST_UPTIME);
    placed.lane = lane;
    lane.top = placed;
    lane.reached = placed.start + TICK;
    if (!this.runs.has(thread.run)) this.runs.set(thread.run, { start: Infinity, end: 0 });
    const run = this.runs.get(thread.run)!;
    run.start = Math.min(run.start, placed.start);
    run.end = Math.max(run.end, placed.end);
  }

  #close(placed: Placed): void {
    const { lane } = placed;
    lane.reached = placed.end = Math.max(placed.end, lane.reached);
    lane.top = placed.depth > 0 ? placed.parent : undefined;
    if (!lane.top && lane.rank > 0) lane.thread.idle.push(lane);
  }
}

function outlives(call: Call, { exit }: Call): boolean {
  return exit >= 0 && (call.exit < 0 || call.exit > exit);
}

/** Lets a call outlive its window without keeping that, or a chain of callers that have ended. */
function detach(placed: Placed, isOpen: boolean): void {
  if (!isOpen) placed.call = placed.call.copy();
  if (!isOpen || placed.depth === 0) placed.parent = undefined;
  if (placed.root) placed.root.call = placed.root.call.copy();
}
