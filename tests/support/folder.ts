import { basename, dirname, join } from "node:path";
import { ifPresent, removeTree } from "../../lib/system/files.ts";
import { cacheFolder } from "../../lib/system/user_folders.ts";

export type Files = Record<string, string | Uint8Array>;

/** Writes files below a folder, by relative path. */
export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(folder, name)), { recursive: true });
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    Deno.writeFileSync(join(folder, name), bytes);
  }
}

/** Removes what a `run` in a folder keeps in the user's cache. */
function removeScratchOf(folder: string) {
  const scratches = join(cacheFolder(), "ouroboros");
  for (const { name } of ifPresent(() => [...Deno.readDirSync(scratches)]) ?? []) {
    if (name.startsWith(`${basename(folder)}-`)) removeTree(join(scratches, name));
  }
}

/** Runs `use` on a temporary folder that holds `files`, and removes it afterwards. */
export async function withFolder<T>(files: Files, use: (folder: string) => T | Promise<T>) {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ouroboros-test-" }));
  try {
    writeFiles(folder, files);
    return await use(folder);
  } finally {
    removeScratchOf(folder);
    Deno.removeSync(folder, { recursive: true });
  }
}
