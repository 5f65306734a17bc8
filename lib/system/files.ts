import { dirname, isAbsolute, join, relative, sep } from "node:path";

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
  return relative(folder, path).replaceAll(sep, "/");
}

/** A folder and all those above it, the nearest first. */
export function ancestry(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestry(dirname(folder))];
}

/** The folders that hold a file, the nearest first, and none above `root`. */
export function foldersAbove(path: string, root?: string): string[] {
  return ancestry(dirname(path)).filter((folder) => !root || isWithin(folder, root));
}

/**
 * Replaces a file in one step, keeping its mode and, where we may, its owner. The new content waits
 * in `staging`, a folder on the same disk.
 */
export function writeAtomically(
  path: string,
  content: Uint8Array | string,
  staging: string = dirname(path),
): void {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const old = entryAt(path);
  if (!old) Deno.mkdirSync(dirname(path), { recursive: true });
  const temporary = join(staging, `.ouroboros-${crypto.randomUUID()}.tmp`);
  try {
    Deno.writeFileSync(temporary, bytes, { createNew: true });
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

/** Removes `folder`, and those above it short of `top`, for as long as they are empty. */
export function removeEmptyFolders(folder: string, top: string): void {
  for (const each of ancestry(folder)) {
    if (each === top || !isWithin(each, top) || !entryAt(each)?.isDirectory) return;
    if ([...Deno.readDirSync(each)].length) return;
    Deno.removeSync(each);
  }
}

/** Changes whenever a file does. */
export function stampOf(info: Deno.FileInfo | undefined): string {
  if (!info) return "";
  return [info.size, info.mtime?.getTime(), info.ctime?.getTime(), info.ino, info.mode].join();
}
