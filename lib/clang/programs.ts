import { join } from "node:path";
import { refusals } from "../refusal.ts";
import { callProgram, findProgram, searchFolders } from "../system/programs.ts";
import { entriesOf } from "../system/surroundings.ts";

/** An installed LLVM program. */
export interface ClangProgram {
  path: string;
  version: number;
}

type ProgramName = "clangd" | "clang-tidy";

function versionedIn(folder: string, name: ProgramName): ClangProgram[] {
  return entriesOf(folder)
    .filter((entry) => new RegExp(`^${name}-\\d+$`).test(entry.name))
    .map((entry) => ({ path: join(folder, entry.name), version: Number(/\d+$/.exec(entry.name)) }));
}

/** Xcode keeps its tools off PATH. Only macOS has `xcrun`. */
async function inXcode(name: ProgramName): Promise<string | undefined> {
  const xcrun = findProgram(["xcrun"]);
  const found = xcrun && await callProgram(xcrun, ["--find", name]);
  return found && found.code === 0 ? findProgram([found.stdout.trim()], [""]) : undefined;
}

/** The newest of `name` and its versioned spellings, such as `clangd-22`, on PATH or in Xcode. */
export async function findClangProgram(name: ProgramName): Promise<ClangProgram | undefined> {
  const found = searchFolders().flatMap((folder) => versionedIn(folder, name));
  const path = findProgram([name]) ?? await inXcode(name);
  if (path) {
    const { stdout } = await callProgram(path, ["--version"]);
    found.unshift({ path, version: Number(/version (\d+)/.exec(stdout)?.[1] ?? 0) });
  }
  return found.sort((a, b) => b.version - a.version)[0];
}

/** How to get a program. */
export function installAdvice(name: ProgramName): string {
  return `Install it (Debian and Ubuntu: apt install ${name}-22; macOS: brew install llvm) and put it on PATH.`;
}

/** Refuses unless `program` is there and new enough for `purpose`. */
export function requireVersion(
  program: ClangProgram | undefined,
  name: ProgramName,
  oldest: number,
  purpose: string,
): ClangProgram {
  if (program && program.version >= oldest) return program;
  const state = program ? `${program.path} is version ${program.version}` : "none was found";
  throw refusals.programTooOld(purpose, `${name} ${oldest}`, state, installAdvice(name));
}
