// Works out which files belong together, and how each is compiled.
import { dirname, extname, join, resolve } from "node:path";
import { refusals } from "../refusal.ts";
import {
  type CompileCommand,
  findCompileCommands,
  nearestCommand,
  readCompileCommands,
} from "../languages/c_family/project/compile_commands.ts";
import { ancestry, entryAt, isWithin } from "../system/files.ts";
import {
  findTarget,
  languageOfPath,
  sourcesBelow,
  type Target,
} from "../workspace/source_files.ts";

/** A C or C++ project. */
export interface Tree {
  root: string;
  /** Its sources and headers. */
  files: string[];
  /** Absent if the project has no compile_commands.json, and flags are guessed. */
  database?: string;
  /** A compiler's name and flags for a file. */
  argumentsFor(file: string): string[];
  /** The files to compile. */
  units: string[];
}

const HEADER = /\.h(h|pp|xx|\+\+)?$/i;

/** Whether a path names a C or C++ source of the user's. */
export function isCFamily(path: string): boolean {
  return ["c", "cpp"].includes(languageOfPath(path)?.name ?? "");
}

/** Resolves a C or C++ file, or a folder. */
export function findCTarget(named: string): Target {
  const target = findTarget(named);
  if (target.isFolder || isCFamily(target.path)) return target;
  throw refusals.notCFamily(target.path);
}

function givenDatabase(folder: string): string {
  const path = resolve(folder.endsWith(".json") ? folder : join(folder, "compile_commands.json"));
  if (entryAt(path)) return path;
  throw refusals.noCompileCommands(path);
}

/** A project outside git: the folder that holds its database, else the parent of a `src` or `include`. */
function rootOf(folder: string, database?: string): string {
  const holder = database &&
    [dirname(database), dirname(dirname(database))].find((top) => isWithin(folder, top));
  const part = ancestry(folder).slice(0, 2).find((path) => /[\\/](src|include)$/.test(path));
  return holder ?? (part ? dirname(part) : folder);
}

function guessedFlags(root: string, files: string[]): string[] {
  const folders = files.filter((file) => HEADER.test(file)).map(dirname);
  return [...new Set([root, join(root, "include"), ...folders])].slice(0, 100).map((folder) =>
    `-I${folder}`
  );
}

/** The project round a file, or that of a folder. */
export function treeOf(
  { path, isFolder, root: repository }: Target,
  databaseFolder?: string,
): Tree {
  const folder = isFolder ? path : dirname(path);
  const database = databaseFolder
    ? givenDatabase(databaseFolder)
    : findCompileCommands(folder, repository);
  const listed = database ? readCompileCommands(database).filter(({ file }) => entryAt(file)) : [];
  const serves = databaseFolder ||
    listed.some(({ file }) => isWithin(file, repository ?? rootOf(folder)));
  if (databaseFolder && !listed.length) throw refusals.staleCompileCommands(database!);
  const commands: CompileCommand[] = serves ? listed : [];
  const root = isFolder ? path : repository ?? rootOf(folder, serves ? database : undefined);
  const files = [...new Set([...sourcesBelow(root), path, ...commands.map(({ file }) => file)])]
    .filter(isCFamily);
  const hasCpp = files.some((file) => languageOfPath(file)!.name === "cpp");
  const guessed = guessedFlags(root, files);

  function argumentsFor(file: string): string[] {
    const isCpp = languageOfPath(file)!.name === "cpp" || (extname(file) === ".h" && hasCpp) ||
      commands.some((command) => command.file === file && command.language === "c++");
    const flags =
      (nearestCommand(commands, file)?.flags ?? [...guessed, ...(isCpp ? ["-std=c++20"] : [])])
        .filter((flag) => !flag.startsWith("-std=") || flag.includes("++") === isCpp)
        .filter((flag) => !flag.startsWith("-Werror"));
    const dialect = (isCpp ? "c++" : "c") + (HEADER.test(file) ? "-header" : "");
    return ["clang", "-x", dialect, ...flags, "-Wno-unknown-warning-option"];
  }

  const sources = files.filter((file) => !HEADER.test(file));
  return {
    root,
    files,
    database: commands.length ? database : undefined,
    argumentsFor,
    units: sources.length ? sources : files,
  };
}
