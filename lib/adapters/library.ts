// Generated from the operation table by `deno task generate`.
import { callOperation, type Options, type Result } from "./library_call.ts";

/** A call that began and did not end. */
export type StartedCall = {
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
  values: Array<{ name: string | null; value: string }>;
  receiver: string | null;
  test: string | null;
  call_line: number | null;
  line_reached?: number;
  identities?: Record<string, number>;
  watched_at_entry?: Record<string, string>;
  late?: true;
};
/** What to run, and what to record of it. */
export type RunRequest = {
  /** The project's folder. */
  dir: string;
  /** The program and its arguments; no shell. */
  command: string[];
  /** Wrap only these paths (.gitignore patterns). */
  include?: string[];
  /** Do not wrap these paths. */
  exclude?: string[];
  /** Wrap only these functions. */
  functions?: string[];
  /** Calls written per function, then only counted; 1000, or 0 for all. */
  max_calls?: number;
  /** Record each step and local of these functions; * for all. */
  lines?: string[];
  /** NAME:EXPRESSION, recorded at that function's entry and exit. */
  watch?: string[];
  /** Also record these installed dependencies. */
  packages?: string[];
  /** Characters a value may take; 200. */
  value_limit?: number;
  /** Record no state, lines or lambdas. */
  calls_only?: boolean;
  /** Large paths to link instead of copying. */
  link?: string[];
  /** Append the trace to this .info file. */
  trace?: string;
  /** Seconds; 300 over MCP. */
  timeout?: number;
};
/** How a command ended, and what it printed. */
export type CommandOutcome = {
  returncode: number;
  signal?: string;
  stdout: string;
  stderr: string;
  output_cut: boolean;
  debug_info: string;
  timed_out: boolean;
  cancelled?: true;
  confinement: Confinement;
  note?: string;
  in_flight?: StartedCall[];
  in_flight_count?: number;
  in_flight_truncated?: boolean;
};
/** Which calls of a trace to look at. */
export type CallFilters = TraceSelection & {
  /** Part of the name, any case. */
  function?: string;
  /** Exact name. */
  name?: string;
  /** Part of the source path. */
  file?: string;
  /** Text in any of its values, any case. */
  contains?: string;
  /** Exact arguments, as `2, 'a'` */
  args?: string;
  /** function, file and contains are RE2 patterns. */
  regex?: boolean;
  /** How the call ended. */
  outcome?: "result" | "raised" | "unknown";
  /** Seconds. */
  min_duration?: number;
  /** pid.thread. */
  thread?: string;
  /** From 1, or "last"; default all. */
  run?: number | string;
};
/** What was read of a trace. */
export type TraceSummary = {
  path: string;
  calls_parsed: number;
  malformed: number;
  unrecorded: number;
  in_flight: StartedCall[];
  in_flight_count: number;
  in_flight_truncated: boolean;
  note: string;
};
/** How a command was confined. */
export type Confinement = {
  mechanism: string;
  writable: string[];
  unreadable: string[];
  network: string;
  withheld_variables: string[];
  not_enforced: string[];
};
/** What was wrapped, and what was not. */
export type WrapTally = {
  language: string | null;
  functions_wrapped: number;
  already_wrapped: number;
  skipped: Array<{ name: string; line: number; reason: string; path?: string }>;
  note?: string;
};
/** Which symbol to ask about. */
export type SymbolQuery = {
  /** A file that declares or uses the symbol. */
  path: string;
  /** add, Cart::total, or add(int, int) */
  symbol: string;
  compile_commands_dir?: string;
};
/** Which trace to read. */
export type TraceSelection = {
  /** debug.info, its folder, or a project's folder for its latest run. */
  path: string;
  /** A test's name, or part of it. */
  test?: string;
};

