import {
  type GetPromptResult,
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { LANGUAGE_NAMES } from "../languages/list.ts";

/** Clients cut this at 2,000 characters. */
export const INSTRUCTIONS: string = `The loop is instrument -> run -> observe
A test fails? Call explain_failure(dir, command) first: it runs the tests and shows the likely faulty lines with their values. Follow up on its trace with trace_failures, show_call (one call, line by line) and value_origin (where a value came from).

For any other command, trace_run(dir, command) returns a digest of its calls. Both do all three steps in a scratch copy and change no file of the project. Languages: ${LANGUAGE_NAMES}. Give absolute paths.

For a run that may pass 60 s, give wait: you get a handle for wait_run and stop_run.

Instrument: wrap_file and wrap_functions CHANGE FILES in place and add a helper; unwrap changes them back. document_symbols lists function names. wrap_code_snippet changes nothing. For new code use a draft: create_project, then write_file (wraps, REPLACES and commits), read_file and list_files; finish WRITES the result to the clean folder.

Run: execute runs a command in the draft, confined to it. Code wrapped in place is run as usual and appends to debug.info (or $OUROBOROS_DEBUG_INFO).

Observe (read-only): start with trace_digest. Then call_tree round one call, read_trace for chosen calls, trace_stats for counts and times, trace_diff against a good run, trace_coverage for what never ran.

C and C++ (read-only, need clangd): lint_file, symbol_search, references, call_hierarchy, describe_symbol.

Reading a result: calls_parsed 0 means no wrapped code ran. in_flight calls never finished: a hang, crash or kill. Explain any malformed lines. Durations include the tracing. A trace says what happened, not what is right.`;

/** The standard task, as a prompt that clients offer to their users. */
export const TRACE_PROMPT: Prompt = {
  name: "trace_and_report",
  title: "Trace a program and report what it did",
  description: "Instrument code, run it on real data, and report what the trace shows.",
  arguments: [
    { name: "path", description: "The project folder or source file.", required: true },
    { name: "command", description: "The command that runs it on real data." },
  ],
};

function invalid(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

/** The text of a prompt for the user's arguments. */
export function promptFor(
  name: string,
  { path, command }: Record<string, string> = {},
): GetPromptResult {
  if (name !== TRACE_PROMPT.name) throw invalid(`There is no prompt named ${name}.`);
  if (!path) throw invalid(`${name} needs the argument path: a project folder or source file.`);
  if ((path + command).length > 20_000) throw invalid("The arguments are over 20,000 characters.");
  const text = `Find out with Ouroboros what the code at ${path} really does.

1. Instrument it and run it on real data, not on a made-up sample. ${
    command ? `The command is: ${command}` : "Find the command in its README, or ask me."
  }
   trace_run does both steps and changes no file. If you wrap in place instead, unwrap at the end.
2. Call trace_stats, and report calls_parsed, malformed and in_flight as they are. If calls_parsed is 0, nothing wrapped ran: find out why before going on. Explain every call in flight and every malformed line.
3. If a call failed, fetch it with read_trace and quote its record whole: name, arguments, outcome, file and line.
4. Put whatever looks odd as a question, not a verdict. The trace says what happened, not what was meant, and code that did not run left no record.`;
  return { messages: [{ role: "user", content: { type: "text", text } }] };
}
