// Decides what the scratch copy of a project should hold.
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { Refusal } from "../refusal.ts";
import { isWithin } from "../system/files.ts";
import { type Found, walk } from "../system/walk.ts";
import { holdsDependencies } from "../workspace/source_files.ts";

/** One thing in the copy. A helper is ours, and has no counterpart in the project. */
export type Wanted =
  | { kind: "folder" | "helper" }
  | { kind: "link"; target: string }
  | { kind: "file"; from: string; info: Deno.FileInfo };

/** What the copy should hold, by relative path, parents first. */
export type Listing = Map<string, Wanted>;

/** Where the command will find things. */
export interface View {
  project: string;
  /** The copy, as the command sees it. */
  visibleAt: string;
  /** The real project, as the command sees it. */
  originalAt: string;
  /** The kernel keeps the command from changing the real project. */
  isProtected: boolean;
}

const MOST_FILES = 200_000, MOST_BYTES = 4 * 2 ** 30;
const VERSION_CONTROL = [".git", ".hg", ".svn"];
const NEVER_COPIED = ["__pycache__", "debug.info"];

/** A link that leads to the same thing from the copy, or to that thing's copy. */
function linkFor({ path }: Found, { project, visibleAt }: View): Wanted {
  const written = Deno.readLinkSync(path);
  const target = resolve(dirname(path), written);
  if (!isWithin(target, project)) return { kind: "link", target };
  return {
    kind: "link",
    target: isAbsolute(written) ? join(visibleAt, relative(project, target)) : written,
  };
}

/**
 * node_modules and its scopes are real folders of links, so that tools can put their caches in it
 * and a workspace's own packages lead to their copies.
 */
function roleInNodeModules(
  { relative, name, isDirectory }: Found,
): "enter" | "link" | "drop" | undefined {
  if (name === "node_modules" && isDirectory) return "enter";
  if (!/(^|\/)node_modules\//.test(relative)) return undefined;
  if (/^\.(cache|vite|vitest|tmp)/.test(name)) return "drop";
  if (!isDirectory) return undefined;
  return name.startsWith("@") || name === ".bin" ? "enter" : "link";
}

function wantedFor(
  found: Found,
  view: View,
  linked: (found: Found) => boolean,
): Wanted | undefined {
  const toOriginal: Wanted = { kind: "link", target: join(view.originalAt, found.relative) };
  const role = roleInNodeModules(found);
  if (role === "drop" || NEVER_COPIED.includes(found.name)) return undefined;
  if (role === "enter") return { kind: "folder" };
  if (VERSION_CONTROL.includes(found.name)) return view.isProtected ? toOriginal : undefined;
  if (found.isSymlink) return linkFor(found, view);
  if (role === "link" || linked(found)) return toOriginal;
  if (found.isFile) return { kind: "file", from: found.path, info: Deno.lstatSync(found.path) };
  if (!found.isDirectory) return undefined;
  // Go reads its vendor folder only if it is a real one.
  return found.name !== "vendor" && holdsDependencies(found) ? toOriginal : { kind: "folder" };
}

/** What the copy should hold, by relative path, parents first. `linked` things are not copied. */
export function listProject(view: View, linked: (found: Found) => boolean): Map<string, Wanted> {
  const listing = new Map<string, Wanted>();
  let bytes = 0;
  for (
    const found of walk(view.project, ({ relative }) => listing.get(relative)?.kind === "folder")
  ) {
    const wanted = wantedFor(found, view, linked);
    if (!wanted) continue;
    listing.set(found.relative, wanted);
    if (wanted.kind === "file") bytes += wanted.info.size;
    if (listing.size > MOST_FILES || bytes > MOST_BYTES) {
      throw new Refusal(
        `${view.project} is too large to copy: over ${MOST_FILES} files or 4 GiB, reached at ` +
          `${found.relative}. Name its data and build folders in link, or give a smaller dir.`,
      );
    }
  }
  return listing;
}