/** The arguments of {@link explainFailure}. */
export type ExplainFailureInput = RunRequest & {
  /** A test's name, or part of it. */
  test?: string;
  /** A git revision at which the tests passed. */
  against?: string;
  /** For a flaky test: run up to this many times. */
  repeat?: number;
  /** An HTML page to write, for a person. */
  report?: string;
  /** Most characters. Default: 8000. */
  budget?: number;
};
/** What {@link explainFailure} gives when it succeeds. */
export type ExplainFailureReply = { text: string };
/**
 * Find why tests fail. Start here when a test or program fails. Runs the command at least
 * twice, in a copy of the project, and shows the assertion, the likeliest faulty functions, and
 * their source with values.
 * @example `await explainFailure({ dir: "post", command: ["python3", "-m", "unittest"], trace: "tests.info" })`
 */
export function explainFailure(
  input: ExplainFailureInput,
  options?: Options,
): Promise<Result<ExplainFailureReply>> {
  return callOperation("explain_failure", input, options);
}

/** The arguments of {@link traceFailures}. */
export type TraceFailuresInput = TraceSelection & {
  /** Most suspects. Default: 10. */
  limit?: number;
};
/** What {@link traceFailures} gives when it succeeds. */
export type TraceFailuresReply = {
  tests: { passed: number; failed: number; skipped: number; unfinished: number };
  failed: Array<
    {
      name: string;
      file: string | null;
      line: number | null;
      message: string;
      call_id: string | null;
    }
  >;
  suspects: Array<
    {
      name: string;
      file: string | null;
      line: number | null;
      lines: number[];
      failed: number;
      passed: number;
      call_id: string | null;
      likelihood: number;
    }
  >;
  note?: string;
};
/**
 * List failed tests and suspects. A run's failed tests, and the functions likeliest to be at
 * fault.
 * @example `await traceFailures({ path: "tests.info" })`
 */
export function traceFailures(
  input: TraceFailuresInput,
  options?: Options,
): Promise<Result<TraceFailuresReply>> {
  return callOperation("trace_failures", input, options);
}

/** The arguments of {@link showCall}. */
export type ShowCallInput = TraceSelection & {
  /** Any id that a reply printed. */
  call_id?: string;
  /** A function, instead of call_id. */
  name?: string;
  /** Which of its calls, by start; -1 is the last. */
  nth?: number;
  /** Most characters. Default: 8000. */
  budget?: number;
};
/** What {@link showCall} gives when it succeeds. */
export type ShowCallReply = { text: string };
/**
 * Show a call as its source. One call's source, with branches, locals and callees beside the
 * lines.
 * @example `await showCall({ path: "tests.info", name: "shipping" })`
 */
export function showCall(
  input: ShowCallInput,
  options?: Options,
): Promise<Result<ShowCallReply>> {
  return callOperation("show_call", input, options);
}

/** The arguments of {@link traceRun}. */
export type TraceRunInput = RunRequest & {
  /** Record no values. */
  minimal?: boolean;
  /** The digest's most characters. Default: 8000. */
  budget?: number;
};
/** What {@link traceRun} gives when it succeeds. */
export type TraceRunReply = CommandOutcome & {
  digest: string;
  scratch: string;
  functions_wrapped: number;
  files_rewrapped: number;
  files_written: string[];
  files_written_count: number;
};
/**
 * Trace a command in a project. Instruments a scratch copy of the project, runs the command in
 * it (confined as execute is, over MCP) and returns a digest of the calls. No file of the
 * project changes.
 * @example `await traceRun({ dir: "shop", command: ["node", "checkout.js"], trace: "failing.info" })`
 */
export function traceRun(
  input: TraceRunInput,
  options?: Options,
): Promise<Result<TraceRunReply>> {
  return callOperation("trace_run", input, options);
}

