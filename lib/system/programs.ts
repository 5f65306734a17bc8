import { delimiter, join } from "node:path";

/** What a finished program said. */
export interface ProgramOutput {
  code: number;
  stdout: string;
  stderr: string;
}

/** How to call one of the user's development tools. */
export interface ProgramOptions {
  input?: string | Uint8Array;
  cwd?: string;
  /** Added to the tool's own environment. */
  env?: Record<string, string>;
  /** `env` is the whole environment. */
  clearEnv?: boolean;
  signal?: AbortSignal;
}

function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (Deno.build.os === "windows" || (mode! & 0o111) !== 0);
  } catch {
    return false;
  }
}

/** The folders of a search path, which is the tool's own by default. */
export function searchFolders(searchPath: string = Deno.env.get("PATH") ?? ""): string[] {
  return searchPath.split(delimiter).filter(Boolean);
}

/** The path of the first of `names` that is in one of `folders`. */
export function findProgram(
  names: string[],
  folders: string[] = searchFolders(),
): string | undefined {
  const endings = Deno.build.os === "windows" ? [".exe", ".cmd", ".bat", ""] : [""];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((end) => join(folder, name + end))))
    .find(isExecutable);
}

/** Runs a compiler or the like to its end. It is not confined, so never give it a user's command. */
export async function callProgram(
  program: string,
  args: string[],
  { input, ...options }: ProgramOptions = {},
): Promise<ProgramOutput> {
  const child = new Deno.Command(program, {
    ...options,
    args,
    stdin: input === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  if (input !== undefined) {
    // A program may exit without reading all of its input; its status tells why.
    new Blob([input as BlobPart]).stream().pipeTo(child.stdin).catch(() => {});
  }
  const { code, stdout, stderr } = await child.output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}
