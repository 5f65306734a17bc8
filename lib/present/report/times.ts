// Where the time went, by function.
import { Call } from "../../trace/index/call.ts";
import type { Timeline } from "./timeline.ts";

/** The times of one function, in seconds. */
export interface Times {
  /** A call beneath another of the same function is not counted again. */
  total: number;
  /** The part in which no recorded callee was running. */
  own: number;
  /** The rows of its first and its slowest call, or -1. */
  first: number;
  slowest: number;
}

/** The times of each function, by its number. */
export function timeFunctions(timeline: Timeline): Times[] {
  const { trace, starts, ends } = timeline, call = new Call(), other = new Call();
  const all = trace.functions.map((): Times => ({ total: 0, own: 0, first: -1, slowest: -1 }));
  const functionAt = (row: number): number => trace.functionOf(timeline.at(row, call)).number;
  const inCallees = timeInCallees(timeline);
  /** By function, until when the callers of the current call have counted it. */
  const counted = new Float64Array(all.length), before = new Float64Array(timeline.size);
  walk(timeline.parents, (row) => {
    const number = functionAt(row), times = all[number], { duration } = call;
    if (times.first < 0 || row < times.first) times.first = row;
    const until = before[row] = counted[number];
    if (Number.isNaN(duration)) return;
    if (times.slowest < 0 || duration > timeline.at(times.slowest, other).duration) {
      times.slowest = row;
    }
    times.total += until <= starts[row] ? duration : Math.max(0, ends[row] - until) / 1e6;
    times.own += Math.max(0, duration - inCallees[row] / 1e6);
    counted[number] = Math.max(until, ends[row]);
  }, (row) => void (counted[functionAt(row)] = before[row]));
  return all;
}

/** For each row, the microseconds in which at least one of its callees was running. */
function timeInCallees({ size, parents, starts, ends }: Timeline): Float64Array {
  const covered = new Float64Array(size), reached = starts.slice();
  parents.forEach((caller, row) => {
    if (caller < 0) return;
    const end = Math.min(ends[row], ends[caller]);
    covered[caller] += Math.max(0, end - Math.max(starts[row], reached[caller]));
    reached[caller] = Math.max(reached[caller], end);
  });
  return covered;
}

/** Goes through a forest depth first, however deep it is. */
function walk(parents: Int32Array, enter: (row: number) => void, leave: typeof enter): void {
  // Linked lists of children. The roots hang from the extra first slot.
  const first = new Int32Array(parents.length + 1).fill(-1), next = new Int32Array(parents.length);
  for (let row = parents.length - 1; row >= 0; row--) {
    next[row] = first[parents[row] + 1];
    first[parents[row] + 1] = row;
  }
  for (let row = -1; row >= 0 || first[0] >= 0;) {
    const child = first[row + 1];
    if (child < 0) leave(row);
    else {
      first[row + 1] = next[child];
      enter(child);
    }
    row = child < 0 ? parents[row] : child;
  }
}
