import { Buffer } from "node:buffer";
import { LANGUAGE_NAMES } from "../languages/list.ts";
import * as z from "zod";
import { CALLS, type Capture, MINIMAL } from "../instrument/capture.ts";
import { defineOperation, type Operation } from "./operation.ts";
import { refusedFiles, textOrBytes, wrapSummary } from "./shared_fields.ts";

const path = z.string().min(1).describe("A source file, or a folder (under its .gitignore).");
const minimal = z.boolean().optional().describe("Record names, nesting and durations, no values.");
const code = { code: z.string(), encoding: z.literal("latin1").optional() };

const pathSummary = {
  path: z.string(),
  ...wrapSummary,
  runtime_header: z.string().nullable(),
  files_wrapped: z.number().optional(),
  refused: refusedFiles.optional(),
};

function captureOf(input: { minimal?: boolean }): Capture {
  return input.minimal ? MINIMAL : CALLS;
}

function codeBytes(reply: { code?: string; encoding?: "latin1" }): Uint8Array | undefined {
  return reply.code === undefined ? undefined : Buffer.from(reply.code, reply.encoding);
}

const wrapCodeSnippet = defineOperation({
  name: "wrap_code_snippet",
  title: "Instrument a snippet",
  description: "Returns the code instrumented, writing nothing. To run, it needs the helper file " +
    "that wrap_file or write_file puts beside code.",
  effect: "reads",
  input: z.object({
    code: textOrBytes,
    language: z.string().describe(LANGUAGE_NAMES),
    minimal,
  }),
  output: z.object({ ...wrapSummary, ...code }),
  cli: {
    command: "wrap-snippet",
    stdin: "code",
    letters: { language: "l" },
    example: "-l python < discount.py",
    raw: codeBytes,
  },
  whenCut: "Save the code to a file and use wrap_file.",
  async run(input) {
    const { wrapSnippet } = await import("../workspace/wrap_requests.ts");
    return await wrapSnippet(input.code, input.language, captureOf(input));
  },
});

const wrapFile = defineOperation({
  name: "wrap_file",
  title: "Instrument a file or folder",
  description:
    "Instruments every function in place and adds a helper file. Running the code then " +
    "appends each call to debug.info. Undo with unwrap.",
  effect: "overwrites",
  input: z.object({
    path,
    minimal,
    stdout: z.boolean().optional().describe("Return the code and leave the file as it is."),
  }),
  output: z.object({ ...pathSummary, ...z.object(code).partial().shape }),
  cli: { command: "wrap-file", positionals: ["path"], example: "src/", raw: codeBytes },
  whenCut: "Name a smaller folder or a single file; wrapping again changes nothing.",
  async run(input, context) {
    const { previewFile, wrapPath } = await import("../workspace/wrap_requests.ts");
    if (input.stdout) return await previewFile(input.path, captureOf(input));
    const { not_found: _, ...reply } = await wrapPath(
      input.path,
      captureOf(input),
      undefined,
      context,
    );
    return reply;
  },
});

const wrapFunctions = defineOperation({
  name: "wrap_functions",
  title: "Instrument named functions",
  description: "Like wrap_file for the named functions only, adding to those already wrapped. " +
    "Best for hot code.",
  effect: "overwrites",
  input: z.object({
    path,
    functions: z.array(z.string().min(1)).min(1).describe("Plain or qualified: total, Cart.total."),
    minimal,
  }),
  output: z.object({
    ...pathSummary,
    functions_requested: z.array(z.string()),
    not_found: z.array(z.object({ name: z.string(), near_matches: z.array(z.string()) })),
  }),
  cli: {
    command: "wrap-functions",
    positionals: ["path", "functions"],
    example: "cart.py Cart.total discount",
  },
  async run(input, context) {
    const { wrapPath } = await import("../workspace/wrap_requests.ts");
    const reply = await wrapPath(input.path, captureOf(input), input.functions, context);
    return { ...reply, functions_requested: input.functions };
  },
});

const unwrap = defineOperation({
  name: "unwrap",
  title: "Remove instrumentation",
  description: "Restores the original bytes, keeping edits made since, and removes unused helpers.",
  effect: "overwrites",
  input: z.object({ path }),
  output: z.object({
    path: z.string(),
    restored: z.array(z.string()),
    helpers_removed: z.array(z.string()),
    helpers_kept: z.array(z.object({ path: z.string(), used_by: z.string() })),
    refused: refusedFiles,
  }),
  cli: { command: "unwrap", positionals: ["path"], example: "src/" },
  async run(input) {
    const { unwrapInPlace } = await import("../workspace/in_place.ts");
    const { findTarget } = await import("../workspace/source_files.ts");
    const target = findTarget(input.path);
    return { path: target.path, ...await unwrapInPlace(target) };
  },
});

/** The operations that instrument source and take it back. */
export const wrapOperations: Operation[] = [wrapCodeSnippet, wrapFile, wrapFunctions, unwrap];
