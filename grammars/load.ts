import { Language, type Node, Parser, type Tree } from "web-tree-sitter";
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

/** Parses `text`. The tree lives in WASM memory, so the caller must `delete()` it. */
export async function parse(grammar: GrammarName, text: string): Promise<Tree> {
  return (await parserFor(grammar)).parse(text)!;
}

/** What `read` makes of a text's tree. The tree is freed afterwards. */
export async function readTree<T>(
  grammar: GrammarName,
  text: string,
  read: (root: Node) => T,
): Promise<T> {
  const tree = await parse(grammar, text);
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}
