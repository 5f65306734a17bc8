// Looking round a source for build files and neighbours. What we cannot read, no build can either.
import { existsSync } from "node:fs";
import { join } from "node:path";

/** The entries of a folder; none if it does not exist yet or is closed to us. */
export function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}

/** Whether a folder holds anything of one of these names. */
export function holdsAny(folder: string, names: string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}

/** The text of a file; empty if it cannot be read. */
export function textOf(path: string): string {
  try {
    return Deno.readTextFileSync(path);
  } catch {
    return "";
  }
}
