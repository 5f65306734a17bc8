import { join } from "node:path";
import { type RunRequest, traceRun } from "../../lib/run/trace_run.ts";
import { ok } from "../support/call.ts";
import { type Files, withFolder } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { succeed } from "../support/shell.ts";

export const DENO = `"${Deno.execPath()}"`;

/** Runs `use` on a wrapped project, with the reply of the wrap. */
export function withWrapped(
  files: Files,
  use: (folder: string, reply: Awaited<ReturnType<typeof ok>>) => unknown,
  options: object = {},
) {
  return withFolder(files, async (folder) => {
    await use(folder, await ok("wrap_file", { path: folder, ...options }));
  });
}

/** The calls in a folder's trace. */
export function callsIn(folder: string) {
  return readCalls(join(folder, "debug.info"));
}

/** The calls that a wrapped program makes under Node. */
export function traceOf(source: string, env: Record<string, string> = {}, options: object = {}) {
  return withFolder({ "main.cjs": source }, async (folder) => {
    await ok("wrap_file", { path: folder, ...options });
    await succeed("node main.cjs", folder, env);
    return callsIn(folder);
  });
}

/** Runs a shell command in a project under `run`. Gives the records and the calls. */
export async function underRun(folder: string, command: string, options: Partial<RunRequest> = {}) {
  const { trace, scratch } = await traceRun({
    dir: folder,
    command: ["sh", "-c", command],
    policy: { unconfined: true },
    ...options,
  });
  try {
    return { records: readRecords(trace), calls: readCalls(trace) };
  } finally {
    Deno.removeSync(join(scratch, "../.."), { recursive: true });
  }
}
