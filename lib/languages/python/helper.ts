import { basename, dirname, join, relative, resolve, sep } from "node:path";
import runtime from "../../../runtimes/python/ouroboros_runtime.py" with { type: "text" };
import { ancestry, entryAt, isWithin } from "../../system/files.ts";
import type { Helper, Source } from "../../instrument/language.ts";
import { helperLevels } from "./marks.ts";

/** The helper's file name. */
export const HELPER_NAME = "ouroboros_runtime.py";

function holds(folder: string, name: string): boolean {
  return entryAt(join(folder, name)) !== undefined;
}

/**
 * A draft has one helper, at its root. Elsewhere it goes in the outermost package, so that it is
 * installed and copied with the code, and stays out of folders that are scanned for plugins.
 */
function helperFolder(path: string, root?: string): string {
  if (root && basename(root) === "draft" && holds(root, HELPER_NAME)) return root;
  const folders = ancestry(dirname(path)).filter((folder) => !root || isWithin(folder, root));
  const isPackage = folders.map((folder) => holds(folder, "__init__.py"));
  // A package may have subfolders without an __init__.py, such as Django's management/commands.
  let outermost = 0;
  for (let at = 0; at < folders.length && at <= outermost + 2; at++) {
    if (isPackage[at]) outermost = at;
  }
  // Alembic takes every file in versions/ for a migration.
  const isAlembic = basename(folders[0]) === "versions" && folders[1] &&
    holds(folders[1], "env.py");
  return folders[outermost || (isAlembic ? 1 : 0)];
}

/** How many folders above a source its helper belongs. */
export function levelsToHelper({ path, root }: Source): number {
  if (!path) return 0;
  return relative(helperFolder(path, root), dirname(path)).split(sep).filter(Boolean).length;
}

/** The helper that a source needs: for a wrapped one, that which its header names. */
export function helpers(source: Source): Helper[] {
  if (source.plan.disposable) return [];
  const levels = helperLevels(source.text) ?? levelsToHelper(source);
  const folder = resolve(dirname(source.path!), "../".repeat(levels));
  return [{ path: join(folder, HELPER_NAME), text: runtime, serves: folder }];
}
