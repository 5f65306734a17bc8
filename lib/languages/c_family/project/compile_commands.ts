// Finds and reads compile_commands.json. The file may have been left by a program that we do not
// trust, so nothing in it is run and only flags that shape the reading of a source are passed on.
import { basename, dirname, join, resolve } from "node:path";
import { ancestry, isWithin } from "../../../system/files.ts";
import { entriesOf, textOf } from "../../../system/surroundings.ts";

/** How the project compiles one source. */
export interface CompileCommand {
  /** Absolute. */
  file: string;
  /** Absolute. */
  directory: string;
  /** The base name of the program that the entry names. It is a hint, never to be run. */
  compiler: string;
  /** As `-x` or the compiler's name says, else as the file's name does. */
  language: "c" | "c++";
  /** Only those that are safe to hand to a compiler, with absolute paths. */
  flags: string[];
}

const FILE_NAME = "compile_commands.json";
const BUILD_FOLDER = /^(_?build|out|cmake-build|builddir)/i;

const TAKES_PATH =
  /^(-I|-isystem|-iquote|-idirafter|-isysroot|-include|-imacros|--sysroot=?)(.*)$/s;
const TAKES_WORD = /^(-D|-U)(.*)$/s;
/** Each hands the next word to another program, or names an output with it. */
const DROPS_NEXT = /^(-X\w+|-mllvm|-o|-M[FTQJ]|-include-pch|-wrapper|-B|-specs|-x)$/;
/** Long spellings, by the short one that each stands for. */
const LONG_FLAGS: Record<string, string> = {
  "--include-directory": "-I",
  "--include-directory-after": "-idirafter",
  "--include": "-include",
  "--imacros": "-imacros",
  "--define-macro": "-D",
  "--undefine-macro": "-U",
  "--language": "-x",
  "--std": "-std=",
  "--target": "--target=",
  "-target": "--target=",
};
/** Each runs the compiler that follows it. */
const LAUNCHER = /^(s?ccache|distcc|icecc|buildcache)(\.exe)?$/;
const FEATURES =
  "exceptions|rtti|signed-char|unsigned-char|short-enums|short-wchar|ms-extensions|" +
  "permissive|openmp|coroutines|concepts|char8_t|blocks|builtin|freestanding|gnu89-inline|" +
  "gnu-keywords|operator-names|access-control|sized-deallocation|fast-math|pic|PIC|pie|PIE";
const STANDS_ALONE = new RegExp(
  "^(-std=[\\w+:]+|--target=[\\w.-]+|-ansi|-pedantic(-errors)?|-pthread|-w|-W[\\w+=-]*|-O\\w?|-nostdinc(\\+\\+)?|" +
    `-stdlib=lib(std)?c\\+\\+|-f(no-)?(${FEATURES})|-m(?!llvm)[\\w.+-]+|-m(arch|cpu|fpu)=[\\w.+-]+)$`,
);

