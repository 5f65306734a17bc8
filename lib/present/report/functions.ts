import { printable } from "../../system/printable.ts";
import {
  type CoverageQuery,
  listedSources,
  neverCalled,
  notWrapped,
} from "../../trace/query/coverage.ts";
import { isIncomplete } from "../../trace/query/gaps.ts";
import { tallyCalls } from "../../trace/query/tally.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";
import { showPlace } from "../call_phrases.ts";
import type { FunctionRow, Place } from "./data.ts";
import type { SourceFunction } from "../../trace/query/replies.ts";
import type { Times } from "./times.ts";

/** A function's name and place, as the page shows them. */
export function placeOf({ name, file, line }: SourceFunction): Place {
  return { name: printable(name) || "(unnamed)", place: showPlace({ file, line }) };
}

/**
 * The function table: the called, most often first, then the never called and the not wrapped.
 * Each `slowest` is still a row of the timeline.
 */
export async function gatherFunctions(
  trace: Trace,
  span: Span,
  sources: CoverageQuery["sources"],
  times: Times[],
): Promise<{ rows: FunctionRow[]; neverCalled: number | null; note: string }> {
  const { files, note } = await sources(trace, listedSources(trace, span));
  const tallies = (await tallyCalls(trace, span)).filter(({ calls }) => calls > 0);
  const called = tallies.sort((one, other) => other.calls - one.calls).map((tally) => ({
    ...placeOf(tally.traced),
    number: tally.traced.number,
    calls: tally.calls,
    isLowerBound: tally.isLowerBound,
    raised: tally.raised,
    inFlight: tally.inFlight,
    total: tally.timed ? times[tally.traced.number].total : null,
    own: tally.timed ? times[tally.traced.number].own : null,
    mean: tally.timed ? tally.seconds / tally.timed : null,
    longest: tally.timed ? tally.longest : null,
    slowest: times[tally.traced.number].slowest,
    isPartlyTimed: tally.unrecorded > 0,
    remark: tally.unrecorded ? `${tally.timed.toLocaleString("en")} timed` : "",
  }));
  const never = await neverCalled(trace, span, files);
  const unwrapped = notWrapped(trace, span, files)
    .map((one) => idle(one, null, `not wrapped: ${one.reason}`));
  const doubt = isIncomplete(trace, span) ? " One may have run in the part that is missing." : "";
  return {
    rows: [...called, ...never.map((one) => idle(one, 0, "never called")), ...unwrapped],
    neverCalled: files.some(({ wrapped }) => wrapped.length > 0) ? never.length : null,
    note: printable(note + doubt),
  };
}

function idle(source: SourceFunction, calls: 0 | null, remark: string): FunctionRow {
  return {
    ...placeOf(source),
    number: -1,
    calls,
    isLowerBound: false,
    raised: 0,
    inFlight: 0,
    total: null,
    own: null,
    mean: null,
    longest: null,
    slowest: -1,
    isPartlyTimed: false,
    remark: printable(remark),
  };
}
