import type { Node } from "web-tree-sitter";

/** The named children of a node, without comments. */
export function parts(node: Node): Node[] {
  return node.namedChildren.filter((child) => !child.type.endsWith("comment"));
}

/** A node's text as the user wrote it, which may not be as it was parsed. */
export function written(node: Node, text: string): string {
  return text.slice(node.startIndex, node.endIndex);
}

/** The first named child of a node that is not a comment. */
export function firstPart(node: Node): Node | undefined {
  const first = node.firstNamedChild;
  return first?.type.endsWith("comment") ? parts(node)[0] : first ?? undefined;
}

/** What a `return` or `yield` gives. A line break ends it, though the grammar may read on. */
export function operandOf(node: Node): Node | undefined {
  const operand = firstPart(node);
  return operand?.startPosition.row === node.startPosition.row ? operand : undefined;
}

/** Whether `inner` starts within `outer`. */
export function startsIn(inner: Node, outer: Node): boolean {
  return inner.startIndex >= outer.startIndex && inner.startIndex < outer.endIndex;
}

/** The statements such as `"use strict"` that must stay first in a body or a file. */
export function directives(block: Node): Node[] {
  const found: Node[] = [];
  for (let node = block.firstNamedChild; node; node = node.nextNamedSibling) {
    if (node.type.endsWith("comment") || node.type === "hash_bang_line") continue;
    if (node.type !== "expression_statement" || node.firstChild?.type !== "string") break;
    found.push(node);
  }
  return found;
}

/** Where code can follow a statement on its line, and what must come between the two. */
export function after(statement: Node): { at: number; separator: string } {
  const closed = statement.lastChild?.type === ";";
  // Without a semicolon, a statement's range can take in a trailing comment.
  return closed
    ? { at: statement.endIndex, separator: "" }
    : { at: endOfCode(statement), separator: ";" };
}

/** The end of a node's last token. Without a semicolon, a block's range takes in the next comment. */
export function endOfCode(node: Node): number {
  let last = node;
  for (let child = last.lastChild; child; child = last.lastChild) {
    while (child?.type.endsWith("comment")) child = child.previousSibling;
    if (!child) break;
    last = child;
  }
  return last.endIndex;
}
