import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import { Call } from "../../trace/index/call.ts";
import { followFailures, splitFailure } from "../../trace/index/failures.ts";
import type { Timeline } from "./timeline.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";

/** Calls that failed alike: in one function, with one type of exception or in flight. */
export interface FailureGroup {
  first: number;
  last: number;
  count: number;
}

/** The rows of the calls that went wrong. */
export interface Failures {
  raised: number[];
  inFlight: number[];
  /** Where exceptions began, and the innermost open calls; the most telling first. */
  groups: FailureGroup[];
  /** By row, what a call did with a callee's failure, and how many calls beneath it failed. */
  caught: Map<number, string>;
  beneath: Int32Array;
}

/** Groups what went wrong by where it began. */
export async function groupFailures(
  trace: Trace,
  span: Span,
  timeline: Timeline,
): Promise<Failures> {
  const beneath = new Int32Array(timeline.size);
  const failures: Failures = { raised: [], inFlight: [], groups: [], caught: new Map(), beneath };
  const groups = new Map<string, FailureGroup & { weight: number }>();
  const note = (call: Call, type: string): FailureGroup & { weight: number } => {
    const key = `${call.definition} ${type}`, row = timeline.rowOf(call);
    const group = groups.get(key) ?? { first: row, last: row, count: 0, weight: 0 };
    [group.first, group.last] = [Math.min(group.first, row), Math.max(group.last, row)];
    groups.set(key, group);
    return group;
  };
  const call = new Call();
  let lastExit = -1;
  for (let row = 0; row < timeline.size; row++) {
    lastExit = Math.max(lastExit, timeline.at(row, call).exit);
    if (call.outcome === "raised" && !call.isSkip) failures.raised.push(row);
    if (call.outcome === "in_flight") failures.inFlight.push(row);
  }
  for (let row = timeline.size - 1; row >= 0; row--) {
    const caller = timeline.parents[row];
    if (caller >= 0) beneath[caller] += beneath[row] + Number(timeline.at(row, call).hasFailed);
  }
  const callers = new Set(failures.inFlight.map((row) => timeline.parents[row]));
  for (const row of failures.inFlight.filter((row) => !callers.has(row))) {
    Object.assign(note(timeline.at(row, call), "in flight"), { weight: 1 }).count++;
  }
  await followFailures(trace, span, {
    began({ origin, text }) {
      note(origin, splitFailure(text)[0]).count++;
      return false;
    },
    stopped({ text, isReturned }, caller) {
      const phrase = isReturned ? "handled a failure" : `caught ${clip(splitFailure(text)[0], 40)}`;
      failures.caught.set(timeline.rowOf(caller), printable(phrase));
    },
    escaped({ origin, text, escaped }) {
      if (escaped === lastExit) note(origin, splitFailure(text)[0]).weight = 2;
    },
  });
  // After what ended the run and what never ended, what is rare says more than what is routine.
  failures.groups = [...groups.values()].sort((one, other) =>
    other.weight - one.weight || one.count - other.count || other.last - one.last
  );
  return failures;
}
