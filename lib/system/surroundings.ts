// Looking round a source for build files and neighbours. What we cannot read, no build can either.
import { existsSync } from "node:fs";
import { join } from "node:path";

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

/** A search that keeps each answer for a moment. */
export function brieflyKept<Question extends (string | number)[], Answer>(
  search: (...question: Question) => Answer,
): (...question: Question) => Answer {
  const kept = new Map<string, { found: Answer; until: number }>();
  return (...question) => {
    for (const [key, { until }] of kept) if (until < performance.now()) kept.delete(key);
    const key = question.join("\0");
    if (!kept.has(key)) {
      kept.set(key, { found: search(...question), until: performance.now() + FRESH_FOR_MS });
    }
    return kept.get(key)!.found;
  };
}
