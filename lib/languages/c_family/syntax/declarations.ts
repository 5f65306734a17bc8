// Reads `const int *a = 0, b[3]`, as a field, a local or a typedef. What a macro may have bent is left out.
import { enclosesDeclarator } from "./parameters.ts";
import { skipAngles, skipGroup, spell, type Token } from "./tokens.ts";
import { BUILT_IN, isMacroLike, QUALIFIERS, TAGS } from "./words.ts";

/** One name that a declaration declares. */
export interface Declarator {
  name: string;
  /** As written, without the name and the brackets of an array. */
  type: string;
  form: "plain" | "array" | "bits";
  isInitialised: boolean;
}

const STORAGE =
  /^(static|mutable|constexpr|inline|thread_local|_Thread_local|__thread|__extension__)$/;
const NO_DECLARATION =
  /^(return|goto|break|continue|throw|delete|new|else|case|sizeof|using|typedef|friend|template|operator|extern|register|virtual|explicit|namespace|asm|__asm__|co_\w+|and|or|not|xor)$/;

/** Where the type ends: after its one name or its run of built-in words, and their qualifiers. */
function endOfType(tokens: Token[], from: number, to: number): number | undefined {
  let at = from, seen: "name" | "built-in" | undefined;
  for (; at < to; at++) {
    const { text, word } = tokens[at];
    if (NO_DECLARATION.test(text)) return undefined;
    if (STORAGE.test(text) || QUALIFIERS.has(text) || (TAGS.has(text) && !seen)) continue;
    if (BUILT_IN.has(text) && seen !== "name") seen = "built-in";
    else if (text === "::" && seen !== "built-in") seen = undefined;
    else if (text === "<" && seen === "name" && skipAngles(tokens, at, to) > at) {
      at = skipAngles(tokens, at, to);
    } else if (word && !seen) seen = "name";
    else break;
  }
  return seen && at;
}

function readDeclarator(tokens: Token[], from: number, to: number, base: string): Declarator[] {
  let at = from;
  while (at < to && (/^[*&]/.test(tokens[at].text) || QUALIFIERS.has(tokens[at].text))) at++;
  const type = `${base} ${spell(tokens.slice(from, at).filter(({ text }) => /^[*&]/.test(text)))}`
    .trim();
  const { text: name, word } = tokens[at], next = at + 1 < to ? tokens[at + 1].text : "";
  if (
    name === "(" && next === "*" && tokens[at].partner === at + 3 && enclosesDeclarator(tokens, at)
  ) {
    const isPointer = tokens[at + 2].word && tokens[at + 4].text === "(";
    return isPointer
      ? [{ name: tokens[at + 2].text, type: `${type} (*)()`, form: "plain", isInitialised: false }]
      : [];
  }
  if (
    at >= to || !word || NO_DECLARATION.test(name) || BUILT_IN.has(name) || !/^[={(:[]?$/.test(next)
  ) return [];
  const rest = next === "[" ? skipGroup(tokens, at + 1) + 1 : at + 1;
  const isInitialised = rest < to && /^[={(]$/.test(tokens[rest].text);
  if (next === "[" && ((rest === at + 3 && !isInitialised) || (rest < to && !isInitialised))) {
    return [];
  }
  return [{
    name,
    type,
    form: next === "[" ? "array" : next === ":" ? "bits" : "plain",
    isInitialised,
  }];
}

/** The declarators from `from` up to `to`, each of the type `base`. */
export function readDeclarators(
  tokens: Token[],
  from: number,
  to: number,
  base: string,
): Declarator[] {
  const found: Declarator[] = [];
  for (let start = from, at = from; at <= to; at = skipGroup(tokens, at) + 1) {
    if (at < to && tokens[at].text === "<" && tokens[at - 1].word) at = skipAngles(tokens, at, to);
    if (at < to && tokens[at].text !== ",") continue;
    if (at > start) found.push(...readDeclarator(tokens, start, at, base));
    if (at === to) break;
    start = at + 1;
  }
  return found;
}

/** What the tokens from `from` up to `to` declare; nothing if they may be anything else. */
export function readDeclaration(tokens: Token[], from: number, to: number): Declarator[] {
  const end = endOfType(tokens, from, to);
  if (end === undefined || end >= to) return [];
  if (tokens.slice(from, to + 1).some(({ branch }) => branch !== tokens[from].branch)) return [];
  const base = spell(tokens.slice(from, end).filter(({ text }) => !STORAGE.test(text)));
  if (tokens[end].text === "[" && /\bauto\b/.test(base)) return boundNames(tokens, end);
  if (tokens[end + 1]?.text === "[" && /^&/.test(tokens[end].text)) {
    return boundNames(tokens, end + 1);
  }
  // In `unsigned WIDE;` or `Type name UNUSED`, the last word is no name.
  return readDeclarators(tokens, end, to, base).filter(({ name }) =>
    !isMacroLike(name) || /^_[A-Z]/.test(name) && /[a-z]/.test(name)
  );
}

/** The names of a structured binding. */
function boundNames(tokens: Token[], open: number): Declarator[] {
  return tokens.slice(open, skipGroup(tokens, open)).filter(({ word }) => word)
    .map(({ text }) => ({ name: text, type: "auto", form: "plain", isInitialised: true }));
}
