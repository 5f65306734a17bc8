import { argumentsOf } from "../index/arguments.ts";
import type { Call } from "../index/call.ts";
import { lineReached, stateOf } from "../index/details.ts";
import { findCalls } from "../index/lineage.ts";
import type { Trace } from "../index/trace.ts";
import type { CallRecord, InFlightItem } from "./replies.ts";

/** Reads what replies show of calls' entries. */
export async function inFlightItems(trace: Trace, calls: Call[]): Promise<InFlightItem[]> {
  const entries = calls.map((call) => trace.entryOf(call));
  // Only a caller that was found by nesting has to be looked up.
  const nested = calls.filter((_, at) => entries[at].parentId === "");
  const callers = await findCalls(trace, nested.map((call) => call.parent));
  return calls.map((call, at) => {
    const state = stateOf(trace, call);
    const { name, file, line, params } = trace.definitionOf(call);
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
      values: argumentsOf(entries[at], params),
      receiver: state.receiver ?? null,
      test: trace.testOf(call)?.name ?? null,
      call_line: state.callLine ?? null,
      ...present({
        line_reached: call.exit < 0 ? lineReached(trace, call) : undefined,
        identities: objectOf([...state.identities]),
        watched_at_entry: objectOf(state.watchedAtEntry),
        late: call.late || undefined,
      }),
    };
  });
}

/** Reads what replies show of completed calls. */
export async function callRecords(trace: Trace, calls: Call[]): Promise<CallRecord[]> {
  const items = await inFlightItems(trace, calls);
  return calls.map((call, at) => {
    const { started, call_id, name, args, kwargs, ...rest } = items[at];
    const state = stateOf(trace, call);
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
      changed: Object.fromEntries(state.changed),
      yielded: state.yielded ?? null,
      exit_line: state.exitLine ?? null,
      ...present({
        changed_fields: objectOf(state.changedFields.map(([path, ...both]) => [path, both])),
        failure: state.failure,
        skip: state.isSkip || undefined,
        result_identity: state.resultIdentity,
        locals: objectOf(state.locals),
        watched_at_exit: objectOf(state.watchedAtExit),
      }),
    };
  });
}

function objectOf<Value>(entries: [string, Value][]): Record<string, Value> | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function present<Fields extends object>(fields: Fields): Partial<Fields> {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries) as Partial<Fields>;
}
