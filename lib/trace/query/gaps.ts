import { VARIABLES } from "../../format/limits.ts";
import { printable } from "../../system/printable.ts";
import type { TracedFunction } from "../index/definitions.ts";
import { ranAt } from "../index/details.ts";
import type { TracedTest } from "../index/tests.ts";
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

/** The definitions that passed a limit on calls within a span, by their number. */
export function unrecordedByDefinition(trace: Trace, span: Span): Map<number, Unrecorded> {
  const counted = new Map<number, Unrecorded>();
  for (const past of trace.index.pastLimit.values()) {
    if (!isIn(span, past.offset)) continue;
    const count = Math.max(0, past.counted - past.late);
    counted.set(past.definition, add(counted.get(past.definition), count, !past.exact));
  }
  if (!span.tests && [...counted.values()].every((one) => !one.isLowerBound)) return counted;
  // `count` records know no tests, and fall short when a process is killed; `ran` records then help.
  const inTests = new Map<number, Unrecorded>();
  for (const test of counted.size > 0 ? trace.testsIn(span) : []) {
    const calls = callsRunBy(trace, test), isCutShort = test.outcome === "unfinished";
    for (const definition of new Set([...calls.keys(), ...test.recorded.keys()])) {
      const count = Math.max(
        0,
        (calls.get(definition) ?? 0) - (test.recorded.get(definition) ?? 0),
      );
      const isUnknown = (isCutShort || calls.size === 0) && counted.has(definition);
      if (count || isUnknown) {
        inTests.set(definition, add(inTests.get(definition), count, isUnknown));
      }
    }
  }
  if (span.tests) return inTests;
  for (const [definition, one] of counted) {
    if (one.isLowerBound) one.count = Math.max(one.count, inTests.get(definition)?.count ?? 0);
  }
  return counted;
}

function add(sum: Unrecorded | undefined, count: number, isLowerBound: boolean): Unrecorded {
  return { count: (sum?.count ?? 0) + count, isLowerBound: isLowerBound || !!sum?.isLowerBound };
}

/** By a test's list of `ran` records, as long as that was when it was read. */
const callsRun = new WeakMap<number[], { length: number; calls: Map<number, number> }>();

function callsRunBy(trace: Trace, { ran }: TracedTest): Map<number, number> {
  if (callsRun.get(ran)?.length !== ran.length) {
    const calls = new Map<number, number>();
    for (const one of ranAt(trace, ran)) {
      calls.set(one.definition, (calls.get(one.definition) ?? 0) + one.calls);
    }
    callsRun.set(ran, { length: ran.length, calls });
  }
  return callsRun.get(ran)!.calls;
}

/** The functions that passed a limit on calls within a span. */
export function unrecordedCalls(
  trace: Trace,
  span: Span,
  wanted: (definition: number) => boolean = () => true,
): Map<TracedFunction, Unrecorded> {
  const byFunction = new Map<TracedFunction, Unrecorded>();
  for (const [definition, { count, isLowerBound }] of unrecordedByDefinition(trace, span)) {
    const traced = trace.functionOf({ definition });
    if (wanted(definition)) {
      byFunction.set(traced, add(byFunction.get(traced), count, isLowerBound));
    }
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

/** Whether calls of a span went uncounted: recording stopped at the size limit, or records were lost. */
export function isIncomplete(trace: Trace, span: Span): boolean {
  return trace.runsIn(span).some(({ sizeLimit, lost }) => sizeLimit !== undefined || lost);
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
  const gaps = trace.runsIn(span).flatMap(({ lost }) =>
    lost ? [`${printable(clip(lost, 400))} Calls are missing, and counts are lower bounds.`] : []
  );
  const stopped = trace.runsIn(span).find((run) => run.sizeLimit !== undefined);
  const unrecordable = unrecordableFunctions(trace, span);
  const isEmpty = index.completed.length + index.open.size + index.unending.length === 0;
  if (unrecordable.length > 0) {
    const { name, file, reason } = unrecordable[0];
    gaps.push(
      `${
        plural(unrecordable.length, name ? "wrapped function" : "source")
      } could not be recorded, and ` +
        `may have run (${
          printable(clip(`${name || file}: ${reason}`, 200))
        }). trace_coverage lists them.`,
    );
  } else if (isEmpty && !isIncomplete(trace, span)) {
    gaps.push(
      malformed > 0 && index.runs.length === 0
        ? "No line of this file is a call record: no wrapped code ran, or it is not a trace " +
          "(one JSON object a line)."
        : "The trace holds no calls: no wrapped code ran.",
    );
  }
  if (stopped) {
    gaps.push(
      `Recording stopped at the size limit (${VARIABLES.maxBytes}=${stopped.sizeLimit}): ` +
        "later calls are missing, and counts are lower bounds.",
    );
  }
  const limited = unrecordedCalls(trace, span);
  if (limited.size > 0) {
    const { count, isLowerBound } = sumUnrecorded(limited);
    const hasTests = trace.testsIn(span).length > 0;
    const limit = hasTests
      ? "the limit on calls in a test, which is lower for deep calls and late in a long suite"
      : "the per-function limit";
    gaps.push(
      `${plural(limited.size, "function")} passed ${limit}: ` +
        `${isLowerBound ? "at least " : ""}${plural(count, "call")} counted but not recorded ` +
        `(${hasTests ? "run --max-calls 0" : `${VARIABLES.maxCalls}=0`} records all).` +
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
