import assert from "node:assert/strict";
import { join } from "node:path";
import { callProgram } from "../../lib/system/programs.ts";

/** Runs a bash command in a folder, tracing to that folder's debug.info. */
export function shell(command: string, folder: string, env: Record<string, string> = {}) {
  return callProgram("bash", ["-c", command], {
    cwd: folder,
    env: {
      OUROBOROS_DEBUG_INFO: join(folder, "debug.info"),
      NO_COLOR: "1",
      LC_ALL: "C.UTF-8",
      ...env,
    },
  });
}

/** Like `shell`, for a command that must succeed; gives its standard output. */
export async function succeed(command: string, folder: string, env: Record<string, string> = {}) {
  const { code, stdout, stderr } = await shell(command, folder, env);
  assert.equal(code, 0, `${command}\n${stdout}${stderr}`);
  return stdout;
}
