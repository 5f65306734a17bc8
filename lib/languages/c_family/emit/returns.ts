import type { Edit } from "../../../instrument/language.ts";
import { type Span, statements } from "../syntax/bodies.ts";
import type { Definition } from "../syntax/locate.ts";
import { macrosOf } from "../syntax/skips.ts";
import { endOf, type Token } from "../syntax/tokens.ts";
import { CONDITIONS, isMacroLike, isNumberType } from "../syntax/words.ts";

/** The one token that a statement returns, parentheses aside. */
function loneToken(tokens: Token[], [keyword, semicolon]: Span): Token | undefined {
  let first = keyword + 1, last = semicolon - 1;
  while (tokens[first].partner === last && tokens[first].text === "(") {
    [first, last] = [first + 1, last - 1];
  }
  return first === last ? tokens[first] : undefined;
}

/** Whether a name may be a parameter or local variable, which `return` moves or elides. */
function mayBeLocal({ file, head }: Definition, name: Token, before: number): boolean {
  const { tokens } = file;
  if (!name.word || macrosOf(file).has(name.text)) return false;
  for (let at = head.open + 1; at < before; at++) {
    if (tokens[at].text !== name.text) continue;
    const { text, word } = tokens[at - 1];
    if (word ? !/^(return|else|case)$/.test(text) : /^([>*&,[})]|&&)$/.test(text)) return true;
    if (text === "(" && isMacroLike(tokens[at - 2].text)) return true;
  }
  return false;
}

/** Whether a result of this type is surely not an object with constructors. */
function isSimple(type?: string): boolean {
  return !!type && (isNumberType(type) || /[*&]( const)?$/.test(type));
}

/**
 * Records what each `return` gives. `type` is the result type, where the head tells it.
 *
 *     return a + b;   becomes   return OURO_RESULT a + b OURO_END;
 *     return local;   becomes   { OURO_NOTE(local) return local; }   where C++ may elide or move it
 */
export function returnEdits(
  definition: Definition,
  type: string | undefined,
  watches: string,
): Edit[] {
  const { file: { tokens }, dialect, body } = definition;
  return body.returns.flatMap(([keyword, semicolon]): Edit[] => {
    const lone = loneToken(tokens, [keyword, semicolon]), first = tokens[keyword + 1];
    const zero = lone && /^(0[lL]?|NULL)$/.test(lone.text);
    if (
      lone && dialect !== "c" && !isSimple(type) && (zero || mayBeLocal(definition, lone, keyword))
    ) {
      return [
        { at: tokens[keyword].at, text: `{ OURO_NOTE(${zero ? 0 : lone.text})` },
        { at: endOf(tokens[semicolon]), text: "}" },
      ];
    }
    const list = first.text === "{";
    if (list && (!type || type.endsWith("&"))) return [];
    const at = first.branch === tokens[keyword].branch ? first.at : endOf(tokens[keyword]);
    return [
      { at, text: list ? "OURO_RESULT ouro_result" : "OURO_RESULT" },
      { at: tokens[semicolon].at, text: watches ? `OURO_END_WATCHED(${watches})` : "OURO_END" },
    ];
  });
}

/**
 * The runs of statements, between `from` and the body's end, that can stand in a `try`. That is all
 * of them, unless the function returns one local variable: gcc before 14 elides its copy only if
 * it is declared in the outermost block.
 */
export function watchableRuns(definition: Definition, from: number, type?: string): Span[] {
  const { file: { tokens }, head, open, close, body } = definition;
  const whole: Span[] = [[from, close - 1]];
  const [name, ...others] = body.returns.map((span) => loneToken(tokens, span));
  const elides = name && !isSimple(type) && others.every((other) => other?.text === name.text) &&
    !head.parameters.some((parameter) => parameter.name === name.text) &&
    mayBeLocal(definition, name, body.returns[0][0]);
  if (!elides) return whole;

  const inner = tokens.slice(from, close);
  if (inner.some(({ text }) => text === "goto")) return [];
  const runs: Span[] = [];
  for (const [first, last] of statements(tokens, from, close)) {
    const edges = [first, last, last + 1];
    if (edges.some((at) => tokens[at].branch !== tokens[open].branch)) break;
    const { text } = tokens[first];
    if (CONDITIONS.has(text) || /^(do|try|throw)$/.test(text)) runs.push([first, last]);
    else if (tokens.slice(first, last).some((token) => token.text === name.text)) {
      if (text === "return" || last === close - 1) break;
      if (mayBeLocal(definition, name, last)) return [...runs, [last + 1, close - 1]];
    }
  }
  return runs;
}
