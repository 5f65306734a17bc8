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
