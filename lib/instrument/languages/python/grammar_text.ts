import type { Source } from "../../language.ts";

const TYPE_PARAMETERS = /^[ \t]*(?:(?:async[ \t]+)?def|class|type)[ \t]+[^\s([:=]+[ \t]*\[/gm;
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
    result += isDefault ? token.replace(/[^\r\n]/g, " ") : token;
  }
}

/** The source without what the grammar lacks: lone CRs as line ends, and `[T = int]`. */
export function textToParse({ text }: Pick<Source, "text">): string {
  text = text.replace(/\r(?!\n)/g, "\n");
  let result = "";
  for (const opening of text.matchAll(TYPE_PARAMETERS)) {
    const start = opening.index + opening[0].length;
    if (start < result.length) continue;
    result += text.slice(result.length, start) + (withoutDefaults(text, start) ?? "");
  }
  return result + text.slice(result.length);
}
