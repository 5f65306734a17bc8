import { dirname, join } from "node:path";

export type Files = Record<string, string | Uint8Array>;

/** Writes files below a folder, by relative path. */
export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(folder, name)), { recursive: true });
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    Deno.writeFileSync(join(folder, name), bytes);
  }
}

/** Runs `use` on a temporary folder that holds `files`, and removes it afterwards. */
export async function withFolder<T>(files: Files, use: (folder: string) => T | Promise<T>) {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ouroboros-test-" }));
  try {
    writeFiles(folder, files);
    return await use(folder);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
