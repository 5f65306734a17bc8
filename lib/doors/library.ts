// Generated from the operation table by `deno task generate`.
import { callOperation, type Options, type Result } from "./library_call.ts";

/** The arguments of {@link wrapCodeSnippet}. */
export type WrapCodeSnippetInput = {
  code: string;
  /** python, javascript, typescript, c, cpp, elixir, go, java, csharp */
  language: string;
  /** Record names, nesting and durations, no values. */
  minimal?: boolean;
};

/** What {@link wrapCodeSnippet} gives when it succeeds. */
export type WrapCodeSnippetReply = {
  language: string | null;
  functions_wrapped: number;
  already_wrapped: number;
  skipped: Array<{
    name: string;
    line: number;
    reason: string;
    path?: string;
  }>;
  note?: string;
  code: string;
  encoding?: "latin1";
};

/**
 * Instrument a snippet. Returns the code instrumented, writing nothing. To run, it needs
 * the helper file that wrap_file or write_file puts beside code.
 */
export function wrapCodeSnippet(
  input: WrapCodeSnippetInput,
  options?: Options,
): Promise<Result<WrapCodeSnippetReply>> {
  return callOperation("wrap_code_snippet", input, options);
}

/** The arguments of {@link wrapFile}. */
export type WrapFileInput = {
  /** A source file, or a folder (under its .gitignore). */
  path: string;
  /** Record names, nesting and durations, no values. */
  minimal?: boolean;
  /** Return the code and leave the file as it is. */
  stdout?: boolean;
};

/** What {@link wrapFile} gives when it succeeds. */
export type WrapFileReply = {
  path: string;
  language: string | null;
  functions_wrapped: number;
  already_wrapped: number;
  skipped: Array<{
    name: string;
    line: number;
    reason: string;
    path?: string;
  }>;
  note?: string;
  runtime_header: string | null;
  files_wrapped?: number;
  refused?: Array<{
    path: string;
    error: string;
  }>;
  code?: string;
  encoding?: "latin1";
};

/**
 * Instrument a file or folder. Instruments every function in place and adds a helper
 * file. Running the code then appends each call to debug.info. Undo with unwrap.
 */
export function wrapFile(
  input: WrapFileInput,
  options?: Options,
): Promise<Result<WrapFileReply>> {
  return callOperation("wrap_file", input, options);
}

/** The arguments of {@link wrapFunctions}. */
export type WrapFunctionsInput = {
  /** A source file, or a folder (under its .gitignore). */
  path: string;
  /** Plain or qualified: total, Cart.total. */
  functions: Array<string>;
  /** Record names, nesting and durations, no values. */
  minimal?: boolean;
};

/** What {@link wrapFunctions} gives when it succeeds. */
export type WrapFunctionsReply = {
  path: string;
  language: string | null;
  functions_wrapped: number;
  already_wrapped: number;
  skipped: Array<{
    name: string;
    line: number;
    reason: string;
    path?: string;
  }>;
  note?: string;
  runtime_header: string | null;
  files_wrapped?: number;
  refused?: Array<{
    path: string;
    error: string;
  }>;
  functions_requested: Array<string>;
  not_found: Array<{
    name: string;
    near_matches: Array<string>;
  }>;
};

/**
 * Instrument named functions. Like wrap_file for the named functions only, adding to
 * those already wrapped. Best for hot code.
 */
export function wrapFunctions(
  input: WrapFunctionsInput,
  options?: Options,
): Promise<Result<WrapFunctionsReply>> {
  return callOperation("wrap_functions", input, options);
}

/** The arguments of {@link unwrap}. */
export type UnwrapInput = {
  /** A source file, or a folder (under its .gitignore). */
  path: string;
};

/** What {@link unwrap} gives when it succeeds. */
export type UnwrapReply = {
  path: string;
  restored: Array<string>;
  helpers_removed: Array<string>;
  refused: Array<{
    path: string;
    error: string;
  }>;
};

/**
 * Remove instrumentation. Restores the original bytes, keeping edits made since, and
 * removes unused helpers.
 */
export function unwrap(
  input: UnwrapInput,
  options?: Options,
): Promise<Result<UnwrapReply>> {
  return callOperation("unwrap", input, options);
}

