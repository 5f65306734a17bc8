import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { shortHash } from "../instrument/text.ts";
import { entryAt, stampOf } from "../system/files.ts";
import { walk } from "../system/walk.ts";
import { VERSION } from "../version.ts";

const DECIDE_WRAPPING = "lib/format lib/instrument lib/languages lib/workspace lib/run runtimes";

/** The tool's files: those of a checkout that wrap, or else the bundle and the program. */
function ownFiles(): string[] {
  if (!import.meta.url.startsWith("file:")) return [];
  const here = fileURLToPath(import.meta.url), top = dirname(dirname(dirname(here)));
  if (!here.endsWith(".ts") || !entryAt(join(top, "runtimes"))) return [here, Deno.execPath()];
  const found = DECIDE_WRAPPING.split(" ").flatMap((folder) => [...walk(join(top, folder))]);
  return [join(top, "deno.lock"), ...found.filter(({ isFile }) => isFile).map(({ path }) => path)];
}

/** Changes whenever the tool does. It is taken once, since a server keeps the code that it loaded. */
export const TOOL_STAMP: string = shortHash(
  [VERSION, import.meta.url, ...ownFiles().map((path) => stampOf(entryAt(path)))].join(),
  8,
);
