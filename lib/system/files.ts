import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { findProgram, searchFolders } from "./programs.ts";

/** What `read` gives, or nothing if the file is not there. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const { code } = error as { code?: string };
    if (error instanceof Deno.errors.NotFound || code === "ENOTDIR") return undefined;
    throw error;
  }
}

/** What is at a path, without following a last link. What we may not look at counts as absent. */
export function entryAt(path: string): Deno.FileInfo | undefined {
  try {
    return ifPresent(() => Deno.lstatSync(path));
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) return undefined;
    throw error;
  }
}

/** Whether `path` is `folder` or lies below it, going by the names alone. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The way from `folder` to `path`, with forward slashes on every system. */
export function slashedRelative(folder: string, path: string): string {
  // Nearly every call is for a path that a walk has found, and `relative` is slow.
  const isPlainlyBelow = path.startsWith(folder + sep) && !/[\\/](\.{0,2})([\\/]|$)/.test(path);
  return (isPlainlyBelow ? path.slice(folder.length + 1) : relative(folder, path)).replaceAll(
    sep,
    "/",
  );
}

/** A folder and those above it, the nearest first, and none above `root`. */
export function ancestry(folder: string, root?: string): string[] {
  if (root && !isWithin(folder, root)) return [];
  return dirname(folder) === folder ? [folder] : [folder, ...ancestry(dirname(folder), root)];
}

/** The folders that hold a file, the nearest first, and none above `root`. */
export function foldersAbove(path: string, root?: string): string[] {
  return ancestry(dirname(path), root);
}

/** How to replace a file. */
export interface Replacing {
  /** A folder on the same disk, in which the new content waits. */
  staging?: string;
  /** Keeps extended attributes and access lists too, for the price of a process. */
  keepsAttributes?: boolean;
}

/** Deno has no call for extended attributes, and the system's `cp` keeps them. */
function cloneWithAttributes(from: string, to: string): void {
  const cp = Deno.build.os === "windows"
    ? undefined
    : findProgram(["cp"], ["/bin", ...searchFolders()]);
  if (cp) new Deno.Command(cp, { args: ["-a", from, to] }).outputSync();
  if (entryAt(to)) Deno.chmodSync(to, 0o600);
}

/** Replaces a file in one step, keeping its mode and, where we may, its owner. */
export function writeAtomically(
  path: string,
  content: Uint8Array | string,
  { staging = dirname(path), keepsAttributes }: Replacing = {},
): void {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const old = entryAt(path);
  if (!old) Deno.mkdirSync(dirname(path), { recursive: true });
  const temporary = join(staging, `.ouroboros-${crypto.randomUUID()}.tmp`);
  try {
    if (keepsAttributes && old?.isFile) cloneWithAttributes(path, temporary);
    Deno.writeFileSync(temporary, bytes, { createNew: !keepsAttributes });
    if (old?.isFile && Deno.build.os !== "windows") {
      if (Deno.uid() === 0) Deno.chownSync(temporary, old.uid, old.gid);
      Deno.chmodSync(temporary, old.mode! & 0o7777);
    }
    Deno.renameSync(temporary, path);
  } catch (error) {
    ifPresent(() => Deno.removeSync(temporary));
    throw error;
  }
}

/** Saves texts in a folder, by name. One that is there already keeps its time, so no build reruns. */
export function writeChanged(folder: string, texts: Record<string, string>): void {
  for (const [name, text] of Object.entries(texts)) {
    const path = join(folder, name);
    if (ifPresent(() => Deno.readTextFileSync(path)) !== text) writeAtomically(path, text);
  }
}

/** Removes a file, link or whole folder, if it is there. */
export function removeTree(path: string): void {
  ifPresent(() => Deno.removeSync(path, { recursive: true }));
}

/** Runs `work` on a new temporary folder, and removes the folder afterwards. */
export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ouroboros-" }));
  try {
    return await work(folder);
  } finally {
    removeTree(folder);
  }
}

/** Removes `folder`, and those above it short of `top`, for as long as they are empty. */
export function removeEmptyFolders(folder: string, top: string): void {
  for (const each of ancestry(folder, top)) {
    if (each === top || !entryAt(each)?.isDirectory) return;
    if ([...Deno.readDirSync(each)].length) return;
    Deno.removeSync(each);
  }
}

/** Changes whenever a file does. */
export function stampOf(info: Deno.FileInfo | undefined): string {
  if (!info) return "";
  const { size, mtime, ctime, birthtime, ino, mode } = info;
  return [size, mtime?.getTime(), ctime?.getTime(), birthtime?.getTime(), ino, mode].join();
}

/** Whether an error says that the disk is full, or a file has reached its limit. */
export function isOutOfRoom(error: unknown): boolean {
  return /no space left|not enough space|quota exceeded|file too large/i.test(String(error));
}
