import type { Node } from "web-tree-sitter";
import { statementsIn } from "./statements.ts";

/** What an example's last comment says that it prints. */
export interface ExpectedOutput {
  text: string;
  isUnordered: boolean;
  /** A probe's own comments would hide it from `go test`. */
  isCrowded: boolean;
}

/** Reads the output comment of an example's body, as go/doc does. */
export function expectedOutput(body: Node): ExpectedOutput | undefined {
  const comments = body.descendantsOfType("comment") as Node[];
  const first = comments.findLastIndex((comment, at) =>
    !at || comment.startPosition.row > comments[at - 1].endPosition.row + 1 ||
    /\S/.test(between(body, comments[at - 1], comment)) || trailsCode(body, comments[at - 1])
  );
  const lines = comments.slice(first).filter(({ text }) => !/^\/\/[a-z0-9]+:[a-z0-9]/.test(text))
    .map(({ text }) => text.startsWith("/*") ? text.slice(2, -2) : text.replace(/^\/\/ ?/, ""));
  const all = lines.join("\n").replace(/[ \t\r]+$/gm, "").replace(/\n{3,}/g, "\n\n");
  const [, unordered, text] = /^\s*(unordered )?output:([^]*)/i.exec(all) ?? [];
  if (text === undefined) return undefined;
  const lastRow = statementsIn(body).at(-1)?.endPosition.row ?? -1;
  const isCrowded = comments[first].startPosition.row <= lastRow;
  return { text: text.trim(), isUnordered: !!unordered, isCrowded };
}

function between(body: Node, one: Node, next: Node): string {
  return body.text.slice(one.endIndex - body.startIndex, next.startIndex - body.startIndex);
}

function trailsCode(body: Node, comment: Node): boolean {
  return /\S[ \t]*$/.test(body.text.slice(0, comment.startIndex - body.startIndex));
}
