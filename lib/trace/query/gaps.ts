import { printable } from "../../system/printable.ts";
import type { TracedFunction } from "../index/definitions.ts";
import { LONGEST_LINE } from "../scan/file.ts";
import { asText } from "../scan/line.ts";
import { clip, plural } from "../../system/phrases.ts";
import { isIn, type Span, type Trace } from "../index/trace.ts";

/** The calls of a function that were past the limit, and so counted and not written. */
export interface Unrecorded {
  count: number;
  /** A process ended without its final count, so there may have been more. */
  isLowerBound: boolean;
}

/** The functions that passed the limit on calls within a span. */
export function unrecordedCalls(
  trace: Trace,
  span: Span,
  wanted: (definition: number) => boolean = () => true,
): Map<TracedFunction, Unrecorded> {
  const byFunction = new Map<TracedFunction, Unrecorded>();
  for (const past of trace.index.pastLimit.values()) {
    if (!isIn(span, past.offset) || !wanted(past.definition)) continue;
    const sum = byFunction.get(trace.functionOf(past)) ?? { count: 0, isLowerBound: false };
    sum.count += Math.max(0, past.counted - past.late);
    sum.isLowerBound ||= !past.exact;
    byFunction.set(trace.functionOf(past), sum);
  }
  return byFunction;
}

/** All the unrecorded calls together. */
export function sumUnrecorded(byFunction: Map<TracedFunction, Unrecorded>): Unrecorded {
  const all = [...byFunction.values()];
  return {
    count: all.reduce((sum, { count }) => sum + count, 0),
    isLowerBound: all.some(({ isLowerBound }) => isLowerBound),
  };
}

/** Whether recording stopped at the size limit within a span, leaving later calls uncounted. */
export function hitSizeLimit(trace: Trace, span: Span): boolean {
  return trace.runsIn(span).some((run) => run.sizeLimit !== undefined);
}

/** The wrapped functions that a runtime could not record within a span, and why. */
export function unrecordableFunctions(
  trace: Trace,
  span: Span,
): { name: string; file: string; line: number; reason: string }[] {
  const offsets = new Map(trace.runsIn(span).flatMap((run) => [...run.gaps]));
  return [...offsets.values()].map((offset) => {
    const { fn, file, line, why } = trace.lines.at(offset).other;
    return { name: asText(fn), file: asText(file), line: Number(line) || 0, reason: asText(why) };
  });
}

/** What the trace does not hold, a sentence each. Every reader passes these on. */
export function describeGaps(trace: Trace, span: Span): string[] {
  const { index, malformed } = trace;
  const gaps: string[] = [];
  const stopped = trace.runsIn(span).find((run) => run.sizeLimit !== undefined);
  const unrecordable = unrecordableFunctions(trace, span);
  const isEmpty = index.completed.length + index.open.size + index.unending.length === 0;
  if (unrecordable.length > 0) {
    const { name, reason } = unrecordable[0];
    gaps.push(
      `${plural(unrecordable.length, "wrapped function")} could not be recorded, and may have ` +
        `run (${printable(clip(`${name}: ${reason}`, 120))}). trace_coverage lists them.`,
    );
  } else if (isEmpty && !stopped) {
    gaps.push(
      malformed > 0 && index.runs.length === 0
        ? "No line of this file is a call record: no wrapped code ran, or it is not a trace " +
          "(one JSON object a line)."
        : "The trace holds no calls: no wrapped code ran.",
    );
  }
  if (stopped) {
    gaps.push(
      `Recording stopped at the size limit (OUROBOROS_MAX_BYTES=${stopped.sizeLimit}): ` +
        "later calls are missing, and counts are lower bounds.",
    );
  }
  const limited = unrecordedCalls(trace, span);
  if (limited.size > 0) {
    const { count, isLowerBound } = sumUnrecorded(limited);
    gaps.push(
      `${plural(limited.size, "function")} passed the per-function limit: ` +
        `${isLowerBound ? "at least " : ""}${plural(count, "call")} counted but not recorded ` +
        "(OUROBOROS_MAX_CALLS=0 records all)." +
        (isLowerBound
          ? " A process left no final count: those counts are lower bounds, and one of those " +
            "calls may be in flight."
          : ""),
    );
  }
  if (malformed > 0) {
    const where = index.malformed > 0
      ? `the first is line ${index.firstMalformedLine}`
      : "the last line is incomplete";
    const long = index.overlong > 0 ? `; ${index.overlong} over ${LONGEST_LINE >> 20} MiB` : "";
    gaps.push(`${plural(malformed, "malformed line")} skipped (${where}${long}).`);
  }
  if (index.withoutId > 0) {
    gaps.push(
      `${plural(index.withoutId, "call")} recorded without an id, and so without an end: ` +
        "shown as in flight, but may have returned.",
    );
  }
  if (index.withoutEntry > 0) {
    gaps.push(`${plural(index.withoutEntry, "call")} with no entry record: arguments unknown.`);
  }
  return gaps;
}
