// Points build tools at folders that a confined command may write.
import { join } from "node:path";
import type { ConfinedCommand } from "../languages/about.ts";
import { gathered } from "../languages/list.ts";
import { entryAt, writeChanged } from "../system/files.ts";
import { cacheFolder } from "../system/user_folders.ts";

/** Makes a project's cache. Once a command has run it may hold links, so we never write there again. */
export function prepareCache(cache: string): void {
  if (entryAt(cache)) return;
  Deno.mkdirSync(cache, { recursive: true });
  for (const files of gathered("cacheFiles")) writeChanged(cache, files());
}

/** The cache of all confined commands. Where it cannot be made, the project's own serves. */
export function sharedCacheOr(cache: string): string {
  const shared = join(cacheFolder(), "ouroboros", "confined");
  try {
    Deno.mkdirSync(shared, { recursive: true, mode: 0o700 });
    return Deno.realPathSync(shared);
  } catch {
    return cache;
  }
}

/** The variables to add for a confined command. */
export function toolVariables(confined: ConfinedCommand): Record<string, string> {
  const { temporary, cache } = confined;
  return Object.assign(
    { TMPDIR: temporary, TMP: temporary, TEMP: temporary, XDG_CACHE_HOME: cache },
    ...gathered("confinedVariables").map((variablesFor) => variablesFor(confined)),
  );
}
