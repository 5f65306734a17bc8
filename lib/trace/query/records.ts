import type { Call } from "../index/call.ts";
import { findCalls } from "../index/lineage.ts";
import type { Trace } from "../index/trace.ts";

/** A call that has begun, as replies show it. */
export interface InFlightItem {
  name: string;
  call_id: string;
  started: string;
  cpu: number | null;
  thread: string;
  args: string;
  kwargs: string;
  parent_id: string | null;
  file: string | null;
  line: number | null;
  /** Set if its arguments were read after it began. */
  late?: true;
}

/** A completed call, as replies show it. */
export interface CallRecord extends InFlightItem {
  index: number;
  outcome_kind: "result" | "raised" | "unknown";
  outcome: string;
  duration: number | null;
  params: string[] | null;
}

/** Reads what replies show of calls' entries. */
export async function inFlightItems(trace: Trace, calls: Call[]): Promise<InFlightItem[]> {
  const entries = calls.map((call) => trace.entryOf(call));
  // Only a caller that was found by nesting has to be looked up.
  const nested = calls.filter((_, at) => entries[at].parentId === "");
  const callers = await findCalls(trace, nested.map((call) => call.parent));
  return calls.map((call, at) => {
    const { name, file, line } = trace.definitionOf(call);
    const { id, parentId, started, thread, args, kwargs } = entries[at];
    const caller = callers.get(call.parent);
    return {
      name,
      call_id: id,
      started,
      cpu: call.cpu < 0 ? null : call.cpu,
      thread,
      args,
      kwargs,
      parent_id: parentId || (caller && trace.entryOf(caller).id) || null,
      file,
      line,
      ...(call.late ? { late: true } : {}),
    };
  });
}

/** Reads what replies show of completed calls. */
export async function callRecords(trace: Trace, calls: Call[]): Promise<CallRecord[]> {
  const items = await inFlightItems(trace, calls);
  return calls.map((call, at) => {
    const { started, call_id, name, args, kwargs, ...rest } = items[at];
    return {
      index: call.index,
      started,
      call_id,
      name,
      args,
      kwargs,
      outcome_kind: call.outcome as CallRecord["outcome_kind"],
      outcome: trace.outcomeOf(call),
      duration: Number.isNaN(call.duration) ? null : call.duration,
      ...rest,
      params: trace.definitionOf(call).params,
    };
  });
}
