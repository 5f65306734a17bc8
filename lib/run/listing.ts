// Decides what the scratch copy of a project should hold.
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { TRACE_NAME } from "../format/limits.ts";
import type { DependencyFolder } from "../languages/about.ts";
import type { Rename } from "../process/output.ts";
import { refusals } from "../refusal.ts";
import { entryAt, ifPresent, isWithin } from "../system/files.ts";
import { type Found, walk } from "../system/walk.ts";
import {
  BYTECODE_FOLDERS,
  dependencyKind,
  holdsBuilds,
  VERSION_CONTROL,
} from "../workspace/folder_kinds.ts";
import { type Standing, standingsBelow } from "../workspace/ignore_rules.ts";

/** A file of the copy. A dependency's is never wrapped, unless it is a `package` that was asked for. */
export interface WantedFile {
  kind: "file";
  from: string;
  info: Deno.FileInfo;
  standing: Standing | "dependency" | "package";
  isInBuild: boolean;
  /** A path in its text that has to lead to the copy. */
  rename?: Rename;
}

/** A folder of the copy. */
export interface WantedFolder {
  kind: "folder";
  from?: string;
  /** It is a folder that builds write to, or lies in one. */
  isInBuild?: boolean;
  /** Of the installed packages that it is part of. */
  dependency?: DependencyFolder;
}

/** One thing in the copy. A helper is ours, and has no counterpart in the project. */
export type Wanted = WantedFile | WantedFolder | { kind: "link"; target: string } | {
  kind: "helper";
};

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

/** What is not copied as usual. */
export interface Exceptions {
  isLinked?(found: Found): boolean;
  /** The command and its scripts, which tell whether it may install packages. */
  commandText?: string;
}

const MOST_FILES = 200_000, MOST_BYTES = 4 * 2 ** 30;

/** An installer replaces a file rather than write into it, so a link to a large one will do. */
const LARGEST_COPIED_DEPENDENCY = 2 ** 20;

/** A link that leads to the same thing from the copy, or to that thing's copy. */
export function linkFor(path: string, { project, visibleAt }: View): Wanted | undefined {
  const written = ifPresent(() => Deno.readLinkSync(path));
  if (written === undefined) return undefined;
  const target = resolve(dirname(path), written);
  if (!isWithin(target, project)) return { kind: "link", target };
  return {
    kind: "link",
    target: isAbsolute(written) ? join(visibleAt, relative(project, target)) : written,
  };
}

/** Whether a name only stands for bytes that are not UTF-8, so that no call of ours can reach it. */
export function isUnreachable({ name, path }: Pick<Found, "name" | "path">): boolean {
  return name.includes("\ufffd") && !entryAt(path);
}

function folderFor(
  found: Found,
  above: WantedFolder,
  commandText: string,
): WantedFolder | undefined {
  const { name, path: from } = found;
  const dependency = above.dependency ?? dependencyKind(found);
  if (!dependency) {
    return { kind: "folder", from, isInBuild: above.isInBuild || holdsBuilds(found) };
  }
  const isReal = above.dependency
    ? dependency.opened?.subfolders.test(name) ?? true
    : dependency.opened || dependency.isCopied || dependency.installers?.test(commandText);
  return isReal ? { kind: "folder", from, dependency } : undefined;
}

/** What the copy should hold, and the folders with names that are not UTF-8. */
export function listProject(
  view: View,
  { isLinked, commandText = "" }: Exceptions = {},
): { listing: Listing; oddFolders: Set<string> } {
  const listing: Listing = new Map(), oddFolders = new Set<string>();
  const standingOf = standingsBelow(view.project);
  const wantedFor = (found: Found, above: WantedFolder): Wanted | undefined => {
    const { name, path } = found, { dependency, isInBuild = false } = above;
    const toOriginal = (): Wanted => ({
      kind: "link",
      target: join(view.originalAt, found.relative),
    });
    const isCache = dependency
      ? dependency.opened?.caches.test(name)
      : BYTECODE_FOLDERS.includes(name);
    if (isCache || name === TRACE_NAME) return undefined;
    if (VERSION_CONTROL.includes(name)) return view.isProtected ? toOriginal() : undefined;
    if (found.isSymlink) return linkFor(path, view);
    if (isLinked?.(found)) return toOriginal();
    if (found.isDirectory) return folderFor(found, above, commandText) ?? toOriginal();
    const info = entryAt(path);
    if (!info?.isFile) return undefined;
    if (dependency?.installers && info.size > LARGEST_COPIED_DEPENDENCY) return toOriginal();
    const standing = dependency && !dependency.isCopied ? "dependency" : standingOf(path, false);
    const isMoved = view.visibleAt !== view.project && dependency?.scripts?.test(found.relative);
    const rename: Rename | undefined = isMoved ? [view.project, view.visibleAt] : undefined;
    return { kind: "file", from: path, info, standing, isInBuild, rename };
  };

  let bytes = 0;
  for (const found of walk(view.project, (sub) => listing.get(sub.relative)?.kind === "folder")) {
    const folder = dirname(found.relative);
    const above = listing.get(folder) as WantedFolder ?? { kind: "folder" };
    const wanted = isUnreachable(found) ? void oddFolders.add(folder) : wantedFor(found, above);
    if (!wanted) continue;
    listing.set(found.relative, wanted);
    if (wanted.kind === "file") bytes += wanted.info.size;
    if (listing.size > MOST_FILES || bytes > MOST_BYTES) {
      throw refusals.projectTooLarge(view.project, MOST_FILES, found.relative);
    }
  }
  return { listing, oddFolders };
}
