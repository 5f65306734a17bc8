import { join } from "node:path";
import { ok } from "../support/call.ts";
import { type Files, withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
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
