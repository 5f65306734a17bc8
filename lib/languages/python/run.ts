import { delimiter, join, resolve } from "node:path";
import runHelper from "../../../runtimes/python/ouroboros_run.py" with { type: "text" };
import runtime from "../../../runtimes/python/ouroboros_runtime.py" with { type: "text" };
import siteHook from "../../../runtimes/python/sitecustomize.py" with { type: "text" };
import { entryAt, isWithin, writeAtomically, writeChanged } from "../../system/files.ts";
import type { PlannedRun } from "../../instrument/language.ts";
import { HELPER_NAME } from "./helper.ts";

const SITE_HOOK = "sitecustomize.py";
const TASK_FILES = ["Makefile", "makefile", "GNUmakefile", "justfile", "package.json"];
const MAX_TASK_FILE_BYTES = 256 * 1024;
const SETTING = /\bPYTHONPATH *[:?]?= *\\?["']?([^\s"';\\]+)/g;
const WORKING_FOLDER = /^(\$\$?[({]?(PWD|pwd|CURDIR)[)}]?|`pwd`)/;

/** What ouroboros_run.py reads: two folders, then each file and its functions, split by NULs. */
function planOf({ project, visibleAt, files }: PlannedRun): string {
  const tables = files.flatMap(({ label, functions }) => [
    label,
    // Python compares identifiers in this normal form.
    functions.map(({ name, line, ref, capture }) =>
      `${name.normalize("NFKC")} ${line} ${ref} ${capture.values ? "full" : "minimal"}`
    )
      .join("\n"),
  ]);
  return [project, visibleAt, ...tables].join("\0");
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
export function prepareRun(run: PlannedRun): Promise<Record<string, string>> {
  const files = {
    [HELPER_NAME]: runtime,
    [SITE_HOOK]: siteHook,
    "ouroboros_run.py": runHelper,
    "plan": planOf(run),
  };
  writeChanged(run.supportFolder, files);
  // `PYTHONPATH=src pytest` drops our folder from the search path, so the hook goes there too.
  for (const folder of ownSearchFolders(run)) {
    if (!entryAt(join(folder, SITE_HOOK))) writeAtomically(join(folder, SITE_HOOK), siteHook);
  }
  return Promise.resolve({
    OUROBOROS_PYTHON_SUPPORT: run.supportFolder,
    PYTHONPATH: [run.supportFolder, run.environment.PYTHONPATH].filter(Boolean).join(delimiter),
    // A virtualenv in the project is the user's own folder, even when reached through the copy.
    PYTHONDONTWRITEBYTECODE: "1",
  });
}
