// Checks a text with a compiler from PATH, using the project's flags where they are known.
import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import {
  findCompileCommands,
  nearestCommand,
  readCompileCommands,
} from "../project/compile_commands.ts";
import { ancestry, entryAt, isWithin } from "../../../system/files.ts";
import { callProgram, findProgram } from "../../../system/programs.ts";
import type { Fault, Source } from "../../../instrument/language.ts";

/** A compiler with its flags. */
export interface Checker {
  program: string;
  flags: string[];
  cwd?: string;
  /** The flags are those that the project gives this very file. */
  exact: boolean;
}

/** An error. Its line is the nearest in the checked text; 0 if none is named. */
export interface CompileError extends Fault {
  /** It lies in the checked text itself, not in something included. */
  own: boolean;
  /** If it lies in the text of a macro, the line that uses the macro. */
  usedAt?: number;
}

/** The cause of an error that stops the compiler at an `#include`. */
export const MISSING_HEADER = /No such file or directory|file not found/;

const PLAIN_RELATIVE_PATH = /^([\w+-]+\/)*[\w+-]+(\.[\w+-]+)+$/;
const TIME_LIMIT_MS = 120_000;
/** A #line that names another file hides where an error is; #pragma once warns in a main file. */
const MISLEADING = /^[ \t]*#[ \t]*((line)?[ \t]*\d+[ \t]+"[^"\n]*"[ \d]*|pragma[ \t]+once)/gm;
const COMPILERS = { c: ["cc", "gcc", "clang"], "c++": ["c++", "g++", "clang++"] };

/** Where headers usually are, for a project that does not say. */
function likelyIncludes({ path, root }: Source): string[] {
  const folders = ancestry(dirname(path!)).filter((folder, up) =>
    root ? isWithin(folder, root) : up < 2
  );
  return folders.flatMap((folder) => [folder, join(folder, "include"), join(folder, "src")])
    .filter((folder) => entryAt(folder))
    .flatMap((folder) => ["-idirafter", folder]);
}

/** How to check a source as C or as C++; nothing if no compiler is installed. */
export function checkerFor(source: Source, language: "c" | "c++"): Checker | undefined {
  const { path, root } = source;
  const database = path && findCompileCommands(dirname(path), root);
  const commands = database ? readCompileCommands(database) : [];
  // In the copy that `run` makes, entries still name the user's own folder.
  const own = commands.find(({ file }) =>
    file === path || (source.plan.disposable && file.endsWith(`/${source.label}`))
  );
  language = own?.language ?? language;
  const command = own ??
    (path
      ? nearestCommand(commands.filter((each) => each.language === language), path)
      : undefined);
  // The entry's compiler only picks among those on PATH.
  const kin = /^(clang|clang\+\+|gcc|g\+\+)(-\d+)?$/.exec(command?.compiler ?? "") ?? [];
  const program = findProgram([...kin.slice(0, 2), ...COMPILERS[language]]);
  if (!program) return undefined;
  // A cross-compiler may accept what ours does not.
  const native = kin.length > 0 || /^(cc|c\+\+)$/.test(command?.compiler ?? "");
  const usable = command?.flags.filter((flag) =>
    !flag.startsWith("--target=") || basename(program).includes("clang")
  );
  const exact = native && command?.file === path && usable?.length === command?.flags.length;
  const flags = [
    ...usable ?? (language === "c" ? [] : ["-std=gnu++2a"]),
    ...path && !exact ? likelyIncludes(source) : [],
  ];
  const cwd = path && entryAt(dirname(path)) ? dirname(path) : undefined;
  return { program, flags: ["-x", language, ...flags], cwd, exact };
}

/** Takes each error with the line of the checked text that led to it. */
function readErrors(output: string): CompileError[] {
  const errors: CompileError[] = [];
  let leadingLine = 0, open: CompileError | undefined;
  for (const row of output.split("\n")) {
    const line = Number(/^(?:In file included from | +from )?<stdin>:(\d+)/.exec(row)?.[1] ?? 0);
    const cause = /^\S.*?: (?:fatal )?error: (.*)/.exec(row)?.[1];
    if (cause) {
      errors.push(open = { line: line || leadingLine, cause, own: line > 0 });
      leadingLine = 0;
    } else if (/: warning: /.test(row)) open = undefined;
    else if (!/: note: /.test(row)) leadingLine = line || leadingLine;
    else if (open && !open.line) open.line = line;
    else if (open && line && row.includes("in expansion of macro")) open.usedAt = line;
  }
  return errors;
}

function callCompiler(
  { program, flags, cwd }: Checker,
  source: Source,
  text: string,
  task: string[],
): ReturnType<typeof callProgram> {
  return callProgram(program, [...flags, ...task, "-"], {
    input: Buffer.from(text.replace(MISLEADING, ""), source.encoding),
    cwd,
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
    env: { LC_ALL: "C" },
  });
}

/** The errors that a compiler finds in `text`; none if it accepts it. */
export async function compile(
  checker: Checker,
  source: Source,
  text: string,
): Promise<CompileError[]> {
  // A header's functions are unused where it stands alone.
  const task = ["-Wno-unused-function", "-fsyntax-only"];
  const { code, stderr } = await callCompiler(checker, source, text, task);
  if (code === 0) return [];
  const errors = readErrors(stderr);
  return errors.length
    ? errors
    : [{ line: 0, cause: stderr.split("\n")[0] || "the compiler stopped", own: false }];
}

/** A checker that finds an empty file in `folder` for each header that a source lacks. */
export async function withEmptyHeaders(
  checker: Checker,
  source: Source,
  folder: string,
): Promise<Checker> {
  // -MG lists a missing header as it was named, and goes on.
  const { stdout } = await callCompiler(checker, source, source.text, ["-M", "-MG"]);
  for (const name of stdout.split(/\s+/).filter((word) => PLAIN_RELATIVE_PATH.test(word))) {
    Deno.mkdirSync(dirname(join(folder, name)), { recursive: true });
    Deno.writeTextFileSync(join(folder, name), "");
  }
  return { ...checker, flags: [...checker.flags, "-idirafter", folder] };
}