/** The arguments of {@link execute}. */
export type ExecuteInput = {
  /** The project's folder, which holds draft and clean. */
  base: string;
  /** The program and its arguments; no shell. */
  command: string[];
  /** Seconds; 300 over MCP. */
  timeout?: number;
};
/** What {@link execute} gives when it succeeds. */
export type ExecuteReply = CommandOutcome;
/**
 * Run a command in the draft. Runs a command in the draft, recording calls to debug_info. It
 * can write only there and has no outside network. A timeout ends all its processes.
 * @example `await execute({ base: "project", command: ["node", "checkout.js"] })`
 */
export function execute(
  input: ExecuteInput,
  options?: Options,
): Promise<Result<ExecuteReply>> {
  return callOperation("execute", input, options);
}

/** The arguments of {@link wrapCodeSnippet}. */
export type WrapCodeSnippetInput = {
  code: string;
  /** python, javascript, typescript, c, cpp, elixir, go, java, csharp. */
  language: string;
  /** Record names, nesting and durations, no values. */
  minimal?: boolean;
};
/** What {@link wrapCodeSnippet} gives when it succeeds. */
export type WrapCodeSnippetReply = WrapTally & { code: string; encoding?: "latin1" };
/**
 * Instrument a snippet. Returns the code instrumented, writing nothing. To run, it needs the
 * helper file that wrap_file or write_file puts beside code.
 * @example `await wrapCodeSnippet({ code: "def twice(n):\n    return n * 2\n", language: "python" })`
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
export type WrapFileReply = WrapTally & {
  path: string;
  runtime_header: string | null;
  files_wrapped?: number;
  refused?: Array<{ path: string; error: string }>;
  code?: string;
  encoding?: "latin1";
};
/**
 * Instrument a file or folder. Instruments every function in place and adds a helper file.
 * Running the code then appends each call to debug.info. Undo with unwrap.
 * @example `await wrapFile({ path: "shop/checkout.js" })`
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
  functions: string[];
  /** Record names, nesting and durations, no values. */
  minimal?: boolean;
};
/** What {@link wrapFunctions} gives when it succeeds. */
export type WrapFunctionsReply = WrapTally & {
  path: string;
  runtime_header: string | null;
  files_wrapped?: number;
  refused?: Array<{ path: string; error: string }>;
  functions_requested: string[];
  not_found: Array<{ name: string; near_matches: string[] }>;
};
/**
 * Instrument named functions. Like wrap_file for the named functions only, adding to those
 * already wrapped. Best for hot code.
 * @example `await wrapFunctions({ path: "shop/checkout.js", functions: ["total"] })`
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
  restored: string[];
  helpers_removed: string[];
  helpers_kept: Array<{ path: string; used_by: string }>;
  refused: Array<{ path: string; error: string }>;
};
/**
 * Remove instrumentation. Restores the original bytes, keeping edits made since, and removes
 * unused helpers.
 * @example `await unwrap({ path: "shop/checkout.js" })`
 */
export function unwrap(
  input: UnwrapInput,
  options?: Options,
): Promise<Result<UnwrapReply>> {
  return callOperation("unwrap", input, options);
}

/** The arguments of {@link readTrace}. */
export type ReadTraceInput = CallFilters & {
  /** One call. */
  call_id?: string;
  /** The calls it made. */
  parent_id?: string;
  /** Only the nth match by start; -1 is the last. */
  nth?: number;
  /** Keep the last N matches. */
  tail?: number;
  /** next_cursor of the page before. */
  cursor?: string;
  /** Page size, at most 1000. Default: 200. */
  limit?: number;
  /** One line a call, in place of its record. */
  brief?: boolean;
};
/** What {@link readTrace} gives when it succeeds. */
export type ReadTraceReply = TraceSummary & {
  matched: number;
  returned: number;
  next_cursor: string | null;
  records: Array<
    StartedCall & {
      index: number;
      outcome_kind: "result" | "raised" | "unknown";
      outcome: string;
      duration: number | null;
      params: string[] | null;
      changed: Record<string, string>;
      changed_fields?: Record<string, string[]>;
      yielded: { count: number; first: string[]; last?: string } | null;
      exit_line: number | null;
      failure?: string;
      skip?: true;
      result_identity?: number;
      locals?: Record<string, string>;
      watched_at_exit?: Record<string, string>;
    }
  >;
  lines?: string[];
};
/**
 * Read calls from a trace. Completed calls that match, with arguments and outcome, in order of
 * completion, a page at a time; also the calls in flight (hung, crashed or killed).
 * @example `await readTrace({ path: "failing.info", outcome: "raised", limit: 1 })`
 */
