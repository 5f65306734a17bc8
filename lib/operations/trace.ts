import * as z from "zod";
import { defineOperation, type Operation } from "./operation.ts";
import { chosenRun, filters, page, paging, stats, tracePath } from "./trace_schemas.ts";
import { renderPage, renderStats } from "./trace_tables.ts";

const readTrace = defineOperation({
  name: "read_trace",
  title: "Read calls from a trace",
  description: "Completed calls that match, with arguments and outcome, in order of completion, " +
    "a page at a time; also the calls in flight (hung, crashed or killed).",
  effect: "reads",
  input: z.object({ path: tracePath, ...filters, ...paging }),
  output: page,
  cli: {
    command: "trace",
    positionals: ["path"],
    letters: { function: "f", contains: "c", tail: "n" },
    example: "debug.info --function total --outcome raised",
    render: renderPage,
  },
  whenCut: "Ask for a smaller limit, and follow next_cursor.",
  async run({ path, run, ...query }, context) {
    const { readTrace } = await import("../trace/read.ts");
    return readTrace(path, { ...query, run: chosenRun(run) }, context);
  },
});

const traceStats = defineOperation({
  name: "trace_stats",
  title: "Count and time calls",
  description: "Call counts, exceptions and durations by function and thread, for the calls " +
    "that match.",
  effect: "reads",
  input: z.object({ path: tracePath, ...filters }),
  output: stats,
  cli: {
    command: "trace-stats",
    positionals: ["path"],
    letters: { function: "f", contains: "c" },
    example: "debug.info --run last",
    render: renderStats,
  },
  whenCut: "Filter by function, file or thread.",
  async run({ path, run, ...query }, context) {
    const { traceStats } = await import("../trace/stats.ts");
    return traceStats(path, { ...query, run: chosenRun(run) }, context);
  },
});

/** The operations that answer questions about a trace. */
export const traceOperations: Operation[] = [readTrace, traceStats];
