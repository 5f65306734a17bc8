import { clip, plural } from "../system/phrases.ts";
import type { Entry } from "./entry.ts";

/** Refusals to read a trace, or to answer a question about it. */
export const traces = {
  noTrace: (
    path: string,
    usualName: string,
    variable: string,
  ) => [
    `Trace not found: ${path}.`,
    `Record one with run, or run the wrapped program: it writes ${usualName} where it starts, ` +
    `or at ${variable}.`,
  ],
  unreadableTrace: (
    path: string,
    why: string,
  ) => [`Cannot read the trace ${path}: ${why}.`, "Check the path and its permissions."],
  traceIsNoFile: (
    path: string,
  ) => [`${path} is not a regular file.`, "Save the trace to a file and name that."],
  wideTrace: (
    path: string,
  ) => [`${path} is UTF-16, and a trace is UTF-8.`, "Save it again as UTF-8."],
  compressedTrace: (path: string) => [`${path} is compressed with gzip.`, "Decompress it first."],
  traceRewritten: () => ["The trace was rewritten while it was being read.", "Ask again."],
  noSuchRun: (
    run: number,
    runs: number,
  ) => [
    `There is no run ${run}: the trace holds ${plural(runs, "run")}.`,
    'Give a number from 1, or "last".',
  ],
  noEarlierRun: (
    path: string,
    runs: number,
  ) => [
    `${path} holds ${plural(runs, "run")} and no earlier one to compare with.`,
    "Name a second trace as other, or run the program again with execute or run.",
  ],
  noTests:
    () => ["No test is recorded here.", "Tests are recorded by run and why; leave test out."],
  noSuchName: (offer: string) => [offer, "Give a name that the trace holds."],
  noSuchTestToExplain: (
    asked: string,
    failed: string[],
  ) => [
    `No test's name has ${clip(asked, 200)} in it.`,
    failed.length ? `Name one that failed: ${failed.join(", ")}.` : "Leave test out.",
  ],
  noCallChosen: () => ["No call is chosen.", "Say which call: give call_id, name or test."],
  noSuchCallId: (
    id: string,
  ) => [
    `No call has the id ${JSON.stringify(clip(id, 100))} in this trace.`,
    "Take a call_id from read_trace or trace_digest, or give a function as name.",
  ],
  noSuchCall: (
    what: string,
  ) => [`No call ${what} is recorded.`, "trace_stats tells whether any was only counted."],
  nthTooLarge: (
    nth: number,
    count: number,
    what: string,
  ) => [
    `There is no call ${nth}: the trace records ${plural(count, "call")} ${what}.`,
    "Give a smaller nth, or -1 for the last.",
  ],
  nthIsZero: () => ["nth cannot be 0.", "Give 1 for the first call, -1 for the last."],
  patternTooLong: (
    argument: string,
    most: number,
  ) => [`The regular expression in ${argument} is over ${most} characters.`, "Shorten it."],
  invalidPattern: (
    argument: string,
    why: string,
  ) => [
    `Invalid regular expression in ${argument}: ${why}.`,
    "Use RE2 syntax, which has no backreferences or lookaround, or leave regex off.",
  ],
  invalidCursor: () => [
    "Invalid cursor: it is not from this trace, or the trace has been replaced.",
    "Pass next_cursor unchanged, or start again without one.",
  ],
  pagingWhileFollowing:
    () => ["nth and cursor do not apply to a growing trace.", "Use tail, or a filter."],
} satisfies Record<string, Entry>;