export function readTrace(
  input: ReadTraceInput,
  options?: Options,
): Promise<Result<ReadTraceReply>> {
  return callOperation("read_trace", input, options);
}

/** The arguments of {@link traceStats}. */
export type TraceStatsInput = CallFilters;
/** What {@link traceStats} gives when it succeeds. */
export type TraceStatsReply = TraceSummary & {
  total_calls: number;
  count_is_lower_bound: boolean;
  runs: number;
  function_count: number;
  by_function: Array<
    {
      name: string;
      file: string | null;
      line: number | null;
      count: number;
      result: number;
      raised: number;
      unknown: number;
      unrecorded?: number;
      count_is_lower_bound?: true;
      duration_seconds:
        | { min: number; max: number; mean: number; total: number; count: number }
        | null;
    }
  >;
  thread_count: number;
  by_thread: Array<{ thread: string; count: number; functions: number; cpus: number[] }>;
  duration_seconds: { min: number; max: number; mean: number; total: number; count: number } | null;
  timespan: {
    first: string;
    last: string;
    seconds: number;
    timestamps_parsed: number;
    timestamps_unparsed: number;
  } | null;
};
/**
 * Count and time calls. Call counts, exceptions and durations by function and thread, for the
 * calls that match.
 * @example `await traceStats({ path: "failing.info", function: "discount" })`
 */
export function traceStats(
  input: TraceStatsInput,
  options?: Options,
): Promise<Result<TraceStatsReply>> {
  return callOperation("trace_stats", input, options);
}

/** The arguments of {@link traceDigest}. */
export type TraceDigestInput = TraceSelection & {
  /** Most characters. Default: 8000. */
  budget?: number;
  /** From 1, or "all"; default last. */
  run?: number | string;
};
/** What {@link traceDigest} gives when it succeeds. */
export type TraceDigestReply = { text: string };
/**
 * Digest a run. A run of any size within a budget: how it ended, failing tests, calls in
 * flight, where each exception began, exact counts, sample calls, the slowest, the never
 * called.
 * @example `await traceDigest({ path: "failing.info" })`
 */
export function traceDigest(
  input: TraceDigestInput,
  options?: Options,
): Promise<Result<TraceDigestReply>> {
  return callOperation("trace_digest", input, options);
}

/** The arguments of {@link callTree}. */
export type CallTreeInput = TraceSelection & {
  /** Any id that a reply printed. */
  call_id?: string;
  /** A function, instead of call_id. */
  name?: string;
  /** Which of its calls, by start; -1 is the last. */
  nth?: number;
  /** Most levels of callees. */
  depth?: number;
  /** Leave out functions with this in their name. */
  hide?: string[];
  /** Most characters. Default: 8000. */
  budget?: number;
  /** From 1, or "all"; default last. */
  run?: number | string;
};
/** What {@link callTree} gives when it succeeds. */
export type CallTreeReply = { text: string };
/**
 * Show the call tree. Who called what, with values, from the roots or round one call.
 * @example `await callTree({ path: "failing.info" })`
 */
export function callTree(
  input: CallTreeInput,
  options?: Options,
): Promise<Result<CallTreeReply>> {
  return callOperation("call_tree", input, options);
}

