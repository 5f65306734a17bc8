import { tmpdir } from "node:os";
import { join } from "node:path";

/** The user's home folder. */
export function homeFolder(): string {
  return Deno.env.get("HOME") || Deno.env.get("USERPROFILE") || tmpdir();
}

/** Where this user's programs keep what they can make again. */
export function cacheFolder(): string {
  const usual = Deno.build.os === "darwin" ? "Library/Caches" : ".cache";
  return Deno.env.get("XDG_CACHE_HOME") || Deno.env.get("LOCALAPPDATA") ||
    join(homeFolder(), usual);
}
