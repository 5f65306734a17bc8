// What the queries answer in fields, stated once for their types and for the adapters.
import * as z from "zod";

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
  /** At entry. */
  receiver: z.string().nullable(),
  test: z.string().nullable(),
  /** The line of its caller that made it. */
  call_line: z.number().nullable(),
  /** The last line that a call in flight is known to have reached. */
  line_reached: z.number().optional(),
  /** Equal numbers are one object, within a process. */
  identities: z.record(z.string(), z.number()).optional(),
  watched_at_entry: byName.optional(),
  /** Set if its arguments were read after it began. */
  late: z.literal(true).optional(),
});

/** The fields that tell of calls in flight. */
export const inFlightFields = {
  /** In order of entry, so that each thread's stack reads from the outermost call. */
  in_flight: z.array(inFlightItem),
  in_flight_count: z.number(),
  in_flight_truncated: z.boolean(),
};

const overview = {
  path: z.string(),
  calls_parsed: z.number(),
  malformed: z.number(),
  /** Calls of the matching functions that were past the limit and have no record. */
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
    /** The receiver and arguments that differ at exit, as they are then. */
    changed: byName,
    changed_fields: z.record(z.string(), z.array(z.string())).optional(),
    yielded: z.object({
      count: z.number(),
      first: z.array(z.string()),
      last: z.string().optional(),
    }).nullable(),
    exit_line: z.number().nullable(),
    /** The failure that it returned. */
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

/** A call that has begun. */
export type InFlightItem = z.output<typeof inFlightItem>;
/** Calls that never ended. */
export type InFlight = Pick<Page, keyof typeof inFlightFields>;
/** One page of matching calls. */
export type Page = z.output<typeof page>;
/** A completed call. */
export type CallRecord = Page["records"][number];
/** The matching calls of a trace, summed up. */
export type Stats = z.output<typeof stats>;
/** The calls of one function. `count` is the sum of the four numbers after it. */
export type FunctionStats = Stats["by_function"][number];
/** The calls of one thread. */
export type ThreadStats = Stats["by_thread"][number];
/** The durations of some calls, in seconds. */
export type Durations = NonNullable<Stats["duration_seconds"]>;
/** From the first entry to the last. */
export type Timespan = NonNullable<Stats["timespan"]>;
/** Which functions ran. */
export type Coverage = z.output<typeof coverage>;
/** A function of the source. */
export type SourceFunction = z.output<z.ZodObject<typeof place>>;
