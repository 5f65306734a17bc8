import { callProgram, findProgram, searchFolders } from "../../../system/programs.ts";

/** Asks the go command, which may fetch nothing. It says nothing if it is not installed. */
export async function askGo(
  args: string[],
  cwd: string,
  environment: Record<string, string>,
): Promise<{ stdout: string; stderr: string }> {
  const go = findProgram(["go"], searchFolders(environment.PATH));
  const env = { ...environment, GOPROXY: "off" };
  return go ? await callProgram(go, args, { env, cwd }) : { stdout: "", stderr: "" };
}
