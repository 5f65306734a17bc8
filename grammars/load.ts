import { Language, type Node, Parser } from "web-tree-sitter";
import type { GrammarName } from "./names.ts";
import { readGrammar, readParserCore } from "./wasm.ts";

export type { GrammarName };

let core: Promise<void> | undefined;
const parsers = new Map<GrammarName, Promise<Parser>>();

async function createParser(grammar: GrammarName): Promise<Parser> {
  core ??= readParserCore().then((wasmBinary) => Parser.init({ wasmBinary }));
  const [bytes] = await Promise.all([readGrammar(grammar), core]);
  return new Parser().setLanguage(await Language.load(bytes));
}

/** The parser of a grammar, loaded on first use and kept. */
export function parserFor(grammar: GrammarName): Promise<Parser> {
  if (!parsers.has(grammar)) parsers.set(grammar, createParser(grammar));
  return parsers.get(grammar)!;
}

/** What `read` makes of a text's tree. The tree lives in WASM memory, and is freed afterwards. */
export async function readTree<T>(
  grammar: GrammarName,
  text: string,
  read: (root: Node) => T,
): Promise<T> {
  const tree = (await parserFor(grammar)).parse(text)!;
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}
