// What the page is given. Every text in it has been through `printable`.
import type { Outcome } from "../../trace/index/call.ts";

/** The calls that the page holds, a column a field, callers before their callees. */
export interface Calls {
  id: string[];
  /** The nearest caller that the page holds, or -1. */
  parent: number[];
  /** How many folded callers lie between the call and its `parent`. */
  skipped: number[];
  /** How many folded calls have this one as their nearest caller in the page. */
  folded: number[];
  /** A position in `definitions`. */
  definition: number[];
  /** A position in `outcomes`. */
  kind: number[];
  /** 1 if the arguments were read after the call began. */
  late: number[];
  /** Names and values in turn. */
  args: string[][];
  outcome: string[];
  /** `t`, as it was recorded. */
  began: string[];
  seconds: (number | null)[];
  /** A position in `tracks`. */
  track: number[];
  /** Microseconds, as drawn. */
  start: number[];
  length: number[];
}

/** A function where it is written. */
export interface Place {
  name: string;
  /** `file:line`, or empty. */
  place: string;
}

/** A row of the function table. */
export interface FunctionRow extends Place {
  /** The function's number, if it has recorded calls; else -1. */
  number: number;
  /** Null if it was not wrapped. */
  calls: number | null;
  isLowerBound: boolean;
  raised: number;
  inFlight: number;
  total: number | null;
  mean: number | null;
  longest: number | null;
  /** As `never called`. */
  remark: string;
}

/** One line of the timeline: one depth of one lane. */
export interface Track {
  /** A position in `threads`. */
  thread: number;
  /** It begins a further lane of its thread, so the track above does not hold its callers. */
  isApart: boolean;
  /** For each stretch of folded calls in turn: start, end, how many, and how many of them failed. */
  folded: number[];
}

/** A failure that deserves a shortcut: where a kind of exception began, or an innermost open call. */
export interface Failure {
  call: number;
  /** How many more are like it. */
  others: number;
}

/** A command that was run. */
export interface RunSummary {
  command: string;
  status: string;
  failed: boolean;
  stdout: string;
  stderr: string;
}

/** Exact counts, of folded calls too. */
export interface Summary {
  calls: number;
  raised: number;
  inFlight: number;
  malformed: number;
  /** Null if no source is known. */
  neverCalled: number | null;
  folded: number;
}

/** All that the page shows. */
export interface ReportData {
  title: string;
  summary: Summary;
  notes: string[];
  runs: RunSummary[];
  outcomes: readonly Outcome[];
  calls: Calls;
  definitions: (Place & { function: number; minimal: boolean })[];
  failures: Failure[];
  threads: { name: string; folded: number }[];
  tracks: Track[];
  /** Microseconds that the timeline spans. */
  length: number;
  functions: FunctionRow[];
  functionsNote: string;
}
