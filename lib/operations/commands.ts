import * as z from "zod";
import { LIMITS } from "../format/limits.ts";
import type { CommandOutcome, CommandRequest } from "../process/run_command.ts";
import type { CommandReply } from "../process/traced_command.ts";
import type { RunRequest } from "../run/trace_run.ts";
import { printable } from "../system/printable.ts";
import { type Context, defineOperation, type Operation } from "./operation.ts";
import { base, confinement } from "./shared_fields.ts";
import { textBudget } from "./trace_schemas.ts";
import { type InFlight, inFlightFields } from "../trace/query/replies.ts";

const MOST_FILES_NAMED = 20;

const command = z.array(z.string().refine((word) => !word.includes("\0"), "has a NUL character"))
  .min(1)
  .describe("The program and its arguments; no shell.");
const timeout = z.number().positive().optional().describe("Seconds; 300 over MCP.");
const patterns = z.array(z.string().min(1)).optional();

const ending = {
  returncode: z.number(),
  signal: z.string().optional(),
  stdout: z.string(),
  stderr: z.string(),
  output_cut: z.boolean(),
  debug_info: z.string(),
  timed_out: z.boolean(),
  cancelled: z.literal(true).optional(),
  confinement,
  note: z.string().optional(),
  ...z.object(inFlightFields).partial().shape,
};

function controls(
  input: { command: string[]; timeout?: number },
  { policy = {}, defaultTimeout, signal, progress, passStreams, onTrace }: Context,
): Pick<
  CommandRequest,
  "command" | "policy" | "timeout" | "signal" | "progress" | "passStreams" | "onStart"
> {
  const timeout = input.timeout ?? defaultTimeout;
  return {
    command: input.command,
    policy,
    timeout,
    signal,
    progress,
    passStreams,
    onStart: onTrace,
  };
}

/** The reply for a command, with the calls that it left in flight if it did not end well. */
async function endingOf(
  outcome: CommandOutcome,
  trace: string,
  room = Infinity,
): Promise<CommandReply & Partial<InFlight> & { debug_info: string }> {
  const { commandReply } = await import("../process/traced_command.ts");
  const open = outcome.returncode === 0
    ? undefined
    : await (await import("../trace/query/in_flight.ts")).callsInFlight(trace, { run: "last" });
  const forOutput = Math.max(room / 2, room - JSON.stringify(open ?? {}).length);
  return { ...commandReply(outcome, forOutput), debug_info: trace, ...open };
}

const execute = defineOperation({
  name: "execute",
  title: "Run a command in the draft",
  description:
    "Runs a command in the draft, recording calls to debug_info. It can write only there " +
    "and has no outside network. A timeout ends all its processes.",
  effect: "runs",
  input: z.object({ base, command, timeout }),
  output: z.object(ending),
  cli: {
    command: "execute",
    positionals: ["base", "command"],
    example: "shop -- python3 discount.py",
    render: ({ timed_out, in_flight = [], in_flight_count, debug_info, note }) =>
      [
        note ? `ouroboros: ${note}` : [],
        !timed_out ? [] : [
          `ouroboros: timed out with ${in_flight_count} call(s) in flight; see ${debug_info}`,
          ...in_flight.slice(-20).map(({ name, args }) => `  ${name}(${args})`),
        ],
      ].flat().map(printable).join("\n"),
  },
  whenCut: "read_trace lists the calls in flight.",
  async run(input, context) {
    const { executeInDraft } = await import("../draft/execute.ts");
    // A draft's trace is always in one place, and the streams are the command's alone.
    const onTrace = context.passStreams ? undefined : context.onTrace;
    const request = controls(input, { ...context, onTrace });
    const { outcome, trace } = await executeInDraft(input.base, request);
    const { hindrancesOf } = await import("../process/hindrances.ts");
    const note = [outcome.lost ?? [], hindrancesOf(outcome)].flat().join(" ");
    const room = (context.replyBudget ?? Infinity) - note.length;
    return { ...await endingOf(outcome, trace, room), ...(note && { note }) };
  },
});

