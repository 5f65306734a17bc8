import type { GrammarName } from "../../../../grammars/load.ts";
import type { SourceText } from "../../../instrument/language.ts";

/** Whether a source is TypeScript, so that inserted code needs types. */
export function isTypeScript(source: SourceText): boolean {
  return source.extension.includes("ts");
}

/** The grammar of a source. Most of Flow's annotations read as TypeScript's. */
export function grammar(source: SourceText): GrammarName {
  if (source.extension === ".tsx") return "tsx";
  if (isTypeScript(source)) return "typescript";
  return /@(no)?flow\b/.test(source.text.slice(0, 2000)) ? "tsx" : "javascript";
}
