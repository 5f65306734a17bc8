import { delimiter, join, resolve } from "node:path";
import { entryAt, isWithin, writeAtomically, writeChanged } from "../../../system/files.ts";
import type { PlannedFunction, PlannedRun } from "../../../instrument/language.ts";
import { shortHash } from "../../../instrument/text.ts";
import { refusals } from "../../../refusal.ts";
import { HELPER_NAME, RUN_RUNTIME, SITE_HOOK } from "../emit/runtime.ts";
import { faultsOf } from "./judge.ts";

const HOOK_NAME = "sitecustomize.py";
const TASK_FILES = ["Makefile", "makefile", "GNUmakefile", "justfile", "package.json"];
const MAX_TASK_FILE_BYTES = 256 * 1024;
const SETTING = /\bPYTHONPATH *[:?]?= *\\?["']?([^\s"';\\]+)/g;
const WORKING_FOLDER = /^(\$\$?[({]?(PWD|pwd|CURDIR)[)}]?|`pwd`)/;

/** A function as `_Row` in runtimes/python/run/project.py reads it. */
function rowOf(planned: PlannedFunction): string {
  const { name, line, lastLine, statementLines = [], isAnonymous, ref, capture } = planned;
  const details = {
    v: capture.values,
    s: capture.state,
    l: capture.flow === "lines",
    a: isAnonymous,
  };
  const detail = Object.entries(details).map(([letter, holds]) => holds ? letter : "").join("");
  const lines = [line, lastLine, ...capture.flow === "none" ? [] : statementLines].join(" ");
  // Python compares identifiers in this normal form.
  return [name.normalize("NFKC"), ref, detail, lines, ...capture.watch].join("\x01");
}

/** What `_Project` there reads. */
function planOf({ project, visibleAt, files, packages }: PlannedRun): string {
  const places = packages.flatMap(({ installedAt, label }) => [installedAt, label]).join("\x01");
  const tables = files.flatMap(({ label, functions }) => [label, functions.map(rowOf).join("\n")]);
  return [shortHash(RUN_RUNTIME, 8), project, visibleAt, places, ...tables].join("\0");
}

/** No source text changes, so no build would tell of a watch that is no expression. */
async function refuseBrokenWatches({ files }: PlannedRun): Promise<void> {
  const watches = [
    ...new Map(
      files.flatMap(({ functions }) => functions)
        .flatMap(({ name, capture }) => capture.watch.map((watch) => [watch, name] as const)),
    ),
  ];
  if (!watches.length) return;
  const faults = await faultsOf(watches.map(([watch]) => `lambda: [${watch}\n], ${watch}`));
  const at = faults.findIndex(Boolean);
  if (at < 0) return;
  const [watch, name] = watches[at];
  throw refusals.watchDoesNotBuild(name, [watch], `does not compile: ${faults[at]}`);
}

/** The real path in the copy that a word of the command names, if it does not lead out. */
function placeInCopy(word: string, { project, copy }: PlannedRun): string | undefined {
  const local = word.replace(WORKING_FOLDER, ".").replace(project, ".");
  try {
    const path = Deno.realPathSync(resolve(copy, local));
    return isWithin(path, Deno.realPathSync(copy)) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** The folders that the command, or a script or task file of its, puts in place of PYTHONPATH. */
function ownSearchFolders(run: PlannedRun): string[] {
  const words = run.command ?? [];
  const scripts = [...TASK_FILES, ...words.filter((word) => !word.endsWith(".py"))]
    .flatMap((word) => placeInCopy(word, run) ?? [])
    .filter((path) => entryAt(path)!.isFile && entryAt(path)!.size < MAX_TASK_FILE_BYTES)
    .map((path) => Deno.readTextFileSync(path));
  return [...[...words, ...scripts].join("\n").matchAll(SETTING)]
    .filter(([, value]) => !value.includes("PYTHONPATH"))
    .flatMap(([, value]) => value.split(delimiter).flatMap((word) => placeInCopy(word, run) ?? []))
    .filter((folder) => entryAt(folder)!.isDirectory);
}

/** Puts a sitecustomize on the search path, which traces the project's modules as they load. */
export async function prepareRun(run: PlannedRun): Promise<Record<string, string>> {
  await refuseBrokenWatches(run);
  writeChanged(run.supportFolder, {
    [HELPER_NAME]: RUN_RUNTIME,
    [HOOK_NAME]: SITE_HOOK,
    "plan": planOf(run),
  });
  // `PYTHONPATH=src pytest` drops our folder from the search path, so the hook goes there too.
  for (const folder of ownSearchFolders(run)) {
    if (!entryAt(join(folder, HOOK_NAME))) writeAtomically(join(folder, HOOK_NAME), SITE_HOOK);
  }
  return {
    OUROBOROS_PYTHON_SUPPORT: run.supportFolder,
    PYTHONPATH: [run.supportFolder, run.environment.PYTHONPATH].filter(Boolean).join(delimiter),
    // A virtualenv in the project is the user's own folder, even when reached through the copy.
    PYTHONDONTWRITEBYTECODE: "1",
  };
}
