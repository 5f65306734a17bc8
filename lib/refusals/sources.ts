import type { Entry } from "./entry.ts";

/** Refusals to wrap or unwrap. Those that begin in lower case follow a file's name. */
export const sources = {
  inFile: (
    name: string,
    { cause, remedy }: { cause: string; remedy: string },
  ) => [`${name}: ${cause}`, remedy],
  nothingWritten: (
    name: string,
    { cause, remedy }: { cause: string; remedy: string },
  ) => [`${name}: ${cause}`, `${remedy} Nothing was written.`],
  noSuchPath: (path: string) => [`${path} does not exist.`, "Give a source file or a folder."],
  helperNamed: (path: string) => [`${path} is a helper of Ouroboros.`, "Name your own code."],
  unsupportedFile: (
    path: string,
    extensions: string[],
  ) => [
    `${path} is not a source file of a supported language.`,
    `Name one of ${extensions.join(" ")}.`,
  ],
  unsupportedLanguage: (
    name: string,
    names: string,
  ) => [`"${name}" is not a supported language.`, `Use ${names}.`],
  folderForFile: (path: string) => [`${path} is a folder.`, "Name one source file."],
  folderToPrint: (
    path: string,
  ) => [`${path} is a folder, and stdout shows one file.`, "Name a file."],
  grammarNotFetched: (
    npmPackage: string,
    why: string,
  ) => [
    `${npmPackage} is fetched from npm on first use, and that failed: ${why}`,
    "Try again online, or install the tarball or the binary, which hold every grammar.",
  ],
  unreadableSource: () => ["it is not readable.", "Check its permissions."],
  wideSource: () => ["it is UTF-16 or UTF-32 text.", "Save it as UTF-8."],
  binarySource: () => ["it is a binary file, or UTF-16 text.", "Save text as UTF-8."],
  sourceTooLarge: (
    size: number,
  ) => [`it has ${size} bytes, over the limit of 10 MiB (32 once wrapped).`, "Split it."],
  wrappedTooLarge:
    () => ["it would pass 32 MiB when wrapped.", "Split it, or name some functions."],
  sourceChanged: () => ["it changed while Ouroboros was working on it.", "Try again."],
  helperPlaceTaken: (
    path: string,
  ) => [`its helper belongs at ${path}, where another file is.`, "Move that file."],
  syntaxError: (
    line: number,
    why: string,
  ) => [`line ${line}: ${why.replace(/\.$/, "")}.`, "Fix the syntax error and try again."],
  grammarError: (
    line: number,
    whyUnjudged: string,
  ) => [
    `line ${line}: syntax error, going by the grammar alone (${whyUnjudged}).`,
    "Fix it, or let the language's own parser judge.",
  ],
  markUnpaired: (
    line: number,
  ) => [
    `line ${line}: an Ouroboros marker comment has lost its partner.`,
    "Undo that edit, or delete the rest of the marked text by hand.",
  ],
  markEdited: (
    line: number,
    what: string,
  ) => [`line ${line}: ${what} was edited.`, "Undo that edit, or delete it by hand."],
  markNotProved: (line: number) => [
    `line ${line}: text that Ouroboros put in was edited or reformatted, ` +
    "and taking it out could change the program.",
    "Undo that change and try again.",
  ],
} satisfies Record<string, Entry>;