/** The arguments of {@link valueOrigin}. */
export type ValueOriginInput = TraceSelection & {
  /** As recorded, or whole words of it. */
  value: string;
  /** Most characters. Default: 8000. */
  budget?: number;
  /** From 1, or "all"; default last. */
  run?: number | string;
};
/** What {@link valueOrigin} gives when it succeeds. */
export type ValueOriginReply = { text: string };
/**
 * Find where a value came from. The call that produced a value without receiving it, then those
 * that carried it.
 * @example `await valueOrigin({ path: "failing.info", value: "TypeError" })`
 */
export function valueOrigin(
  input: ValueOriginInput,
  options?: Options,
): Promise<Result<ValueOriginReply>> {
  return callOperation("value_origin", input, options);
}

/** The arguments of {@link traceDiff}. */
export type TraceDiffInput = {
  /** Trace of A. */
  path: string;
  /** Trace of B; default the same. */
  other?: string;
  /** Run of A. */
  run?: number | string;
  /** Run of B. */
  other_run?: number | string;
  /** A test's name, or part of it. */
  test?: string;
  /** Most characters. Default: 8000. */
  budget?: number;
};
/** What {@link traceDiff} gives when it succeeds. */
export type TraceDiffReply = { text: string };
/**
 * Compare two runs. Compares run A (good) with run B: the earliest calls that began alike and
 * gave another outcome or change, then calls that appeared, vanished or changed in number. By
 * default each file's last run, or the last two of one file.
 * @example `await traceDiff({ path: "failing.info", other: "project/draft/debug.info" })`
 */
export function traceDiff(
  input: TraceDiffInput,
  options?: Options,
): Promise<Result<TraceDiffReply>> {
  return callOperation("trace_diff", input, options);
}

/** The arguments of {@link traceCoverage}. */
export type TraceCoverageInput = TraceSelection & {
  /** Source wrapped in place; default round the trace. */
  root?: string;
  /** Part of the source path. */
  file?: string;
  /** From 1, or "last"; default all. */
  run?: number | string;
};
/** What {@link traceCoverage} gives when it succeeds. */
export type TraceCoverageReply = {
  path: string;
  called_count: number;
  never_called_count: number;
  not_wrapped_count: number;
  called: Array<
    {
      name: string;
      file: string | null;
      line: number | null;
      count: number;
      count_is_lower_bound?: true;
    }
  >;
  never_called: Array<{ name: string; file: string | null; line: number | null }>;
  not_wrapped: Array<{ name: string; file: string | null; line: number | null; reason: string }>;
  note: string;
};
/**
 * List what ran and what never did. Which wrapped functions ran and which never did; those not
 * wrapped are kept apart.
 * @example `await traceCoverage({ path: "failing.info" })`
 */
export function traceCoverage(
  input: TraceCoverageInput,
  options?: Options,
): Promise<Result<TraceCoverageReply>> {
  return callOperation("trace_coverage", input, options);
}

/** The arguments of {@link traceReport}. */
export type TraceReportInput = TraceSelection & {
  /** The page to write. */
  output: string;
  /** Source wrapped in place; default round the trace. */
  root?: string;
  /** From 1, or "last"; default all. */
  run?: number | string;
};
/** What {@link traceReport} gives when it succeeds. */
export type TraceReportReply = {
  path: string;
  calls: number;
  in_flight_count: number;
  malformed: number;
  raised: number;
  folded: number;
  output: string;
  bytes: number;
  note: string;
};
/**
 * Write a trace as a web page. One self-contained HTML page that works offline: failed tests
 * and their suspects, each call's source with values, the call tree, the functions and a
 * timeline.
 * @example `await traceReport({ path: "failing.info", output: "report.html" })`
 */
export function traceReport(
  input: TraceReportInput,
  options?: Options,
): Promise<Result<TraceReportReply>> {
  return callOperation("trace_report", input, options);
}

