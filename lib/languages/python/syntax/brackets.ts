// Inside brackets Python ignores indentation. The grammar does not: in
//
//   def f():
//       return (1 +
//   2)
//
// it ends the function before the `2`, and loses the definitions that follow.

import { endOfString, QUOTES } from "./strings.ts";

const TOKEN = /"""|'''|["'([{)\]}]|\\\r?\n|[#\n]/g;
const GAP = /\s*(?:#[^\n]*\s*)*/y;

/** From Python 3.12 an f-string may hold its own quote, and only a parser can find its end. */
function endsInsideField(text: string, start: number, end: number): boolean {
  if (!/[ft]r?$/i.test(text.slice(Math.max(start - 2, 0), start))) return false;
  const literal = text.slice(start, end);
  return literal.split("{").length > literal.split("}").length;
}

/** How far the line after some blanks and comments is indented, as the grammar counts it. */
function indentAfter(gap: string): number {
  return gap.slice(gap.lastIndexOf("\n") + 1).replaceAll("\t", "        ").length;
}

/** The text with each such line joined to the one above, by blanking what lies between them. */
export function withoutDedentsInBrackets(text: string): string {
  let result = "", depth = 0, statementIndent = 0;
  // They wait for the closing bracket, so that a broken source keeps its lines.
  const dedents: [number, number][] = [];
  TOKEN.lastIndex = 0;
  for (let found; (found = TOKEN.exec(text));) {
    const { 0: token, index } = found;
    if (token === "\n" || token === "#") {
      GAP.lastIndex = index;
      const indent = indentAfter(GAP.exec(text)![0]);
      TOKEN.lastIndex = GAP.lastIndex;
      if (!depth) statementIndent = indent;
      else if (indent < statementIndent) dedents.push([index, GAP.lastIndex]);
    } else if ("([{".includes(token)) {
      depth++;
    } else if (")]}".includes(token)) {
      if (depth && --depth) continue;
      for (const [start, end] of dedents.splice(0)) {
        result += text.slice(result.length, start) + " ".repeat(end - start);
      }
    } else if (QUOTES.includes(token)) {
      TOKEN.lastIndex = endOfString(text, TOKEN.lastIndex, token);
      if (endsInsideField(text, index, TOKEN.lastIndex)) break;
    }
  }
  return result + text.slice(result.length);
}
