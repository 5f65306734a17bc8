import type { Entry } from "./entry.ts";

/** Refusals of the tools that rest on clangd and clang-tidy. */
export const clang = {
  notCFamily: (
    path: string,
  ) => [`${path} is not C or C++, which is all that this tool reads.`, "Name a C or C++ file."],
  folderToLint: (path: string) => [`${path} is a folder.`, "Name one C or C++ file."],
  noCFamilyFile: (
    root: string,
  ) => [`${root} holds no C or C++ file.`, "Name the project's folder."],
  noCompileCommands: (
    path: string,
  ) => [
    `${path} does not exist.`,
    "Make it with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or bear.",
  ],
  staleCompileCommands: (
    path: string,
  ) => [`${path} lists no file that exists.`, "Generate it again."],
  programTooOld: (
    purpose: string,
    wanted: string,
    state: string,
    advice: string,
  ) => [`${purpose} needs ${wanted} or later, and ${state}.`, advice],
  clangdSilent: (
    seconds: number,
  ) => [`clangd gave no answer in ${seconds} s, and was stopped.`, "Try a smaller root."],
  clangdFailed: (why: string) => [`clangd failed twice: ${why}`, "Try a newer clangd."],
  clangTidyFailed: (why: string) => [`clang-tidy failed: ${why}`, "Check the list of checks."],
  notAFunction: (
    symbol: string,
  ) => [`"${symbol}" is not a function.`, "Use references for other symbols."],
  ambiguousSymbol: (
    symbol: string,
    candidates: string[],
  ) => [
    `"${symbol}" is ambiguous: ${candidates.join("; ")}.`,
    "Give one of these names in full (a global one as ::name), or its file as path.",
  ],
  noSuchSymbol: (
    symbol: string,
    place: string,
    near: string[],
  ) => [
    `No symbol "${symbol}" was found in ${place} or its project.`,
    near.length ? `Did you mean ${near.join(", ")}?` : "Look for it with symbol_search.",
  ],
} satisfies Record<string, Entry>;
