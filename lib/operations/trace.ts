import * as z from "zod";
import { defineOperation, type Operation } from "./operation.ts";
import {
  allowance,
  callChoice,
  chosenRun,
  filters,
  lastRunChoice,
  latestRun,
  paging,
  runChoice,
  textBudget,
  tracePath,
} from "./trace_schemas.ts";
import { renderCoverage, renderPage, renderStats } from "./trace_tables.ts";
import { coverage, page, stats } from "../trace/query/replies.ts";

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
    defaults: latestRun,
    letters: { function: "f", contains: "c", tail: "n" },
    example: "debug.info --function total --outcome raised",
    render: renderPage,
    raw: (reply, { brief }) => brief ? `${renderPage(reply)}\n` : undefined,
    streaming: {
      flag: "follow",
      description: "Keep printing calls as the program makes them, one a line.",
      async *lines({ path, run, brief, ...query }, format, { signal }) {
        const { followedLines } = await import("../present/follow/lines.ts");
        yield* followedLines(
          brief ? "text" : format,
          path,
          { ...query, run: chosenRun(run) },
          signal,
        );
      },
    },
  },
  whenCut: "Ask for a smaller limit, and follow next_cursor.",
  async run({ path, run, brief, ...query }, context) {
    const { readTrace } = await import("../trace/query/read.ts");
    const toLines = brief ? (await import("../present/call_text.ts")).briefLines : undefined;
    return readTrace(path, { ...query, toLines, run: chosenRun(run) }, context);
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
    defaults: latestRun,
    letters: { function: "f", contains: "c" },
    example: "debug.info --run last",
    render: renderStats,
  },
  whenCut: "Filter by function, file or thread.",
  async run({ path, run, ...query }, context) {
    const { traceStats } = await import("../trace/query/stats.ts");
    return traceStats(path, { ...query, run: chosenRun(run) }, context);
  },
});

const traceDigest = defineOperation({
  name: "trace_digest",
  title: "Digest a run",
  description: "A run of any size within a budget: how it ended, failing tests, calls in flight, " +
    "where each exception began, exact counts, sample calls, the slowest, the never called.",
  effect: "reads",
  input: z.object({ path: tracePath, budget: textBudget, run: lastRunChoice, test: filters.test }),
  output: z.string(),
  cli: {
    command: "digest",
    positionals: ["path"],
    defaults: latestRun,
    example: "debug.info --budget 4000",
  },
  async run({ path, budget, run, test }, context) {
    const { digestTrace } = await import("../present/digest/digest.ts");
    return digestTrace(path, {
      ...allowance(budget, context),
      run: chosenRun(run),
      test,
      survey: async (trace) => (await import("./trace_sources.ts")).sourcesIfCheap(trace),
    });
  },
});

const callTree = defineOperation({
  name: "call_tree",
  title: "Show the call tree",
  description: "Who called what, with values, from the roots or round one call.",
  effect: "reads",
  input: z.object({
    path: tracePath,
    ...callChoice,
    depth: z.number().int().min(0).optional().describe("Most levels of callees"),
    hide: z.array(z.string()).optional().describe("Leave out functions with this in their name"),
    budget: textBudget,
    run: lastRunChoice,
  }),
  output: z.string(),
  cli: {
    command: "tree",
    positionals: ["path"],
    defaults: latestRun,
    example: "debug.info --call-id k3j9x2ab-7",
  },
  async run({ path, budget, run, ...choice }, context) {
    const { callTree } = await import("../present/tree.ts");
    return callTree(path, { ...allowance(budget, context), ...choice, run: chosenRun(run) });
  },
});

const valueOrigin = defineOperation({
  name: "value_origin",
  title: "Find where a value came from",
  description: "The call that produced a value without receiving it, then those that carried it.",
  effect: "reads",
  input: z.object({
    path: tracePath,
    value: z.string().min(1).describe("As recorded, or whole words of it"),
    budget: textBudget,
    run: lastRunChoice,
    test: filters.test,
  }),
  output: z.string(),
  cli: {
    command: "origin",
    positionals: ["path", "value"],
    defaults: latestRun,
    example: "debug.info 4023",
  },
  async run({ path, value, budget, run, test }, context) {
    const { showOrigin } = await import("../present/origin.ts");
    return showOrigin(path, value, { ...allowance(budget, context), run: chosenRun(run), test });
  },
});

const traceDiff = defineOperation({
  name: "trace_diff",
  title: "Compare two runs",
  description: "Compares run A (good) with run B: the earliest calls that began alike and gave " +
    "another outcome or change, then calls that appeared, vanished or changed in number. By default each " +
    "file's last run, or the last two of one file.",
  effect: "reads",
  input: z.object({
    path: tracePath.describe("Trace of A"),
    other: z.string().optional().describe("Trace of B; default the same"),
    run: runChoice.describe("Run of A"),
    other_run: runChoice.describe("Run of B"),
    test: filters.test,
    budget: textBudget,
  }),
  output: z.string(),
  cli: {
    command: "diff",
    positionals: ["path", "other"],
    defaults: latestRun,
    example: "good.info bad.info",
  },
  async run({ path, other, run, other_run: otherRun, test, budget }, context) {
    const { diffTraces } = await import("../present/diff.ts");
    const runs = { run: chosenRun(run), otherRun: chosenRun(otherRun) };
    return diffTraces(path, { ...allowance(budget, context), other, test, ...runs });
  },
});

const traceCoverage = defineOperation({
  name: "trace_coverage",
  title: "List what ran and what never did",
  description: "Which wrapped functions ran and which never did; those not wrapped are kept apart.",
  effect: "reads",
  input: z.object({
    path: tracePath,
    root: z.string().optional().describe("Source wrapped in place; default round the trace"),
    file: filters.file,
    run: filters.run,
    test: filters.test,
  }),
  output: coverage,
  cli: {
    command: "coverage",
    positionals: ["path"],
    defaults: latestRun,
    example: "debug.info --root src",
    render: renderCoverage,
  },
  whenCut: "Filter by file.",
  async run({ path, root, file, run, test }, context) {
    const { traceCoverage } = await import("../trace/query/coverage.ts");
    const { sourcesForCoverage } = await import("./trace_sources.ts");
    return traceCoverage(path, {
      file,
      test,
      run: chosenRun(run),
      sources: (trace, listed) => sourcesForCoverage(trace, listed, root),
    }, context);
  },
});

/** The operations that answer questions about a trace. */
export const traceOperations: Operation[] = [
  readTrace,
  traceStats,
  traceDigest,
  callTree,
  valueOrigin,
  traceDiff,
  traceCoverage,
];
