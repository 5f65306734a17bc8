import { textOfCall } from "../export/call_text.ts";
import { printable } from "../../system/printable.ts";
import { Call, OUTCOMES } from "../../trace/index/call.ts";
import type { Timeline } from "./timeline.ts";
import type { Calls, ReportData } from "./data.ts";
import type { Failures } from "./failures.ts";
import { placeOf } from "./functions.ts";
import type { Tracks } from "./tracks.ts";

const MOST_SHORTCUTS = 50;

/** Reads the kept calls from the trace, and counts each folded one under its nearest kept caller. */
export function gatherCalls(
  timeline: Timeline,
  kept: Uint8Array,
  tracks: Tracks,
  { groups }: Failures,
): Pick<ReportData, "calls" | "definitions" | "failures"> {
  const { trace, starts, ends } = timeline;
  const calls: Calls = {
    id: [],
    parent: [],
    skipped: [],
    folded: [],
    definition: [],
    kind: [],
    late: [],
    args: [],
    outcome: [],
    began: [],
    seconds: [],
    track: [],
    start: [],
    length: [],
  };
  const definitions: ReportData["definitions"] = [];
  const numbers: number[] = [];
  /** For each row, the page's number for it or for its nearest kept caller, and how far that is. */
  const nearest = new Int32Array(timeline.size);
  const distances = new Int32Array(timeline.size);
  const call = new Call();
  for (let row = 0; row < timeline.size; row++) {
    const caller = timeline.parents[row];
    const parent = caller < 0 ? -1 : nearest[caller];
    const skipped = caller < 0 ? 0 : distances[caller];
    if (!kept[row]) {
      nearest[row] = parent;
      distances[row] = skipped + 1;
      if (parent >= 0) calls.folded[parent]++;
      continue;
    }
    const { id, started, named, outcome } = textOfCall(trace, timeline.at(row, call));
    const definition = trace.definitionOf(call);
    numbers[call.definition] ??= definitions.push({
      ...placeOf(definition),
      function: trace.functionOf(call).number,
      minimal: definition.minimal,
    }) - 1;
    nearest[row] = calls.id.push(printable(id)) - 1;
    calls.parent.push(parent);
    calls.skipped.push(skipped);
    calls.folded.push(0);
    calls.definition.push(numbers[call.definition]);
    calls.kind.push(OUTCOMES.indexOf(call.outcome));
    calls.late.push(Number(call.late));
    calls.args.push(named.flat().map(printable));
    calls.outcome.push(printable(outcome));
    calls.began.push(printable(started));
    calls.seconds.push(Number.isNaN(call.duration) ? null : call.duration);
    calls.track.push(tracks.trackOf(row));
    calls.start.push(tracks.startOf(row));
    calls.length.push(ends[row] - starts[row]);
  }
  const failures = groups.slice(0, MOST_SHORTCUTS).filter(({ last }) => kept[last])
    .map(({ last, count }) => ({ call: nearest[last], others: count - 1 }));
  return { calls, definitions, failures };
}
