import * as z from "zod";
import type { RunChoice } from "../trace/index/trace.ts";
import type { Context } from "./operation.ts";

/** The path of a trace. */
export const tracePath: z.ZodString = z.string()
  .describe("debug.info, its folder, or a project's folder for its latest run");

/** A reader's `cli.defaults`: with `path` left out, it takes this project's latest run. */
export const latestRun = { path: "" };

/** Chooses a run. A string of digits is taken too, as the command line gives one. */
export const runChoice: z.ZodOptional<z.ZodType<number | string>> = z.union([
  z.number(),
  z.string().refine((run) => /^(last|all|\d+)$/.test(run), 'expected a number, "last" or "all"'),
]).optional();

/** Chooses a run where the default is the last. */
export const lastRunChoice: typeof runChoice = runChoice.describe('From 1, or "all"; default last');

/** The run that an input names. */
export function chosenRun(run: number | string | undefined): RunChoice | undefined {
  return run === undefined || run === "last" || run === "all" ? run : Math.trunc(Number(run));
}

const whole = z.number().int();

/** The arguments that select calls. */
export const filters = {
  function: z.string().optional().describe("Part of the name, any case"),
  name: z.string().optional().describe("Exact name"),
  file: z.string().optional().describe("Part of the source path"),
  contains: z.string().optional().describe("Text in any of its values, any case"),
  args: z.string().optional().describe("Exact arguments, as `2, 'a'`"),
  regex: z.boolean().optional().describe("function, file and contains are RE2 patterns"),
  outcome: z.enum(["result", "raised", "unknown"]).optional().describe("How the call ended"),
  min_duration: z.number().optional().describe("Seconds"),
  thread: z.string().optional().describe("pid.thread"),
  test: z.string().optional().describe("A test's name, or part of it"),
  run: runChoice.describe('From 1, or "last"; default all'),
};

/** The arguments that select a page of calls. */
export const paging = {
  call_id: z.string().optional().describe("One call"),
  parent_id: z.string().optional().describe("The calls it made"),
  nth: whole.optional().describe("Only the nth match by start; -1 is the last"),
  tail: whole.min(0).optional().describe("Keep the last N matches"),
  cursor: z.string().optional().describe("next_cursor of the page before"),
  limit: whole.default(200).describe("Page size, at most 1000"),
  brief: z.boolean().optional().describe("One line a call, in place of its record"),
};

/** The arguments that name one call, for `findCall`. */
export const callChoice = {
  call_id: z.string().optional().describe("Any id that a reply printed"),
  name: z.string().optional().describe("A function, instead of call_id"),
  nth: whole.optional().describe("Which of its calls, by start; -1 is the last"),
  test: filters.test,
};

/** The size of a text reply. */
export const textBudget: z.ZodDefault<z.ZodNumber> = whole.min(1).default(8000)
  .describe("Most characters");

/** A larger budget is taken as this, since the work grows with it. */
const LONGEST_TEXT = 1_000_000;

/** The budget that a text reply really has, and what may end the work. */
export function allowance(
  budget: number,
  context: Context,
): { budget: number; signal?: AbortSignal } {
  return { budget: Math.min(budget, context.replyBudget ?? LONGEST_TEXT), signal: context.signal };
}

const place = { name: z.string(), file: z.string().nullable(), line: z.number().nullable() };

const byName = z.record(z.string(), z.string());

const inFlightItem = z.object({
  ...place,
  call_id: z.string(),
  started: z.string(),
  cpu: z.number().nullable(),
  thread: z.string(),
  args: z.string(),
  kwargs: z.string(),
  parent_id: z.string().nullable(),
  values: z.array(z.object({ name: z.string().nullable(), value: z.string() })),
  receiver: z.string().nullable(),
  test: z.string().nullable(),
  call_line: z.number().nullable(),
  line_reached: z.number().optional(),
  identities: z.record(z.string(), z.number()).optional(),
  watched_at_entry: byName.optional(),
  late: z.literal(true).optional(),
});

/** The fields that tell of calls in flight. */
export const inFlightFields = {
  in_flight: z.array(inFlightItem),
  in_flight_count: z.number(),
  in_flight_truncated: z.boolean(),
};

const overview = {
  path: z.string(),
  calls_parsed: z.number(),
  malformed: z.number(),
  unrecorded: z.number(),
  ...inFlightFields,
  note: z.string(),
};

/** The reply of `read_trace`. */
export const page = z.object({
  ...overview,
  matched: z.number(),
  returned: z.number(),
  next_cursor: z.string().nullable(),
  records: z.array(inFlightItem.extend({
    index: z.number(),
    outcome_kind: z.enum(["result", "raised", "unknown"]),
    outcome: z.string(),
    duration: z.number().nullable(),
    params: z.array(z.string()).nullable(),
    changed: byName,
    changed_fields: z.record(z.string(), z.array(z.string())).optional(),
    yielded: z.object({
      count: z.number(),
      first: z.array(z.string()),
      last: z.string().optional(),
    }).nullable(),
    exit_line: z.number().nullable(),
    failure: z.string().optional(),
    skip: z.literal(true).optional(),
    result_identity: z.number().optional(),
    locals: byName.optional(),
    watched_at_exit: byName.optional(),
  })),
  lines: z.array(z.string()).optional(),
});

const durations = z.object({
  min: z.number(),
  max: z.number(),
  mean: z.number(),
  total: z.number(),
  count: z.number(),
}).nullable();

/** The reply of `trace_stats`. */
export const stats = z.object({
  ...overview,
  total_calls: z.number(),
  count_is_lower_bound: z.boolean(),
  runs: z.number(),
  function_count: z.number(),
  by_function: z.array(z.object({
    ...place,
    count: z.number(),
    result: z.number(),
    raised: z.number(),
    unknown: z.number(),
    unrecorded: z.number().optional(),
    count_is_lower_bound: z.literal(true).optional(),
    duration_seconds: durations,
  })),
  thread_count: z.number(),
  by_thread: z.array(z.object({
    thread: z.string(),
    count: z.number(),
    functions: z.number(),
    cpus: z.array(z.number()),
  })),
  duration_seconds: durations,
  timespan: z.object({
    first: z.string(),
    last: z.string(),
    seconds: z.number(),
    timestamps_parsed: z.number(),
    timestamps_unparsed: z.number(),
  }).nullable(),
});

/** The reply of `trace_coverage`. */
export const coverage = z.object({
  path: z.string(),
  called_count: z.number(),
  never_called_count: z.number(),
  not_wrapped_count: z.number(),
  called: z.array(
    z.object({ ...place, count: z.number(), count_is_lower_bound: z.literal(true).optional() }),
  ),
  never_called: z.array(z.object(place)),
  not_wrapped: z.array(z.object({ ...place, reason: z.string() })),
  note: z.string(),
});
