// Installed dependencies that are recorded too, from a copy.
import { dirname, join, relative } from "node:path";
import type { Package, PlannedRun } from "../instrument/language.ts";
import { refusals } from "../refusal.ts";
import { entryAt, ifPresent, isWithin } from "../system/files.ts";
import { entriesOf } from "../system/surroundings.ts";
import { walk } from "../system/walk.ts";
import { BYTECODE_FOLDERS, dependencyKind } from "../workspace/folder_kinds.ts";
import { languageOfPath } from "../workspace/source_files.ts";
import { linkFor, type Listing, type View } from "./listing.ts";

/** Each package, with the name of the project's language that has it installed. */
export async function findPackages(
  names: string[],
  listing: Listing,
  run: Pick<PlannedRun, "project" | "environment" | "command">,
): Promise<Map<Package, string>> {
  const packages = new Map<Package, string>();
  const used = new Set(
    names.length ? [...listing.keys()].flatMap((path) => languageOfPath(path) ?? []) : [],
  );
  for (const name of new Set(names)) {
    const before = packages.size;
    for (const entry of used) {
      const found = await (await entry.load()).language.findPackage?.(name, run);
      if (found) packages.set(found, entry.name);
    }
    if (packages.size > before) continue;
    throw refusals.noSuchPackage(name, run.project);
  }
  return packages;
}

/** A link from the copy to something that is installed. */
function linkTo(path: string, { project, originalAt }: View): { kind: "link"; target: string } {
  const target = isWithin(path, project) ? join(originalAt, relative(project, path)) : path;
  return { kind: "link", target };
}

/** Makes `folder` a real one. If it was a link, it now holds a link to each thing that was in it. */
function openFolder(listing: Listing, folder: string, view: View): void {
  if (folder === "." || listing.get(folder)?.kind === "folder") return;
  openFolder(listing, dirname(folder), view);
  const from = join(view.project, folder), wasLink = listing.get(folder)?.kind === "link";
  listing.set(folder, { kind: "folder", dependency: {} });
  for (const { name, isSymlink } of wasLink ? entriesOf(from) : []) {
    const path = join(from, name);
    listing.set(`${folder}/${name}`, (isSymlink && linkFor(path, view)) || linkTo(path, view));
  }
}

/** Adds a copy of a package to the listing, at its label. */
export function listPackage(listing: Listing, { installedAt, label }: Package, view: View): void {
  const top = ifPresent(() => Deno.realPathSync(installedAt));
  if (!top || !isWithin(join(view.project, label), view.project)) {
    throw refusals.packageNotCopied(installedAt, label);
  }
  const add = (path: string, from: string): void => {
    const info = entryAt(from);
    if (info?.isFile) {
      listing.set(path, { kind: "file", from, info, standing: "package", isInBuild: false });
    } else if (info?.isDirectory) listing.set(path, { kind: "folder", from, dependency: {} });
  };
  openFolder(listing, dirname(label), view);
  add(label, top);
  if (!entryAt(top)?.isDirectory) return;
  for (
    const found of walk(top, (sub) => listing.get(`${label}/${sub.relative}`)?.kind === "folder")
  ) {
    const path = `${label}/${found.relative}`;
    if (BYTECODE_FOLDERS.includes(found.name)) listing.delete(path);
    else if (found.isSymlink || (found.isDirectory && dependencyKind(found))) {
      if (listing.get(path)?.kind !== "folder") listing.set(path, linkTo(found.path, view));
    } else add(path, found.path);
  }
}
