import type { SourceText } from "../../../instrument/language.ts";
import { grammar } from "./dialect.ts";

/** The grammars take no bare `&` in JSX. Anywhere else, `|` can stand where it does. */
const LONE_AMPERSAND = /&(?<!&&)(?!&)/g;
const CLOSING_TAG = /<\/\w*>|\/>/;
/** `import("a").B` and `typeof import("a")`, which the grammar cannot read in most types. */
const IMPORTED_TYPE = /\bimport\(["'][\w@./:~#$-]+["']\)(?:(?=\.)|(?<=typeof import\([^(]*))/g;
/** `in` and `out` before a type parameter. */
const VARIANCE = /\b(?:in out|out|in(?<=[<,]\s*in))(?= [A-Z]\w*(?: extends| =|,|\s*>))/g;
/** The grammar takes no escape in a template literal type. These are the usual ones. */
const ESCAPE = /\\./g, USUAL_ESCAPE = /[`\\nt]$/;
const TYPE_STAR = /\bexport type \*/g;
/** The blank before a line's first token, if that opens type parameters. */
const GENERIC_SIGNATURE = /[ \t](?=<(?:[A-Z\r\n]|const ))(?<=\n[ \t]+)/g;
const BLANK_OR_COMMENT = /^\s*(\/[/*]|\*|$)/;
const ENDS_A_TYPE = /([\w\]})"']|[^=]>)\s*$/;

/** The last line of code above the line that holds an offset. */
function codeAbove(text: string, offset: number): string {
  for (let end = text.lastIndexOf("\n", offset); end > 0;) {
    const start = text.lastIndexOf("\n", end - 1), line = text.slice(start + 1, end);
    if (!BLANK_OR_COMMENT.test(line)) return line.replace(/\s\/\/.*/s, "");
    end = start;
  }
  return "";
}

/** Without a semicolon, the grammar reads `<T>(a: T): T` as arguments of the type above it. */
function endSignatures(text: string): string {
  return text.replace(
    GENERIC_SIGNATURE,
    (blank, offset) => ENDS_A_TYPE.test(codeAbove(text, offset)) ? ";" : blank,
  );
}

/**
 * Respells valid code that the grammar stumbles on, with every offset the same. So text that is
 * copied into an edit or a name must come from the source, and not from a node.
 */
export function textToParse(source: SourceText): string {
  const syntax = grammar(source);
  let { text } = source;
  if (syntax === "typescript") text = endSignatures(text);
  else if (CLOSING_TAG.test(text)) text = text.replace(LONE_AMPERSAND, "|");
  if (syntax === "javascript") return text;
  return text.replace(IMPORTED_TYPE, (found) => "i".repeat(found.length))
    .replace(VARIANCE, (found) => " ".repeat(found.length))
    .replace(ESCAPE, (found) => USUAL_ESCAPE.test(found) ? "__" : found)
    .replace(TYPE_STAR, "export      *");
}
