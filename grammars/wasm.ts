const LOCATIONS = {
  python: () => import.meta.resolve("tree-sitter-python/tree-sitter-python.wasm"),
  javascript: () => import.meta.resolve("tree-sitter-javascript/tree-sitter-javascript.wasm"),
  typescript: () => import.meta.resolve("tree-sitter-typescript/tree-sitter-typescript.wasm"),
  tsx: () => import.meta.resolve("tree-sitter-typescript/tree-sitter-tsx.wasm"),
  c: () => import.meta.resolve("tree-sitter-c/tree-sitter-c.wasm"),
  cpp: () => import.meta.resolve("tree-sitter-cpp/tree-sitter-cpp.wasm"),
  go: () => import.meta.resolve("tree-sitter-go/tree-sitter-go.wasm"),
  java: () => import.meta.resolve("tree-sitter-java/tree-sitter-java.wasm"),
  csharp: () => import.meta.resolve("tree-sitter-c-sharp/tree-sitter-c_sharp.wasm"),
  elixir: () => import.meta.resolve("tree-sitter-elixir/tree-sitter-elixir.wasm"),
};

/** A tree-sitter grammar that ships with the tool. */
export type GrammarName = keyof typeof LOCATIONS;

/** The WASM of one grammar, from the grammar's own npm package. */
export function readGrammar(grammar: GrammarName): Promise<Uint8Array> {
  return Deno.readFile(new URL(LOCATIONS[grammar]()));
}

/** The WASM of tree-sitter itself. */
export function readParserCore(): Promise<Uint8Array> {
  return Deno.readFile(new URL(import.meta.resolve("web-tree-sitter/web-tree-sitter.wasm")));
}
