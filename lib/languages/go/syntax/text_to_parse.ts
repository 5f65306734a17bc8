import type { Source } from "../../../instrument/language.ts";
import { blanked } from "../../../instrument/text.ts";

// The grammar is older than Go, and one line that it cannot read may cost it the whole file.

const NOT_CODE = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)+'|\/\/.*|\/\*[^]*?\*\//g;

/** Since Go 1.26 `new` takes a value too, and a method may have type parameters since 1.27. */
const NEWER = /(?<![\w.]|func |\) )new\(|^func\s*\([^()]*\)\s*[\p{L}\d_]+\s*\[/gmu;

/** These start a type that cannot stand as a call's argument, or a value of that type. */
const TYPE_LITERAL = /^[\s*(]*(?:\[|(?:<-\s*)?chan\b|(?:map|func|struct|interface)\b)/;

/** The text with spaces for its comments and literals. */
export function codeOf(text: string): string {
  return text.replace(NOT_CODE, blanked);
}

/** Where the bracket at `open` closes, or the end of the code. */
function closing(code: string, open: number): number {
  let at = open;
  for (let depth = 0; at < code.length; at++) {
    if ("([{".includes(code[at])) depth++;
    else if (")]}".includes(code[at]) && --depth === 0) break;
  }
  return at;
}

/** What the grammar reads in place of the source, with every offset the same. */
export function textToParse({ text }: Pick<Source, "text">): string {
  if (text.search(NEWER) < 0) return text;
  const code = codeOf(text), units = text.split("");
  for (const { index, 0: found } of code.matchAll(NEWER)) {
    const open = index + found.length - 1, close = closing(code, open);
    if (close === code.length) continue;
    if (found !== "new(") {
      for (let at = open; at <= close; at++) units[at] = blanked(units[at]);
      continue;
    }
    units[index] = "N";
    // An index may be a type or a value.
    const argument = code.slice(open + 1, close);
    if (TYPE_LITERAL.test(argument)) {
      [units[open], units[close]] = "[]";
      const last = open + argument.trimEnd().length;
      if (code[last] === ",") units[last] = " ";
    }
  }
  return units.join("");
}
