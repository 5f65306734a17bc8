import { extname } from "node:path";
import { languageOfExtension } from "../languages/list.ts";
import { type Found, walk } from "../system/walk.ts";
import { holdsDependencies, holdsGeneratedCode } from "../workspace/source_files.ts";

const TOOL_CACHES =
  /^(__pycache__|_build|\.(pytest|mypy|ruff)_cache|\.(tox|nox|hypothesis|gradle|cache|elixir_ls))$/;

/** How files that compilers and linkers make begin. */
const SIGNATURES: [start: string, kind: string][] = [
  ["\x7fELF", "an ELF executable or object"],
  ["!<arch>\n", "a static library"],
  ["\xcf\xfa\xed\xfe", "a Mach-O executable or object"],
  ["\xca\xfe\xba\xbe", "a Java class or universal binary"],
  ["MZ\x90\0", "a Windows executable"],
  ["\0asm", "a WebAssembly module"],
  ["FOR1", "a BEAM module"],
  ["BC\xc0\xde", "LLVM bitcode"],
];

/** Whether something is the tool's or another tool's by-product, and no part of the work. */
function isByProduct(found: Found): boolean {
  const { name, isDirectory } = found;
  return name === ".git" || name === "debug.info" ||
    (isDirectory && (TOOL_CACHES.test(name) || holdsGeneratedCode(found)));
}

/** The files and links of a draft. A folder of installed packages counts as one entry. */
export function draftContents(draft: string): Found[] {
  return [...walk(draft, (folder) => !isByProduct(folder) && !holdsDependencies(folder))]
    .filter((found) => !isByProduct(found) && (!found.isDirectory || holdsDependencies(found)));
}

/** Why a file looks built rather than written, if it does. */
export function looksBuilt(path: string): string | undefined {
  if (languageOfExtension(extname(path))) return undefined;
  const file = Deno.openSync(path);
  const bytes = new Uint8Array(8192);
  try {
    const start = String.fromCharCode(...bytes.subarray(0, file.readSync(bytes) ?? 0));
    const kind = SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1];
    if (kind) return `looks built: it is ${kind}`;
    if (start.includes("\0")) return "looks built: it has a NUL byte in its first 8 KiB";
  } finally {
    file.close();
  }
}
