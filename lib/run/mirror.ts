// Brings the scratch copy in line with a listing. A command has had its way with the copy since
// the last time, so nothing in it is trusted and no link in it is followed.
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { gathered } from "../languages/list.ts";
import { compiledKind } from "../system/compiled.ts";
import { entryAt, removeTree, writeAtomically } from "../system/files.ts";
import { callProgram } from "../system/programs.ts";
import { entriesOf } from "../system/surroundings.ts";
import { type Found, walk } from "../system/walk.ts";
import { holdsBuilds } from "../workspace/folder_kinds.ts";
import { isHelperPath } from "../workspace/helper_names.ts";
import {
  isUnreachable,
  type Listing,
  type Wanted,
  type WantedFile,
  type WantedFolder,
} from "./listing.ts";

const BUILD_NOTES = gathered("buildNotes");

/** Whether a file beside the sources is one that a build makes. */
export function isBuilt(path: string): boolean {
  return BUILD_NOTES.some((name) => name.test(path)) || !!compiledKind(path);
}

function isAsWanted(found: Found, wanted: Wanted): boolean {
  if (wanted.kind === "link") {
    return found.isSymlink && Deno.readLinkSync(found.path) === wanted.target;
  }
  return wanted.kind === "folder" ? found.isDirectory : found.isFile;
}

/** Whether something that only the copy has was left by a build, which can go on from it. */
function isLeftByBuild(found: Found, above: WantedFolder | undefined): boolean {
  // We write helpers by their names, and must not be led elsewhere.
  if (above?.dependency || (found.isSymlink && isHelperPath(found.path))) return false;
  if (above?.isInBuild) return true;
  return found.isDirectory ? holdsBuilds(found) : found.isFile && isBuilt(found.path);
}

/**
 * Removes what should not be in the copy, and makes its folders and links. Files come later. What
 * builds left may stay, but not what came from the project, as `listedBefore` tells. It gives the
 * folders with names that are not UTF-8.
 */
export function mirrorStructure(
  copy: string,
  listing: Listing,
  listedBefore: Set<string> | undefined,
): Set<string> {
  const present = new Set<string>(), oddFolders = new Set<string>();
  for (const found of walk(copy, ({ relative }) => present.has(relative))) {
    const wanted = listing.get(found.relative), folder = dirname(found.relative);
    const mayStay = !wanted && listedBefore && !listedBefore.has(found.relative);
    if (isUnreachable(found)) oddFolders.add(folder);
    else if (wanted && isAsWanted(found, wanted)) present.add(found.relative);
    else if (!(mayStay && isLeftByBuild(found, listing.get(folder) as WantedFolder))) {
      removeTree(found.path);
    }
  }
  for (const [relative, wanted] of listing) {
    if (present.has(relative)) continue;
    if (wanted.kind === "folder") Deno.mkdirSync(join(copy, relative));
    if (wanted.kind === "link") Deno.symlinkSync(wanted.target, join(copy, relative));
  }
  return oddFolders;
}

const MIRROR_ODD_NAMES = `
from=$1 to=$2 reachable=$3
is_odd() { case $reachable in *"/$1/"*) false ;; *) case $1 in *[!\\ -~]*) ;; *) false ;; esac ;; esac; }
for path in "$to"/* "$to"/.*; do if is_odd "\${path##*/}"; then rm -rf "$path"; fi; done
for path in "$from"/* "$from"/.*; do if is_odd "\${path##*/}"; then cp -pPR "$path" "$to"; fi; done`;

/** Mirrors the entries of a folder whose names are not UTF-8, which a shell can spell and Deno cannot. */
export async function mirrorOddNames(from: string, to: string): Promise<void> {
  const reachable = [from, to].flatMap((folder) =>
    entriesOf(folder).map(({ name }) => name)
      .filter((name) => /[^ -~]/.test(name) && !isUnreachable({ name, path: join(folder, name) }))
  );
  const args = ["-c", MIRROR_ODD_NAMES, "sh", from, to, `/${reachable.join("/")}/`];
  await callProgram("/bin/sh", args, { env: { LC_ALL: "C" } });
}

/** Copies a file with its mode, and with `modified` as its time. One that is closed or gone is left out. */
export function mirrorFile({ from, rename }: WantedFile, to: string, modified: Date): void {
  if (entryAt(to)) Deno.removeSync(to);
  try {
    Deno.copyFileSync(from, to);
    if (rename && !compiledKind(to)) {
      const [old, fresh] = rename.map((path) => Buffer.from(`${path}/`).toString("latin1"));
      const text = Buffer.from(Deno.readFileSync(to)).toString("latin1");
      writeAtomically(to, Buffer.from(text.split(old).join(fresh), "latin1"));
    }
    Deno.utimeSync(to, modified, modified);
  } catch (error) {
    const { PermissionDenied, NotFound } = Deno.errors;
    const isGone = error instanceof NotFound || !entryAt(from)?.isFile;
    if (!isGone && !(error instanceof PermissionDenied)) throw error;
  }
}
