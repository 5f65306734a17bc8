// A bundle replaces this module with one that has the bytes inside: see scripts/bundle.ts.
import manifest from "../deno.json" with { type: "json" };

// Importing from a package is what makes Deno install it, and JSR list it as a dependency.
const GRAMMARS = {
  python: {
    file: "tree-sitter-python.wasm",
    npm: () => import("tree-sitter-python/package.json", { with: { type: "json" } }),
  },
  javascript: {
    file: "tree-sitter-javascript.wasm",
    npm: () => import("tree-sitter-javascript/package.json", { with: { type: "json" } }),
  },
  typescript: {
    file: "tree-sitter-typescript.wasm",
    npm: () => import("tree-sitter-typescript/package.json", { with: { type: "json" } }),
  },
  tsx: {
    file: "tree-sitter-tsx.wasm",
    npm: () => import("tree-sitter-typescript/package.json", { with: { type: "json" } }),
  },
  c: {
    file: "tree-sitter-c.wasm",
    npm: () => import("tree-sitter-c/package.json", { with: { type: "json" } }),
  },
  cpp: {
    file: "tree-sitter-cpp.wasm",
    npm: () => import("tree-sitter-cpp/package.json", { with: { type: "json" } }),
  },
  go: {
    file: "tree-sitter-go.wasm",
    npm: () => import("tree-sitter-go/package.json", { with: { type: "json" } }),
  },
  java: {
    file: "tree-sitter-java.wasm",
    npm: () => import("tree-sitter-java/package.json", { with: { type: "json" } }),
  },
  csharp: {
    file: "tree-sitter-c_sharp.wasm",
    npm: () => import("tree-sitter-c-sharp/package.json", { with: { type: "json" } }),
  },
  elixir: {
    file: "tree-sitter-elixir.wasm",
    npm: () => import("tree-sitter-elixir/package.json", { with: { type: "json" } }),
  },
};

/** A tree-sitter grammar that ships with the tool. */
export type GrammarName = keyof typeof GRAMMARS;

/** Every grammar that ships with the tool. */
export const GRAMMAR_NAMES = Object.keys(GRAMMARS) as GrammarName[];

/** Resolves a full `npm:` specifier, since a module from JSR or the web has no import map. */
function fileOfPackage(name: string, file: string): URL {
  const specifiers: Record<string, string> = manifest.imports;
  return new URL(import.meta.resolve(`${specifiers[name]}/${file}`));
}

/** Where a grammar's WASM is, in the grammar's own npm package. */
export async function locateGrammar(grammar: GrammarName): Promise<URL> {
  const { file, npm } = GRAMMARS[grammar];
  return fileOfPackage((await npm()).default.name, file);
}

/** The WASM of one grammar. */
export async function readGrammar(grammar: GrammarName): Promise<Uint8Array> {
  return await Deno.readFile(await locateGrammar(grammar));
}

/** The WASM of tree-sitter itself. */
export function readParserCore(): Promise<Uint8Array> {
  return Deno.readFile(fileOfPackage("web-tree-sitter", "web-tree-sitter.wasm"));
}
