import { delimiter, join } from "node:path";
import runHelper from "../../../../runtimes/python/ouroboros_run.py" with { type: "text" };
import runtime from "../../../../runtimes/python/ouroboros_runtime.py" with { type: "text" };
import siteHook from "../../../../runtimes/python/sitecustomize.py" with { type: "text" };
import { ifPresent, writeAtomically } from "../../../system/files.ts";
import type { PlannedRun } from "../../language.ts";
import { HELPER_NAME } from "./helper.ts";

/** What ouroboros_run.py reads: two folders, then each file and its functions, split by NULs. */
function planOf({ project, visibleAt, files }: PlannedRun): string {
  const tables = files.flatMap(({ label, functions }) => [
    label,
    // Python compares identifiers in this normal form.
    functions.map(({ name, line, ref }) => `${name.normalize("NFKC")} ${line} ${ref} full`)
      .join("\n"),
  ]);
  return [project, visibleAt, ...tables].join("\0");
}

/** Puts a sitecustomize on the search path, which traces the project's modules as they load. */
export function prepareRun(run: PlannedRun): Promise<Record<string, string>> {
  const files = {
    [HELPER_NAME]: runtime,
    "ouroboros_run.py": runHelper,
    "sitecustomize.py": siteHook,
    "plan": planOf(run),
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(run.supportFolder, name);
    if (ifPresent(() => Deno.readTextFileSync(path)) !== text) writeAtomically(path, text);
  }
  return Promise.resolve({
    PYTHONPATH: [run.supportFolder, run.environment.PYTHONPATH].filter(Boolean).join(delimiter),
    // A virtualenv in the project is the user's own folder, even when reached through the copy.
    PYTHONDONTWRITEBYTECODE: "1",
  });
}
