// A release replaces this module with one that has the bytes inside: see scripts/embedded_wasm.ts.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../deno.json" with { type: "json" };
import { refusals } from "../lib/refusal.ts";
import { inTemporaryFolder, writeAtomically } from "../lib/system/files.ts";
import { callProgram } from "../lib/system/programs.ts";
import { cacheFolder } from "../lib/system/user_folders.ts";
import type { GrammarName } from "./names.ts";

const CONFIGURATION = fileURLToPath(new URL("../deno.json", import.meta.url));

/** A file of a package in deno.json, as `npm:NAME@VERSION/FILE`. */
function specifierOf(name: string, file: string): string {
  return `${(manifest.imports as Record<string, string>)[name]}/${file}`;
}

function grammarFile(grammar: GrammarName): [npmPackage: string, file: string] {
  const npmName = { tsx: "typescript", csharp: "c-sharp" }[grammar as string] ?? grammar;
  const fileName = grammar === "csharp" ? "c_sharp" : grammar;
  return [`tree-sitter-${npmName}`, `tree-sitter-${fileName}.wasm`];
}

/** Where a grammar's WASM is once `deno install` has fetched its whole package. */
export function locateGrammar(grammar: GrammarName): string {
  return fileURLToPath(import.meta.resolve(specifierOf(...grammarFile(grammar))));
}

/**
 * Nine tenths of a grammar's package are C sources and native builds. So another Deno fetches it,
 * with the user's registry settings and our lock, into a folder that is then thrown away.
 */
async function fetchWasm(npmPackage: string, file: string): Promise<Uint8Array> {
  const script = `import "${npmPackage}/package.json" with { type: "json" };
    console.log(import.meta.resolve("${specifierOf(npmPackage, file)}"));`;
  return await inTemporaryFolder(async (folder) => {
    const { code, stdout, stderr } = await callProgram(
      Deno.execPath(),
      ["run", "--quiet", "--frozen", "--config", CONFIGURATION, "-"],
      { input: script, env: { DENO_DIR: folder, NO_COLOR: "1" } },
    );
    if (code === 0) return await Deno.readFile(new URL(stdout.trim()));
    throw refusals.grammarNotFetched(npmPackage, stderr.split("\n")[0]);
  });
}

/** The WASM of one grammar. */
export async function readGrammar(grammar: GrammarName): Promise<Uint8Array> {
  const [npmPackage, file] = grammarFile(grammar);
  const name = specifierOf(npmPackage, file).slice("npm:".length);
  const kept = join(cacheFolder(), "ouroboros/grammars", name);
  const found = [locateGrammar(grammar), kept].find(existsSync);
  if (found) return await Deno.readFile(found);
  const bytes = await fetchWasm(npmPackage, file);
  writeAtomically(kept, bytes);
  return bytes;
}

/** Where the WASM of tree-sitter itself is. */
export function locateParserCore(): string {
  return fileURLToPath(import.meta.resolve(specifierOf("web-tree-sitter", "web-tree-sitter.wasm")));
}

/** The WASM of tree-sitter itself. */
export function readParserCore(): Promise<Uint8Array> {
  return Deno.readFile(locateParserCore());
}
