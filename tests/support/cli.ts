import { join } from "node:path";
import { callProgram, type ProgramOptions } from "../../lib/system/programs.ts";
import { cacheFolder } from "../../lib/system/user_folders.ts";

export const CHECKOUT = join(import.meta.dirname!, "../..");

/** Deno's arguments for one of the entry points. */
export function entryPoint(file: string) {
  return ["run", "-A", "--config", join(CHECKOUT, "deno.json"), join(CHECKOUT, file)];
}

/** Keeps Deno's own cache in place for a test that moves HOME or XDG_CACHE_HOME. */
export const DENO_ENV = {
  DENO_DIR: Deno.env.get("DENO_DIR") ?? join(cacheFolder(), "deno"),
  NO_COLOR: "1",
};

/** Runs the command line to its end. */
export function ouroboros(args: string[], options: ProgramOptions = {}) {
  return callProgram(Deno.execPath(), [...entryPoint("cli.ts"), ...args], {
    ...options,
    env: { ...DENO_ENV, ...options.env },
  });
}

/** Starts the command line, for a test that will kill it. */
export function startOuroboros(args: string[], env: Record<string, string> = {}) {
  return new Deno.Command(Deno.execPath(), {
    args: [...entryPoint("cli.ts"), ...args],
    env: { ...DENO_ENV, ...env },
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).spawn();
}

/** Waits until something holds, for a minute at most. */
export async function until(holds: () => unknown, everyMs = 20) {
  for (const end = Date.now() + 60_000; !(await holds());) {
    if (Date.now() > end) throw new Error(`never came true: ${holds}`);
    await new Promise((resume) => setTimeout(resume, everyMs));
  }
}
