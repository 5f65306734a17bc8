import type { Source } from "../../../instrument/language.ts";
import { withoutDedentsInBrackets } from "./brackets.ts";
import { withLegacyTextMasked } from "./declared_encoding.ts";
import { blanked } from "../../../instrument/text.ts";

const TYPE_PARAMETERS = /^[ \t]*(?:(?:async[ \t]+)?def|class|type)[ \t]+[^\s([:=]+[ \t]*\[/gm;
export const LAZY_IMPORT = /^([ \t]*)(lazy[ \t]+)(import|from)\b/gm;
const TOKEN = /#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[^]/y;

/** The type parameter list at `start`, with its defaults blanked; nothing if it is not one. */
function withoutDefaults(text: string, start: number): string | undefined {
  let result = "", depth = 1, isDefault = false;
  TOKEN.lastIndex = start;
  for (let token; (token = TOKEN.exec(text)?.[0]) && result.length < 2000;) {
    if (token === '""' || token === "''") return undefined;
    if ("([{".includes(token)) depth++;
    if (")]}".includes(token) && !--depth) return result;
    if (depth === 1 && (token === "=" || token === ",")) isDefault = token === "=";
    result += isDefault ? blanked(token) : token;
  }
}

/** The text with the defaults of type parameters, as in `[T = int]`, blanked. */
export function withoutTypeDefaults(text: string): string {
  let result = "";
  for (const opening of text.matchAll(TYPE_PARAMETERS)) {
    const start = opening.index + opening[0].length;
    if (start < result.length) continue;
    result += text.slice(result.length, start) + (withoutDefaults(text, start) ?? "");
  }
  return result + text.slice(result.length);
}

/** `lazy import a` becomes `import a`, and `{**a for a in b}` becomes `{_:a for a in b}`. */
function withoutSyntaxOf315(text: string): string {
  return text
    .replace(LAZY_IMPORT, (_, indent, lazy, word) => indent + word + " ".repeat(lazy.length))
    .replace(/\{(\s*)\*\*/g, "{$1_:");
}

/** The source without what the grammar misreads. Offsets hold, but lines may be joined. */
export function textToParse(source: Pick<Source, "text" | "encoding">): string {
  const text = withLegacyTextMasked(source).replace(/\r(?!\n)/g, "\n");
  return withoutDedentsInBrackets(withoutTypeDefaults(withoutSyntaxOf315(text)));
}