/** The arguments of {@link traceExport}. */
export type TraceExportInput = TraceSelection & {
  /** Chrome trace events, or OTLP spans. */
  format: "chrome" | "otlp";
  /** The file to write. */
  output?: string;
  /** From 1, or "last"; default all. */
  run?: number | string;
  /** Leave out arguments, results and messages. */
  minimal?: boolean;
  /** service.name of the spans; else OTEL_SERVICE_NAME. */
  service?: string;
  /** URL of an OTLP/HTTP collector to send the spans to. */
  endpoint?: string;
  /** name=value to send with each request. */
  header?: string[];
  /** Most spans in a request or line. Default: 512. */
  batch_size?: number;
  /** Seconds to retry a request. Default: 30. */
  retry_for?: number;
};
/** What {@link traceExport} gives when it succeeds. */
export type TraceExportReply = {
  path: string;
  calls: number;
  in_flight_count: number;
  malformed: number;
  format: "chrome" | "otlp";
  output?: string;
  bytes?: number;
  endpoint?: string;
  sent?: number;
  rejected?: number;
  retries?: number;
  note: string;
};
/**
 * Export a trace to other tools. Chrome trace events for Perfetto and speedscope, or
 * OpenTelemetry spans, written to a file or sent to a collector.
 * @example `await traceExport({ path: "failing.info", format: "chrome", output: "trace.json" })`
 */
export function traceExport(
  input: TraceExportInput,
  options?: Options,
): Promise<Result<TraceExportReply>> {
  return callOperation("trace_export", input, options);
}

/** The arguments of {@link createProject}. */
export type CreateProjectInput = {
  /** The project's folder, which holds draft and clean. */
  base: string;
  /** Start with a wrapped copy of this folder. */
  from?: string;
};
/** What {@link createProject} gives when it succeeds. */
export type CreateProjectReply = {
  base: string;
  draft: string;
  clean: string;
  language?: string | null;
  functions_wrapped?: number;
  already_wrapped?: number;
  skipped?: Array<{ name: string; line: number; reason: string; path?: string }>;
  note?: string;
  refused?: Array<{ path: string; error: string }>;
};
/**
 * Create a draft. Makes base/draft, a git repository to write and run code in, and later
 * base/clean. An existing draft is kept.
 * @example `await createProject({ base: "project" })`
 */
export function createProject(
  input: CreateProjectInput,
  options?: Options,
): Promise<Result<CreateProjectReply>> {
  return callOperation("create_project", input, options);
}

/** The arguments of {@link writeFile}. */
export type WriteFileInput = {
  /** The project's folder, which holds draft and clean. */
  base: string;
  /** Relative to the draft. */
  rel_path: string;
  content: string;
};
/** What {@link writeFile} gives when it succeeds. */
export type WriteFileReply = WrapTally & { rel_path: string; wrapped: boolean; committed: boolean };
/**
 * Write a file in the draft. Saves a whole file and commits it. Source is instrumented first,
 * and refused if it does not parse.
 * @example `await writeFile({ base: "project", rel_path: "checkout.js", content: "console.log(6 * 7);" })`
 */
export function writeFile(
  input: WriteFileInput,
  options?: Options,
): Promise<Result<WriteFileReply>> {
  return callOperation("write_file", input, options);
}

/** The arguments of {@link readFile}. */
export type ReadFileInput = {
  /** The project's folder, which holds draft and clean. */
  base: string;
  /** Relative to the draft. */
  rel_path: string;
  /** Without the instrumentation. */
  unwrapped?: boolean;
  offset?: number;
};
/** What {@link readFile} gives when it succeeds. */
export type ReadFileReply = {
  content: string;
  encoding?: "latin1";
  next_offset?: number;
  note?: string;
};
/**
 * Read a file of the draft. Returns a file's text. A long one comes in parts, each with
 * next_offset.
 * @example `await readFile({ base: "project", rel_path: "checkout.js", unwrapped: true })`
 */
export function readFile(
  input: ReadFileInput,
  options?: Options,
): Promise<Result<ReadFileReply>> {
  return callOperation("read_file", input, options);
}

