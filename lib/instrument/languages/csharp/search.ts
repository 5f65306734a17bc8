import { join } from "node:path";

const NO_SOURCES = /^(\..*|bin|obj|node_modules)$/;
/** One search serves many files of a wrap, and a server still sees new files. */
const FRESH_FOR_MS = 2000;

/** The entries of a folder; none if it does not exist yet or is closed to us. */
export function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}

/** The path and text of each file with an ending, down to `levels` below a folder. */
export function textsBelow(folder: string, ending: string, levels: number): [string, string][] {
  return entriesOf(folder).flatMap(({ name, isDirectory, isFile }): [string, string][] => {
    const path = join(folder, name);
    if (isDirectory && levels > 0 && !NO_SOURCES.test(name)) {
      return textsBelow(path, ending, levels - 1);
    }
    try {
      return isFile && name.endsWith(ending) ? [[path, Deno.readTextFileSync(path)]] : [];
    } catch {
      // No build of ours could read it either.
      return [];
    }
  });
}

/** A search of a folder that keeps its last answer for a moment. */
export function brieflyKept<T>(
  search: (folder: string, levels: number) => T,
): (folder: string, levels: number) => T {
  let last: { folder: string; found: T; at: number } | undefined;
  return (folder, levels) => {
    if (last?.folder !== folder || performance.now() - last.at > FRESH_FOR_MS) {
      last = { folder, found: search(folder, levels), at: performance.now() };
    }
    return last.found;
  };
}
