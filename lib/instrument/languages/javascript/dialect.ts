import type { GrammarName } from "../../../../grammars/load.ts";
import type { Source } from "../../language.ts";

/** Whether a source is TypeScript, so that inserted code needs types. */
export function isTypeScript(source: Source): boolean {
  return source.extension.includes("ts");
}

/** The grammar of a source. Most of Flow's annotations read as TypeScript's. */
export function grammar(source: Source): GrammarName {
  if (source.extension === ".tsx") return "tsx";
  if (isTypeScript(source)) return "typescript";
  return /@(no)?flow\b/.test(source.text.slice(0, 2000)) ? "tsx" : "javascript";
}

/** `import("a").B` and `typeof import("a")`, which the grammar cannot read in most types. */
const IMPORTED_TYPE =
  /(?<=typeof )import\((["'])[\w@./:~#$-]+\1\)|\bimport\((["'])[\w@./:~#$-]+\2\)(?=\.)/g;
/** `in` and `out` before a type parameter, and the `type` of `export type *`. */
const UNKNOWN_MODIFIER =
  /\b(?:in out|in|out)(?<=[<,]\s{0,20}(?:in out|in|out))(?= [A-Z]\w*(?: extends| =|[,>]))|\btype(?<=export type)(?= \*)/g;
/** The grammars take no bare `&` in JSX. Anywhere else, `|` can stand where it does. */
const LONE_AMPERSAND = /&(?<!&&)(?!&)/g;

/**
 * Respells valid code that the grammar stumbles on, with every offset the same. So text that is
 * copied into an edit or a name must come from the source, and not from a node.
 */
export function textToParse(source: Source): string {
  const syntax = grammar(source);
  let { text } = source;
  if (syntax !== "typescript" && /<\/\w*>|\/>/.test(text)) text = text.replace(LONE_AMPERSAND, "|");
  if (syntax === "javascript") return text;
  return text.replace(IMPORTED_TYPE, (found) => "i".repeat(found.length))
    .replace(UNKNOWN_MODIFIER, (found) => " ".repeat(found.length));
}