/** The arguments of {@link listFiles}. */
export type ListFilesInput = {
  /** The project's folder, which holds draft and clean. */
  base: string;
  /** Only paths that start so. */
  under?: string;
};
/** What {@link listFiles} gives when it succeeds. */
export type ListFilesReply = { files: string[] };
/**
 * List the draft's files. Lists the draft's files, without .git, the trace and tool caches.
 * @example `await listFiles({ base: "project" })`
 */
export function listFiles(
  input: ListFilesInput,
  options?: Options,
): Promise<Result<ListFilesReply>> {
  return callOperation("list_files", input, options);
}

/** The arguments of {@link finish}. */
export type FinishInput = {
  /** The project's folder, which holds draft and clean. */
  base: string;
  /** Remove the instrumentation. */
  unwrap?: boolean;
};
/** What {@link finish} gives when it succeeds. */
export type FinishReply = {
  clean: string;
  synced: string[];
  removed: string[];
  skipped: Array<{ path: string; reason: string }>;
  instrumentation_removed: boolean;
  note: string;
};
/**
 * Copy the draft to clean. Copies the draft to base/clean without .git, the trace, caches or
 * built files. The copy stays instrumented unless unwrap is set.
 * @example `await finish({ base: "project", unwrap: true })`
 */
export function finish(
  input: FinishInput,
  options?: Options,
): Promise<Result<FinishReply>> {
  return callOperation("finish", input, options);
}

/** The arguments of {@link lintFile}. */
export type LintFileInput = {
  path: string;
  /** Default: bugprone-*,clang-analyzer-*,performance-*,clang-diagnostic-*. */
  checks?: string;
};
/** What {@link lintFile} gives when it succeeds. */
export type LintFileReply = {
  path: string;
  language: string;
  tool: string;
  checks: string;
  diagnostics: Array<
    {
      file: string;
      line: number;
      column: number;
      severity: "error" | "warning";
      message: string;
      check: string;
    }
  >;
  counts: { error: number; warning: number };
  filtered_instrumentation_noise: number;
  filtered_out_of_file: number;
  note?: string;
};
/**
 * Lint a C or C++ file. Runs clang-tidy on a C or C++ file, leaving out what instrumentation
 * causes.
 * @example `await lintFile({ path: "cart/cart.c", checks: "-*,clang-analyzer-core.DivideZero" })`
 */
export function lintFile(
  input: LintFileInput,
  options?: Options,
): Promise<Result<LintFileReply>> {
  return callOperation("lint_file", input, options);
}

/** The arguments of {@link symbolSearch}. */
export type SymbolSearchInput = {
  query: string;
  root: string;
  compile_commands_dir?: string;
  /** Seconds. Default: 60. */
  index_timeout?: number;
  /** Default: 100. */
  limit?: number;
};
/** What {@link symbolSearch} gives when it succeeds. */
export type SymbolSearchReply = {
  query: string;
  root: string;
  index_complete: boolean;
  note?: string;
  matched: number;
  returned: number;
  symbols: Array<{ name: string; kind: string; container: string; file: string; line: number }>;
};
/**
 * Search C and C++ symbols. Finds C and C++ symbols in a tree by fuzzy name.
 * @example `await symbolSearch({ query: "discounted", root: "cart" })`
 */
export function symbolSearch(
  input: SymbolSearchInput,
  options?: Options,
): Promise<Result<SymbolSearchReply>> {
  return callOperation("symbol_search", input, options);
}

/** The arguments of {@link documentSymbols}. */
export type DocumentSymbolsInput = { path: string };
/** What {@link documentSymbols} gives when it succeeds. */
export type DocumentSymbolsReply = {
  path: string;
  count: number;
  symbols: Array<{ name: string; kind: string; line: number }>;
};
/**
 * List a file's symbols. Lists a file's functions, in any of the languages, by the names that
 * wrap_functions takes; for C and C++, its other symbols too.
 * @example `await documentSymbols({ path: "cart/cart.c" })`
 */
