import { basename, dirname, join, relative, resolve, sep } from "node:path";

import { ancestry } from "../../../system/files.ts";
import type { Helper, Source, SourceText } from "../../../instrument/language.ts";
import type { Searches } from "../../../system/searches.ts";
import { helperLevels } from "../emit/marks.ts";
import { HELPER_NAME, RUNTIME } from "../emit/runtime.ts";
import { holdsAny } from "../../../system/surroundings.ts";

/**
 * A draft has one helper, at its root. Elsewhere it goes in the outermost package, so that it is
 * installed and copied with the code, and stays out of folders that are scanned for plugins.
 */
function helperFolder(start: string, root?: string): string {
  if (root && basename(root) === "draft" && holdsAny(root, [HELPER_NAME])) return root;
  const folders = ancestry(start, root);
  const isPackage = folders.map((folder) => holdsAny(folder, ["__init__.py"]));
  // A package may have subfolders without an __init__.py, such as Django's management/commands.
  let outermost = 0;
  for (let at = 0; at < folders.length && at <= outermost + 2; at++) {
    if (isPackage[at]) outermost = at;
  }
  // Alembic takes every file in versions/ for a migration.
  const isAlembic = basename(folders[0]) === "versions" && folders[1] &&
    holdsAny(folders[1], ["env.py"]);
  return folders[outermost || (isAlembic ? 1 : 0)];
}

/** What the edits need to know of the folders round a source. */
export interface Facts {
  /** How many folders above the source its helper belongs. */
  levelsToHelper: number;
}

/** Looks once for all the sources of a folder. */
export function gatherFacts({ path, root }: SourceText, searches: Searches): Facts {
  if (!path) return { levelsToHelper: 0 };
  const down = relative(searches.once(helperFolder, dirname(path), root), dirname(path));
  return { levelsToHelper: down.split(sep).filter(Boolean).length };
}

/** The helper that a source needs: for a wrapped one, that which its header names. */
export function helpers(source: Source<Facts>): Helper[] {
  if (source.plan.disposable) return [];
  const levels = helperLevels(source.text) ?? source.facts.levelsToHelper;
  const folder = resolve(dirname(source.path!), "../".repeat(levels));
  return [{ path: join(folder, HELPER_NAME), text: RUNTIME, serves: folder }];
}
