// Tells the folders of a project apart, by what the languages say of theirs.
import { existsSync } from "node:fs";
import type { DependencyFolder, FolderSign } from "../languages/about.ts";
import { gathered } from "../languages/list.ts";
import type { Found } from "../system/walk.ts";

type Folder = Pick<Found, "name" | "path">;

/** Names under which version control keeps its records. */
export const VERSION_CONTROL: string[] = [".git", ".hg", ".svn"];

/** Names of folders with the compiled form of the sources beside them. */
export const BYTECODE_FOLDERS: string[] = gathered("bytecodeFolder");

function finderOf<Sign extends FolderSign>(signs: Sign[]): (folder: Folder) => Sign | undefined {
  return ({ name, path }) =>
    signs.find((sign) =>
      (sign.name?.test(name) ?? true) && (!sign.holds || existsSync(`${path}/${sign.holds}`))
    );
}

/** The kind of installed packages that a folder holds, if any. */
export const dependencyKind: (folder: Folder) => DependencyFolder | undefined = finderOf(
  gathered("dependencyFolders"),
);
const generatedKind = finderOf(gathered("generatedFolders"));
const buildKind = finderOf(gathered("buildFolders"));
const cacheKind = finderOf([{ name: /^\.cache$/ }, ...gathered("cacheFolders")]);

/** Whether a folder holds installed packages or a tool's records, and none of the project's code. */
export function holdsDependencies(folder: Folder): boolean {
  return VERSION_CONTROL.includes(folder.name) || BYTECODE_FOLDERS.includes(folder.name) ||
    !!dependencyKind(folder);
}

/** Whether a build wrote the sources in a folder for itself. */
export function holdsGeneratedCode(folder: Folder): boolean {
  return !!generatedKind(folder);
}

/** Whether builds put what they make in a folder like this. It may hold sources too. */
export function holdsBuilds(folder: Folder): boolean {
  return !!buildKind(folder);
}

/** Whether a tool keeps a folder for itself. */
export function holdsCache(folder: Folder): boolean {
  return !!cacheKind(folder);
}
