import { Call } from "../../trace/index/call.ts";
import type { Lane, Timeline } from "../../trace/query/timeline.ts";
import { splitException, textOfCall } from "./call_text.ts";

const PART_LENGTH = 1 << 18;
/**
 * A call in flight is drawn this share of its run past the last record. As a begin without an end,
 * the innermost one, which matters most, would have no width, and speedscope would drop it.
 */
const OVERHANG = 0.05;

/** A file in Chrome's trace event format, in parts: one event a call, and one name a lane. */
export function* chromeTrace(
  timeline: Timeline,
  notes: string[],
  minimal: boolean,
): Generator<string> {
  const origin = timeline.origin ? new Date(timeline.origin / 1000).toISOString() : undefined;
  let part = '{"traceEvents":[';
  let separator = "\n";
  for (const event of events(timeline, minimal)) {
    part += separator + JSON.stringify(event);
    separator = ",\n";
    if (part.length < PART_LENGTH) continue;
    yield part;
    part = "";
  }
  yield `${part}\n],"otherData":${JSON.stringify({ origin, note: notes.join(" ") })}}\n`;
}

function* events(timeline: Timeline, minimal: boolean): Generator<object> {
  const { trace, forest, lanes, starts, ends } = timeline;
  const pids = lanes.map(({ thread }) => Number(/^\d{1,9}(?=\.|$)/.exec(thread.name)?.[0] ?? 1));
  for (const lane of lanes) {
    const args = { name: laneName(timeline, lane) };
    yield { name: "thread_name", ph: "M", ts: 0, pid: pids[lane.number], tid: tidOf(lane), args };
  }
  const call = new Call();
  for (let row = 0; row < forest.size; row++) {
    const { outcome } = forest.at(row, call);
    const lane = lanes[timeline.laneOf[row]];
    const run = timeline.runs.get(lane.thread.run)!;
    const overhang = outcome === "in_flight" ? Math.ceil((run.end - run.start) * OVERHANG) : 0;
    yield {
      name: trace.definitionOf(call).name,
      cat: outcome,
      ph: "X",
      ts: starts[row],
      dur: ends[row] - starts[row] + overhang,
      pid: pids[lane.number],
      tid: tidOf(lane),
      args: minimal ? briefDetails(timeline, call) : details(timeline, call, row),
    };
  }
}

/** Perfetto takes a thread id to be unique across processes, and 0 to be the idle task. */
function tidOf(lane: Lane): number {
  return lane.number + 1;
}

function laneName(timeline: Timeline, { thread, rank }: Lane): string {
  return timeline.nameOf(thread) + (rank > 0 ? `, overlapping ${rank}` : "");
}

function details({ trace, forest }: Timeline, call: Call, row: number): object {
  const { id, parentId, named, outcome } = textOfCall(trace, call);
  const { file, line } = trace.definitionOf(call);
  const parent = forest.parents[row];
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
    parent_id: parentId || (parent < 0 ? undefined : trace.entryOf(forest.at(parent)).id),
  };
}

/** speedscope merges calls into one frame only if their details are equal. */
function briefDetails({ trace }: Timeline, call: Call): object | undefined {
  if (call.outcome === "raised") return { exception: splitException(trace.outcomeOf(call))[0] };
  return call.outcome === "in_flight" ? { in_flight: true } : undefined;
}
