import { basename, dirname, join, relative } from "node:path";
import { VARIABLES } from "../../../format/limits.ts";
import type { Package, PlannedRun } from "../../../instrument/language.ts";
import { ancestry, ifPresent, isWithin, writeChanged } from "../../../system/files.ts";
import { runtimeForRun, runtimePathFor } from "../emit/runtime.ts";

/** Writes the runtime, with the settings that a child would lose with its environment. */
export function prepareRun(run: PlannedRun): Promise<Record<string, string>> {
  const settings = Object.values(VARIABLES).map((name) => [name, run.environment[name] ?? ""]);
  const text = runtimeForRun(Object.fromEntries(settings), [run.visibleAt, run.copy]);
  const path = runtimePathFor(run.copy);
  writeChanged(dirname(path), { [basename(path)]: text });
  return Promise.resolve({});
}

/** A package that Node would find from the project's folder. */
export function findPackage(
  name: string,
  { project }: Pick<PlannedRun, "project">,
): Promise<Package | undefined> {
  const folders = /^(@[\w.-]+\/)?\w[\w.-]*$/.test(name) ? ancestry(project) : [];
  const installedAt = folders
    .map((folder) => ifPresent(() => Deno.realPathSync(join(folder, "node_modules", name))))
    .find(Boolean);
  if (!installedAt) return Promise.resolve(undefined);
  // pnpm and workspaces link to a folder elsewhere, from which its own imports are resolved.
  const label = isWithin(installedAt, project)
    ? relative(project, installedAt).replaceAll("\\", "/")
    : `node_modules/${name}`;
  return Promise.resolve({ name, installedAt, label });
}
