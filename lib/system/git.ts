import { Refusal } from "../refusal.ts";
import { callProgram, findProgram, type ProgramOptions } from "./programs.ts";

/** A repository's settings may name programs, and ours are no occasion to run them. */
export const GIT_QUIETLY: string[] = ["core.fsmonitor=false", "core.hooksPath=/dev/null"]
  .flatMap((setting) => ["-c", setting]);

/** What the user's git prints. It refuses with git's own words. */
export async function git(args: string[], options: ProgramOptions): Promise<string> {
  const program = findProgram(["git"]);
  if (!program) throw new Refusal("This takes git, which is not on PATH. Install it.");
  const { code, stdout, stderr } = await callProgram(program, [...GIT_QUIETLY, ...args], options);
  if (code !== 0) throw new Refusal(`git failed in ${options.cwd}: ${stderr.trim()}`);
  return stdout.replace(/\n$/, "");
}