/** The words of a command as a POSIX shell splits them, with nothing expanded. */
function splitCommand(command: string): string[] {
  const words = command.match(/(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/gs) ?? [];
  return words.map((word) =>
    word.replace(
      /\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/gs,
      (_, escaped, double, single) => escaped ?? single ?? double.replace(/\\(["\\$`])/g, "$1"),
    )
  );
}

/** Arguments with each `@file` read, and each long flag spelled short. */
function plainArguments(args: string[], directory: string, depth: number = 0): string[] {
  const plain: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const [, name, value] = /^([^=]*)(?:=(.*))?$/s.exec(args[at])!;
    const path = resolve(directory, args[at].slice(1));
    if (Object.hasOwn(LONG_FLAGS, name)) plain.push(LONG_FLAGS[name] + (value ?? args[++at] ?? ""));
    else if (args[at][0] !== "@" || depth > 4 || !fileAt(path)) plain.push(args[at]);
    else plain.push(...plainArguments(splitCommand(textOf(path)), directory, depth + 1));
  }
  return plain;
}

/** The include paths, macros, dialect and warnings among a compiler's arguments. */
export function safeFlags(args: string[], directory: string): string[] {
  const flags: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const path = TAKES_PATH.exec(args[at]), word = TAKES_WORD.exec(args[at]);
    if (DROPS_NEXT.test(args[at])) at++;
    else if (path) {
      flags.push(
        path[1].replace(/--sysroot=?/, "-isysroot"),
        resolve(directory, path[2] || (args[++at] ?? "")),
      );
    } else if (word) flags.push(word[1] + (word[2] || (args[++at] ?? "_")));
    else if (STANDS_ALONE.test(args[at])) flags.push(args[at]);
  }
  return flags.filter((flag) => !/^-[DU]($|[^A-Za-z_])/.test(flag));
}

function fileAt(path: string): Deno.FileInfo | undefined {
  try {
    const info = Deno.statSync(path);
    return info.isFile ? info : undefined;
  } catch {
    return undefined;
  }
}

function buildFolders(folder: string): string[] {
  const names = entriesOf(folder).map((entry) => entry.name);
  return names.filter((name) => BUILD_FOLDER.test(name)).sort().map((name) => join(folder, name));
}

/** The nearest compile_commands.json in or above `folder`, or in a build folder of one of those. */
export function findCompileCommands(folder: string, top?: string): string | undefined {
  for (const above of ancestry(folder)) {
    if (top && !isWithin(above, top)) break;
    const paths = [above, ...buildFolders(above)].map((place) => join(place, FILE_NAME));
    const found = paths.find(fileAt);
    if (found) return found;
  }
}

function commandOf(entry: Record<string, unknown> | null, home: string): CompileCommand[] {
  const words = Array.isArray(entry?.arguments) || typeof entry?.command !== "string"
    ? entry?.arguments
    : splitCommand(entry.command);
  if (typeof entry?.file !== "string" || !Array.isArray(words)) return [];
  const directory = resolve(home, String(entry.directory ?? ""));
  const all = plainArguments(words.map(String), directory);
  const args = all.slice(all.findIndex((word) => !LAUNCHER.test(basename(word))));
  // A launcher that is given no compiler runs cc.
  const compiler = args[0]?.startsWith("-") ? "cc" : basename(args.shift() ?? "");
  const named = /(?:^| )-x ?(c\+\+|c)(?![\w+])/.exec(args.join(" "))?.[1] as
    | "c"
    | "c++"
    | undefined;
  const language = named ?? (entry.file.endsWith(".c") && !compiler.includes("++") ? "c" : "c++");
  const file = resolve(directory, entry.file);
  return [{ file, directory, compiler, language, flags: safeFlags(args, directory) }];
}

let lastRead: { stamp: string; commands: CompileCommand[] } | undefined;

/** The entries of a compile_commands.json; none if it is missing or is not such a file. */
export function readCompileCommands(path: string): CompileCommand[] {
  const info = fileAt(path);
  const stamp = `${path} ${info?.size} ${info?.mtime?.getTime()}`;
  if (lastRead?.stamp === stamp) return lastRead.commands;
  try {
    const entries = JSON.parse(new TextDecoder().decode(Deno.readFileSync(path)));
    const commands = (entries as Record<string, unknown>[])
      .flatMap((entry) => commandOf(entry, dirname(path)));
    lastRead = { stamp, commands };
    return commands;
  } catch {
    return [];
  }
}

/** The entry of `file`, else the one whose path is most like it, as suits a header. */
export function nearestCommand(
  commands: CompileCommand[],
  file: string,
): CompileCommand | undefined {
  let nearest: CompileCommand | undefined, longest = -1;
  for (const command of commands) {
    if (command.file === file) return command;
    let shared = 0;
    while (shared < file.length && command.file[shared] === file[shared]) shared++;
    if (shared > longest) [nearest, longest] = [command, shared];
  }
  return nearest;
}