/** The arguments of {@link readTrace}. */
export type ReadTraceInput = {
  /** debug.info, or its folder */
  path: string;
  /** Part of the name, any case */
  function?: string;
  /** Exact name */
  name?: string;
  /** Part of the source path */
  file?: string;
  /** Text in arguments or outcome, any case */
  contains?: string;
  /** Exact arguments, as `2, 'a'` */
  args?: string;
  /** function, file and contains are RE2 patterns */
  regex?: boolean;
  /** How the call ended */
  outcome?: "result" | "raised" | "unknown";
  /** Seconds */
  min_duration?: number;
  /** pid.thread */
  thread?: string;
  /** From 1, or "last"; default all */
  run?: number | string;
  /** One call */
  call_id?: string;
  /** Only the nth match by start; -1 is the last */
  nth?: number;
  /** Keep the last N matches */
  tail?: number;
  /** next_cursor of the page before */
  cursor?: string;
  /** Page size, at most 1000 Default: 200. */
  limit?: number;
};

/** What {@link readTrace} gives when it succeeds. */
export type ReadTraceReply = {
  path: string;
  calls_parsed: number;
  malformed: number;
  unrecorded: number;
  in_flight: Array<{
    name: string;
    file: string | null;
    line: number | null;
    call_id: string;
    started: string;
    cpu: number | null;
    thread: string;
    args: string;
    kwargs: string;
    parent_id: string | null;
    late?: true;
  }>;
  in_flight_count: number;
  in_flight_truncated: boolean;
  note: string;
  matched: number;
  returned: number;
  next_cursor: string | null;
  records: Array<{
    name: string;
    file: string | null;
    line: number | null;
    call_id: string;
    started: string;
    cpu: number | null;
    thread: string;
    args: string;
    kwargs: string;
    parent_id: string | null;
    late?: true;
    index: number;
    outcome_kind: "result" | "raised" | "unknown";
    outcome: string;
    duration: number | null;
    params: Array<string> | null;
  }>;
};

/**
 * Read calls from a trace. Completed calls that match, with arguments and outcome, in
 * order of completion, a page at a time; also the calls in flight (hung, crashed or
 * killed).
 */
export function readTrace(
  input: ReadTraceInput,
  options?: Options,
): Promise<Result<ReadTraceReply>> {
  return callOperation("read_trace", input, options);
}

/** The arguments of {@link traceStats}. */
export type TraceStatsInput = {
  /** debug.info, or its folder */
  path: string;
  /** Part of the name, any case */
  function?: string;
  /** Exact name */
  name?: string;
  /** Part of the source path */
  file?: string;
  /** Text in arguments or outcome, any case */
  contains?: string;
  /** Exact arguments, as `2, 'a'` */
  args?: string;
  /** function, file and contains are RE2 patterns */
  regex?: boolean;
  /** How the call ended */
  outcome?: "result" | "raised" | "unknown";
  /** Seconds */
  min_duration?: number;
  /** pid.thread */
  thread?: string;
  /** From 1, or "last"; default all */
  run?: number | string;
};

/** What {@link traceStats} gives when it succeeds. */
export type TraceStatsReply = {
  path: string;
  calls_parsed: number;
  malformed: number;
  unrecorded: number;
  in_flight: Array<{
    name: string;
    file: string | null;
    line: number | null;
    call_id: string;
    started: string;
    cpu: number | null;
    thread: string;
    args: string;
    kwargs: string;
    parent_id: string | null;
    late?: true;
  }>;
  in_flight_count: number;
  in_flight_truncated: boolean;
  note: string;
  total_calls: number;
  count_is_lower_bound: boolean;
  runs: number;
  function_count: number;
  by_function: Array<{
    name: string;
    file: string | null;
    line: number | null;
    count: number;
    result: number;
    raised: number;
    unknown: number;
    unrecorded?: number;
    count_is_lower_bound?: true;
    duration_seconds: {
      min: number;
      max: number;
      mean: number;
      total: number;
      count: number;
    } | null;
  }>;
  thread_count: number;
  by_thread: Array<{
    thread: string;
    count: number;
    functions: number;
    cpus: Array<number>;
  }>;
  duration_seconds: {
    min: number;
    max: number;
    mean: number;
    total: number;
    count: number;
  } | null;
  timespan: {
    first: string;
    last: string;
    seconds: number;
    timestamps_parsed: number;
    timestamps_unparsed: number;
  } | null;
};

/**
 * Count and time calls. Call counts, exceptions and durations by function and thread, for
 * the calls that match.
 */
export function traceStats(
  input: TraceStatsInput,
  options?: Options,
): Promise<Result<TraceStatsReply>> {
  return callOperation("trace_stats", input, options);
}
