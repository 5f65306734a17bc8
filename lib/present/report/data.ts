// What the page is given. Every text in it has been through `printable`.
import type { Outcome } from "../../trace/index/call.ts";
import type { TestOutcome } from "../../trace/index/tests.ts";

/** How a call ended. `failed` returned a failure, and `skip` raised to skip its test. */
export type Kind = Outcome | "failed" | "skip";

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
  /** A position in `kinds`. */
  kind: number[];
  /** Positions in `groups` and `sources`, or -1. */
  group: number[];
  source: number[];
  /** How many calls beneath it failed, folded ones included. */
  failedBeneath: number[];
  /** 1 if the arguments were read after the call began. */
  late: number[];
  /** Names and values in turn. */
  args: string[][];
  /** As `→ 6` or `raised KeyError: 'a'`. */
  ending: string[];
  /** `t`, as it was recorded. */
  began: string[];
  seconds: (number | null)[];
  /** A position in `tracks`. */
  track: number[];
  /** Microseconds, as drawn. */
  start: number[];
  length: number[];
}

/** What only some calls have. */
export interface Extra {
  /** Its name and value. */
  receiver?: [string, string];
  /** What it changed, yielded or watched, a phrase each. */
  effects?: string[];
  /** The same with no value cut, if that is more. */
  wholeEffects?: string[];
  /** As `caught KeyError`. */
  caught?: string;
  listing?: Listing;
}

/** A function's text, without its margin. */
export interface Source {
  from: number;
  lines: string[];
  statements: number[];
}

/** What happened at one line. */
export interface Noted {
  line: number;
  notes?: string;
  /** The notes with no value cut, if that is more. */
  whole?: string;
  callees?: number[];
  isUnrun?: true;
  /** The call left by it, or got no further. */
  isLast?: true;
}

/** A call, or one round of a loop in it. */
export interface Passage {
  lines: Noted[];
  /** The outermost. */
  loops: { line: number; end: number; rounds: (Passage & { label: string })[] }[];
}

/** What goes beside the source of one call. */
export interface Listing extends Passage {
  hasSteps: boolean;
  suspectLines: number[];
  /** Where its test failed. */
  failedLine?: number;
  /** Callees whose line is not known. */
  unplaced: number[];
}

/** A row of the tree that is no call: a test, or a folder of tests or of calls. */
export interface Group {
  name: string;
  /** A position in `groups`, or -1. */
  parent: number;
  /** Absent for a folder. */
  outcome?: TestOutcome;
  place?: string;
}

/** A test that failed, or a program that did. */
export interface Failed extends Place {
  outcome: TestOutcome;
  message: string;
  /** The statement that failed, and the call that ran it. */
  assertion?: { text: string; call: number };
  /** Positions in `groups` and `causes`, or -1. */
  group: number;
  cause: number;
}

/** The suspects of some failed tests. */
export interface Cause {
  heading: string;
  /** `call` shows it best, and `passing` is a like call in a test that passed; either may be -1. */
  suspects: (Place & { grounds: string; likelihood: number; call: number; passing: number })[];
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
  own: number | null;
  mean: number | null;
  longest: number | null;
  /** The call that took `longest`, or -1. */
  slowest: number;
  /** Some of its calls were only counted, so the times leave them out. */
  isPartlyTimed: boolean;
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

/** Where a kind of exception began, or an innermost open call. */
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
  /** As `1 of 3 tests failed.`; empty without tests. */
  verdict: string;
  /** What `why` found by running the tests again. */
  remarks: string[];
  failed: Failed[];
  causes: Cause[];
  groups: Group[];
  kinds: readonly Kind[];
  calls: Calls;
  /** By call. */
  extras: Record<number, Extra>;
  sources: Source[];
  definitions: (Place & { function: number; minimal: boolean })[];
  failures: Failure[];
  threads: { name: string; folded: number }[];
  tracks: Track[];
  /** Microseconds that the timeline spans. */
  length: number;
  functions: FunctionRow[];
  functionsNote: string;
}
