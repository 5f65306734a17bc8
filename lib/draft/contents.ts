import { extname } from "node:path";
import { TRACE_NAME } from "../format/limits.ts";
import { languageOfExtension } from "../languages/list.ts";
import { compiledKind, startOf } from "../system/compiled.ts";
import { type Found, walk } from "../system/walk.ts";
import { holdsCache, holdsDependencies, holdsGeneratedCode } from "../workspace/folder_kinds.ts";

/** Whether something is the tool's or another tool's by-product, and no part of the work. */
function isByProduct(found: Found): boolean {
  const { name, isDirectory } = found;
  return name === ".git" || name === TRACE_NAME ||
    (isDirectory && (holdsCache(found) || holdsGeneratedCode(found)));
}

/** The files and links of a draft. A folder of installed packages counts as one entry. */
export function draftContents(draft: string): Found[] {
  return [...walk(draft, (folder) => !isByProduct(folder) && !holdsDependencies(folder))]
    .filter((found) => !isByProduct(found) && (!found.isDirectory || holdsDependencies(found)));
}

/** Why a file looks built rather than written, if it does. */
export function looksBuilt(path: string): string | undefined {
  if (languageOfExtension(extname(path))) return undefined;
  const kind = compiledKind(path);
  if (kind) return `looks built: it is ${kind}`;
  if (startOf(path, 8192).includes("\0")) {
    return "looks built: it has a NUL byte in its first 8 KiB";
  }
}