export function documentSymbols(
  input: DocumentSymbolsInput,
  options?: Options,
): Promise<Result<DocumentSymbolsReply>> {
  return callOperation("document_symbols", input, options);
}

/** The arguments of {@link references}. */
export type ReferencesInput = SymbolQuery & {
  /** Seconds. Default: 60. */
  index_timeout?: number;
  /** Default: 200. */
  limit?: number;
};
/** What {@link references} gives when it succeeds. */
export type ReferencesReply = {
  symbol: string;
  index_complete: boolean;
  note?: string;
  matched: number;
  returned: number;
  references: Array<{ file: string; line: number; container: string; text: string }>;
};
/**
 * Find references. Finds every mention of a C or C++ symbol in its project.
 * @example `await references({ path: "cart/cart.c", symbol: "discounted" })`
 */
export function references(
  input: ReferencesInput,
  options?: Options,
): Promise<Result<ReferencesReply>> {
  return callOperation("references", input, options);
}

/** The arguments of {@link callHierarchy}. */
export type CallHierarchyInput = SymbolQuery & {
  /** Default: incoming. */
  direction?: "incoming" | "outgoing";
  /** Seconds. Default: 60. */
  index_timeout?: number;
  /** Default: 1. */
  depth?: number;
};
/** What {@link callHierarchy} gives when it succeeds. */
export type CallHierarchyReply = {
  symbol: string;
  direction: "incoming" | "outgoing";
  index_complete: boolean;
  note?: string;
  calls: Array<
    {
      name: string;
      kind: string;
      file: string;
      line: number;
      depth: number;
      via: string;
      call_lines: number[];
    }
  >;
};
/**
 * Find callers or callees. Finds from the source who calls a C or C++ function, or whom it
 * calls, to a depth.
 * @example `await callHierarchy({ path: "cart/cart.c", symbol: "discounted" })`
 */
export function callHierarchy(
  input: CallHierarchyInput,
  options?: Options,
): Promise<Result<CallHierarchyReply>> {
  return callOperation("call_hierarchy", input, options);
}

/** The arguments of {@link describeSymbol}. */
export type DescribeSymbolInput = SymbolQuery;
/** What {@link describeSymbol} gives when it succeeds. */
export type DescribeSymbolReply = {
  symbol: string;
  definition: { file: string; line: number } | null;
  hover: string;
  index_complete: boolean;
  note?: string;
};
/**
 * Describe a symbol. Gives a C or C++ symbol's definition, type and documentation.
 * @example `await describeSymbol({ path: "cart/cart.c", symbol: "discounted" })`
 */
export function describeSymbol(
  input: DescribeSymbolInput,
  options?: Options,
): Promise<Result<DescribeSymbolReply>> {
  return callOperation("describe_symbol", input, options);
}

/** The arguments of {@link languages}. */
export type LanguagesInput = Record<string, never>;
/** What {@link languages} gives when it succeeds. */
export type LanguagesReply = { languages: string[] };
/**
 * List the languages. Lists the languages that can be instrumented.
 * @example `await languages()`
 */
export function languages(
  input: LanguagesInput = {},
  options?: Options,
): Promise<Result<LanguagesReply>> {
  return callOperation("languages", input, options);
}

/** The arguments of {@link doctor}. */
export type DoctorInput = Record<string, never>;
/** What {@link doctor} gives when it succeeds. */
export type DoctorReply = {
  version: string;
  toolchains: Array<{ name: string; path: string | null; without_it?: string }>;
  confinement: Confinement;
};
/**
 * Check this machine. Says which toolchains are present, what each missing one costs, and how
 * commands would be confined.
 * @example `await doctor()`
 */
export function doctor(
  input: DoctorInput = {},
  options?: Options,
): Promise<Result<DoctorReply>> {
  return callOperation("doctor", input, options);
}
