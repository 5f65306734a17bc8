import type { Call } from "../../trace/index/call.ts";
import { splitFailure } from "../../trace/index/failures.ts";
import type { Trace } from "../../trace/index/trace.ts";
import type { Lane, Layout, Placed } from "../../trace/query/layout.ts";
import { textOfCall } from "./call_text.ts";

const PART_LENGTH = 1 << 16;
/**
 * A call in flight is drawn this share of its run past the last record. As a begin without an end,
 * the innermost one, which matters most, would have no width, and speedscope would drop it.
 */
const OVERHANG = 0.05;

/** A file in Chrome's trace event format, in parts: one event a call, and one name a lane. */
export async function* chromeTrace(
  layout: Layout,
  notes: string[],
  minimal: boolean,
): AsyncGenerator<string> {
  const origin = layout.origin ? new Date(layout.origin / 1000).toISOString() : undefined;
  const pids = layout.lanes.map(({ thread }) =>
    Number(/^\d{1,9}(?=\.|$)/.exec(thread.name)?.[0] ?? 1)
  );
  let part = '{"traceEvents":[';
  let separator = "\n";
  const fills = (event: object): boolean => {
    part += separator + JSON.stringify(event);
    separator = ",\n";
    return part.length >= PART_LENGTH;
  };
  const take = (): string => {
    const full = part;
    part = "";
    return full;
  };
  for (const lane of layout.lanes) {
    const place = { pid: pids[lane.number], tid: tidOf(lane) };
    const args = { name: laneName(layout, lane) };
    if (fills({ name: "thread_name", ph: "M", ts: 0, ...place, args })) yield take();
  }
  for await (const placed of layout.replay()) {
    for (const one of placed) {
      if (fills(eventOf(layout, one, pids[one.lane.number], minimal))) yield take();
    }
  }
  yield `${part}\n],"otherData":${JSON.stringify({ origin, note: notes.join(" ") })}}\n`;
}

function eventOf({ trace, runs }: Layout, placed: Placed, pid: number, minimal: boolean): object {
  const { call, lane, start, end } = placed, run = runs.get(lane.thread.run)!;
  const overhang = call.exit < 0 ? Math.ceil((run.end - run.start) * OVERHANG) : 0;
  return {
    name: trace.definitionOf(call).name,
    cat: call.outcome,
    ph: "X",
    ts: start,
    dur: end - start + overhang,
    pid,
    tid: tidOf(lane),
    args: minimal ? briefDetails(trace, call) : details(trace, placed),
  };
}

/** Perfetto takes a thread id to be unique across processes, and 0 to be the idle task. */
function tidOf(lane: Lane): number {
  return lane.number + 1;
}

function laneName(layout: Layout, { thread, rank }: Lane): string {
  return layout.nameOf(thread) + (rank > 0 ? `, overlapping ${rank}` : "");
}

function details(trace: Trace, { call, parent }: Placed): object {
  const { id, parentId, named, outcome } = textOfCall(trace, call);
  const { file, line } = trace.definitionOf(call);
  return {
    arguments: named.length > 0 ? Object.fromEntries(named) : undefined,
    result: call.outcome === "result" ? outcome : undefined,
    exception: call.outcome === "raised" ? outcome : undefined,
    in_flight: call.outcome === "in_flight" || undefined,
    late: call.late || undefined,
    seconds: Number.isNaN(call.duration) ? undefined : call.duration,
    file: file ?? undefined,
    line: line ?? undefined,
    call_id: id,
    parent_id: parentId || parent && trace.entryOf(parent.call).id,
  };
}

/** speedscope merges calls into one frame only if their details are equal. */
function briefDetails(trace: Trace, call: Call): object | undefined {
  if (call.outcome === "raised") return { exception: splitFailure(trace.outcomeOf(call))[0] };
  return call.outcome === "in_flight" ? { in_flight: true } : undefined;
}
