import { join } from "node:path";
import { ok } from "../support/call.ts";
import { type Files, withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { succeed } from "../support/shell.ts";

export const PYTHONS = [9, 10, 11, 12, 13, 14, 15].map((minor) => `python3.${minor}`);

/** Wraps a folder of files, runs a command there, and gives what it printed and recorded. */
export function traced(
  files: Files,
  command = "python3 main.py",
  env: Record<string, string> = {},
) {
  return withFolder(files, async (folder) => {
    await ok("wrap_file", { path: folder });
    const stdout = await succeed(`${command} 2>&1`, folder, env);
    return { stdout, calls: readCalls(join(folder, "debug.info")) };
  });
}
