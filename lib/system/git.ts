import { refusals } from "../refusal.ts";
import { callProgram, findProgram, type ProgramOptions } from "./programs.ts";

/** A repository's settings may name programs, and ours are no occasion to run them. */
const NO_HOOKS = ["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"];

/** Set for a hook or an alias, these would lead git to another repository than the folder's. */
const AIMING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/;

function environment(
  more?: Record<string, string>,
): { env: Record<string, string>; clearEnv: true } {
  const kept = Object.entries(Deno.env.toObject()).filter(([name]) => !AIMING.test(name));
  return { env: { ...Object.fromEntries(kept), ...more }, clearEnv: true };
}

/** What the user's git prints. It refuses with git's own words. */
export async function git(args: string[], options: ProgramOptions): Promise<string> {
  const program = findProgram(["git"]);
  if (!program) throw refusals.noGit();
  const { code, stdout, stderr } = await callProgram(program, [...NO_HOOKS, ...args], {
    ...options,
    ...environment(options.env),
  });
  if (code !== 0) throw refusals.gitFailed(options.cwd, stderr.trim());
  return stdout.replace(/\n$/, "");
}

/** What the user's git prints, if it is installed and succeeds. */
export function gitIfAble(args: string[], cwd: string): string | undefined {
  const program = findProgram(["git"]);
  const options = { args: [...NO_HOOKS, ...args], cwd, ...environment() };
  const output = program ? new Deno.Command(program, options).outputSync() : undefined;
  return output?.success ? new TextDecoder().decode(output.stdout) : undefined;
}
