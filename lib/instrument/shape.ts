import type { Parser } from "web-tree-sitter";

// What a formatter adds, drops or respells without changing the program.
const LAYOUT_ONLY =
  /^([;,()'"\n]|parenthesized_expression|empty_statement|escape_sequence|string_(fragment|content))$/;

/** The node types of a text in order, with their nesting, its number of comments, and any error. */
function shapeOf(parser: Parser, text: string): string {
  const tree = parser.parse(text)!;
  const cursor = tree.walk();
  const shape: string[] = [];
  let comments = 0;
  const counts = (type: string): boolean => !LAYOUT_ONLY.test(type) && !type.includes("comment");
  try {
    for (;;) {
      const type = cursor.nodeType;
      if (type.includes("comment")) comments++;
      if (counts(type)) shape.push(type);
      if (cursor.gotoFirstChild()) continue;
      for (;;) {
        if (counts(cursor.nodeType)) shape.push("");
        if (cursor.gotoNextSibling()) break;
        if (!cursor.gotoParent()) return [comments, tree.rootNode.hasError, ...shape].join("\n");
      }
    }
  } finally {
    cursor.delete();
    tree.delete();
  }
}

/** Whether two texts have one syntax tree, apart from layout and the spelling of its leaves. */
export function sameShape(parser: Parser, one: string, other: string): boolean {
  return shapeOf(parser, one) === shapeOf(parser, other);
}
