import { splitException } from "../export/call_text.ts";
import { Call } from "../../trace/index/call.ts";
import type { Forest } from "../../trace/index/forest.ts";
import { pause } from "../../trace/scan/pause.ts";
import type { Trace } from "../../trace/index/trace.ts";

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
}

/** Finds what went wrong, telling a cause from the callers that only passed it on. */
export async function findFailures(trace: Trace, forest: Forest): Promise<Failures> {
  const [call, caller] = [new Call(), new Call()];
  const failures: Failures = { raised: [], inFlight: [], groups: [] };
  const groups = new Map<string, FailureGroup & { weight: number }>();
  const passesOn = new Uint8Array(forest.size);
  const final = forest.byExit.at(-1);
  const fatal = final === undefined ? "" : trace.outcomeOf(forest.at(final));
  for (let row = forest.size - 1; row >= 0; row--) {
    const { outcome, definition } = forest.at(row, call);
    if (outcome !== "raised" && outcome !== "in_flight") continue;
    const list = outcome === "raised" ? failures.raised : failures.inFlight;
    if (list.push(row) % 1024 === 0) await pause(trace.signal);
    const exception = trace.outcomeOf(call);
    const parent = forest.parents[row];
    if (parent >= 0 && forest.at(parent, caller).outcome === outcome) {
      passesOn[parent] ||= Number(trace.outcomeOf(caller) === exception);
    }
    if (passesOn[row]) continue;
    const key = `${definition} ${outcome} ${splitException(exception)[0]}`;
    const group = groups.get(key) ?? { first: row, last: row, count: 0, weight: 0 };
    group.first = row;
    group.count++;
    if (row === group.last) {
      group.weight = outcome === "in_flight" ? 1 : exception === fatal ? 2 : 0;
    }
    groups.set(key, group);
  }
  failures.raised.reverse();
  failures.inFlight.reverse();
  // After what ended the run and what never ended, what is rare says more than what is routine.
  failures.groups = [...groups.values()].sort((one, other) =>
    other.weight - one.weight || one.count - other.count || other.last - one.last
  );
  return failures;
}
