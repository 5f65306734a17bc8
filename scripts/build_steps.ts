import { join } from "node:path";
import { callProgram } from "../lib/system/programs.ts";

/** The root of the sources. */
export const CHECKOUT: string = join(import.meta.dirname!, "..");

/** Runs a program that must succeed, and gives its standard output. */
export async function step(program: string, args: string[], cwd: string): Promise<string> {
  const { code, stdout, stderr } = await callProgram(program, args, { cwd });
  if (code !== 0) throw new Error(`${program} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}
