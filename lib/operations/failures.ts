import * as z from "zod";
import { runInput, runRequestOf } from "./commands.ts";
import { defineOperation, type Operation } from "./operation.ts";
import {
  allowance,
  callChoice,
  filters,
  latestRun,
  textBudget,
  tracePath,
} from "./trace_schemas.ts";

const explainFailure = defineOperation({
  name: "explain_failure",
  title: "Find why tests fail",
  description: "Start here when a test or program fails. Runs the command at least twice, in a " +
    "copy of the project, and shows the assertion, the likeliest faulty functions, and their " +
    "source with values.",
  effect: "runs",
  input: runInput.omit({ minimal: true, budget: true }).extend({
    test: filters.test,
    against: z.string().min(1).optional().describe("A git revision at which the tests passed."),
    repeat: z.number().int().min(2).max(1000).optional()
      .describe("For a flaky test: run up to this many times."),
    report: z.string().min(1).optional().describe("An HTML page to write, for a person."),
    budget: textBudget,
  }),
  output: z.string(),
  cli: {
    command: "why",
    positionals: ["command"],
    letters: { functions: "f" },
    flagNames: { packages: "package" },
    defaults: { dir: "." },
    confinedOnRequest: true,
    example: "-- pytest",
  },
  async run(input, context) {
    const { explainFailure } = await import("../why/why.ts");
    const { budget } = allowance(input.budget, context);
    // The command line ends the text with a newline.
    const answer = await explainFailure(runRequestOf(input, context), {
      ...input,
      budget: budget - 1,
    });
    context.onStatus?.(answer.status);
    return answer.text;
  },
});

const place = { name: z.string(), file: z.string().nullable(), line: z.number().nullable() };
const count = z.number(), callId = z.string().nullable();

const traceFailures = defineOperation({
  name: "trace_failures",
  title: "List failed tests and suspects",
  description: "A run's failed tests, and the functions likeliest to be at fault.",
  effect: "reads",
  input: z.object({
    path: tracePath,
    test: filters.test,
    limit: z.number().int().min(1).default(10).describe("Most suspects"),
  }),
  output: z.object({
    tests: z.object({ passed: count, failed: count, skipped: count, unfinished: count }),
    failed: z.array(z.object({ ...place, message: z.string(), call_id: callId })),
    suspects: z.array(z.object({
      ...place,
      lines: z.array(count),
      failed: count,
      passed: count,
      call_id: callId,
      likelihood: z.number(),
    })),
    note: z.string().optional(),
  }),
  cli: { command: "failures", positionals: ["path"], defaults: latestRun, example: "--limit 20" },
  whenCut: "Name one test, or ask for a smaller limit.",
  async run({ path, ...query }, { signal }) {
    const { traceFailures } = await import("../trace/query/suspects/failures.ts");
    return traceFailures(path, { ...query, signal });
  },
});

const showCall = defineOperation({
  name: "show_call",
  title: "Show a call as its source",
  description: "One call's source, with branches, locals and callees beside the lines.",
  effect: "reads",
  input: z.object({ path: tracePath, ...callChoice, budget: textBudget }),
  output: z.string(),
  cli: { command: "show", positionals: ["path"], defaults: latestRun, example: "--name total" },
  async run({ path, budget, ...choice }, context) {
    const { showCall } = await import("../present/show/show_call.ts");
    return showCall(path, {
      ...choice,
      ...allowance(budget, context),
    });
  },
});

/** The operations that explain failing tests, the one to start with first. */
export const failureOperations: Operation[] = [explainFailure, traceFailures, showCall];