/** The input of `run`, which `why` shares. */
export const runInput = z.object({
  dir: z.string().min(1).describe("The project's folder."),
  command,
  include: patterns.describe("Wrap only these paths (.gitignore patterns)."),
  exclude: patterns.describe("Do not wrap these paths."),
  functions: patterns.describe("Wrap only these functions."),
  minimal: z.boolean().optional().describe("Record no values."),
  max_calls: z.number().int().min(0).optional()
    .describe("Calls written per function, then only counted; 1000, or 0 for all."),
  lines: patterns.describe("Record each step and local of these functions; * for all."),
  watch: patterns.describe("NAME:EXPRESSION, recorded at that function's entry and exit."),
  packages: patterns.describe("Also record these installed dependencies."),
  value_limit: z.number().int().min(20).max(LIMITS.largestValueCharacters).optional()
    .describe("Characters a value may take; 200."),
  calls_only: z.boolean().optional().describe("Record no state, lines or lambdas."),
  link: patterns.describe("Large paths to link instead of copying."),
  trace: z.string().min(1).optional().describe("Append the trace to this .info file."),
  budget: textBudget.describe("The digest's most characters."),
  timeout,
});

/** What to ask of `traceRun` for that input. */
export function runRequestOf(
  input: Omit<z.output<typeof runInput>, "budget">,
  context: Context,
): RunRequest {
  return {
    ...input,
    ...controls(input, context),
    maxCalls: input.max_calls,
    valueLimit: input.value_limit,
    callsOnly: input.calls_only,
    onWait: context.onNotice ?? context.progress,
  };
}

const traceRun = defineOperation({
  name: "trace_run",
  title: "Trace a command in a project",
  description: "Instruments a scratch copy of the project, runs the command in it " +
    "(confined as execute is, over MCP) and returns a digest of the calls. No file of the project changes.",
  effect: "runs",
  input: runInput,
  output: z.object({
    ...ending,
    digest: z.string(),
    scratch: z.string(),
    functions_wrapped: z.number(),
    files_rewrapped: z.number(),
    files_written: z.array(z.string()),
    files_written_count: z.number(),
  }),
  cli: {
    command: "run",
    positionals: ["command"],
    letters: { functions: "f" },
    flagNames: { packages: "package" },
    defaults: { dir: "." },
    confinedOnRequest: true,
    example: "--include src/ -- pytest -x",
    render({ digest, note, debug_info, scratch, files_written, files_written_count }): string {
      const more = files_written_count - files_written.length;
      const names = [...files_written, more ? `${more} more` : []].flat().join(", ");
      const written = names ? `files written, in ${scratch}: ${names}` : [];
      const lines = [note ?? [], `trace: ${debug_info}`, written].flat().map(printable);
      return ["", digest.trimEnd(), ...lines].join("\n");
    },
  },
  whenCut: "trace_digest and read_trace on debug_info give the rest.",
  async run(input, context) {
    const [{ traceRun }, { digestTrace }, { whyNoCall }, { readingAhead }] = await Promise.all([
      import("../run/trace_run.ts"),
      import("../present/digest/digest.ts"),
      import("../trace/query/no_call.ts"),
      import("../trace/index/open.ts"),
    ]);
    const run = await readingAhead(traceRun, runRequestOf(input, context));
    const digest = await digestTrace(run.trace, { budget: input.budget, lost: run.outcome.lost });
    const cause = await whyNoCall(run.trace, run.ifEmpty);
    const empty = cause ? [`No call was recorded: ${cause}`] : [];
    const note = [...empty, ...run.remarks].join(" ");
    const own = {
      digest,
      scratch: run.scratch,
      functions_wrapped: run.functionsWrapped,
      files_rewrapped: run.filesRewrapped,
      files_written: run.filesWritten.slice(0, MOST_FILES_NAMED),
      files_written_count: run.filesWritten.length,
      ...(note && { note }),
    };
    const room = (context.replyBudget ?? Infinity) - JSON.stringify(own).length;
    return { ...await endingOf(run.outcome, run.trace, room), ...own };
  },
});

/** The operations that run a command, the one to start with first. */
export const commandOperations: Operation[] = [traceRun, execute];
