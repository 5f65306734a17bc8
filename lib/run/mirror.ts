// Brings the scratch copy in line with a listing. A command has had its way with the copy since
// the last time, so nothing in it is trusted and no link in it is followed.
import { join } from "node:path";
import { entryAt, removeTree } from "../system/files.ts";
import { type Found, walk } from "../system/walk.ts";
import type { Wanted } from "./listing.ts";

/** What a build leaves in these stays, so that the next build is incremental. */
export const BUILD_OUTPUT: RegExp = /(^|\/)(_build|build|target|obj|bin|\.gradle)(\/|$)/;

function isAsWanted(found: Found, wanted: Wanted | undefined): boolean {
  if (!wanted) return BUILD_OUTPUT.test(found.relative) && !found.isSymlink;
  if (wanted.kind === "link") {
    return found.isSymlink && Deno.readLinkSync(found.path) === wanted.target;
  }
  return wanted.kind === "folder" ? found.isDirectory : found.isFile;
}

/** Removes what should not be in the copy, and makes its folders and links. Files come later. */
export function mirrorStructure(copy: string, listing: Map<string, Wanted>): void {
  const present = new Set<string>();
  const isListed = ({ relative }: Found): boolean => present.has(relative) && listing.has(relative);
  for (const found of walk(copy, isListed)) {
    if (isAsWanted(found, listing.get(found.relative))) present.add(found.relative);
    else removeTree(found.path);
  }
  for (const [relative, wanted] of listing) {
    if (present.has(relative)) continue;
    if (wanted.kind === "folder") Deno.mkdirSync(join(copy, relative));
    if (wanted.kind === "link") Deno.symlinkSync(wanted.target, join(copy, relative));
  }
}

/** Copies a file with its mode, and with `modified` as its time. One we may not read is left out. */
export function mirrorFile(from: string, to: string, modified: Date): void {
  if (entryAt(to)) Deno.removeSync(to);
  try {
    Deno.copyFileSync(from, to);
    Deno.utimeSync(to, modified, modified);
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
  }
}
