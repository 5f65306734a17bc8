import type { Definition } from "./locate.ts";
import { skipAngles, skipGroup, spell, type Token } from "./tokens.ts";
import {
  ATTRIBUTES,
  BUILT_IN,
  isMacroLike,
  QUALIFIERS,
  SPECIFIERS,
  TAGS,
  TYPE_OPERATORS,
} from "./words.ts";

/** One entry of a parameter list. */
export interface Parameter {
  /** Absent if it is unnamed. `...` stands for C's variable arguments. */
  name?: string;
  /** As written, without the name. */
  type: string;
  /** It is a C++ parameter pack. */
  pack?: boolean;
  /** A macro or an `#if` declares it, so the body may know it by another name or not at all. */
  hidden?: boolean;
  /** A macro stands at one end of it, and may declare further parameters. */
  besideMacro?: boolean;
  /** It is one word, which could as well be the argument of a macro. */
  bare?: boolean;
}

/** Stands for arguments that have no names in the source. */
export const UNSEEN_PARAMETERS: Parameter = { name: "...", type: "...", hidden: true };

const ANNOTATION = /^_*[a-z_]*_(unused|restrict)_*$|UNUSED|RESTRICT|ATTR/;

/** Whether the parentheses at `open` enclose a declarator, as in `int (*callback)(int)`. */
export function enclosesDeclarator(tokens: Token[], open: number): boolean {
  let at = open + 1;
  const after = tokens[tokens[open].partner + 1]?.text;
  while (tokens[at]?.word || tokens[at]?.text === "::") at++;
  return /^[*&^]/.test(tokens[at]?.text ?? "") && (at === open + 1 || after === "(");
}

function readParameter(
  tokens: Token[],
  from: number,
  to: number,
  isUsed: (name: string) => boolean,
): Parameter {
  let names: Token[] = [], hidden: Token | undefined;
  let typed = false, pack = false, end = to;
  for (let at = from, limit = to; at < limit; at++) {
    const { text, word } = tokens[at], next = at + 1 < limit ? tokens[at + 1].text : "";
    if (text === "=") limit = end = at;
    else if (text === "[") at = skipGroup(tokens, at);
    else if (text === "<") at = skipAngles(tokens, at, limit);
    else if (text === "...") pack = true;
    else if (text === "(") limit = enclosesDeclarator(tokens, at) ? skipGroup(tokens, at) : at;
    else if (next === "(" && (ATTRIBUTES.has(text) || TYPE_OPERATORS.has(text))) {
      typed ||= TYPE_OPERATORS.has(text);
      at = skipGroup(tokens, at + 1);
    } else if (next === "(" && isMacroLike(text) && !enclosesDeclarator(tokens, at + 1)) {
      at = skipGroup(tokens, at + 1);
      if (tokens[at - 1].word) hidden = tokens[at - 1];
      typed = true;
    } else if (QUALIFIERS.has(text) || text === "register" || (text === "this" && next)) continue;
    else if (!word || BUILT_IN.has(text) || next === "::" || next === "<") {
      [names, typed] = [[], true];
    } else if (TAGS.has(text) && tokens[at + 1]?.word && next) [names, typed] = [[], false];
    else if (typed && tokens[at - 1].text !== "::") names.push(tokens[at]);
    else typed = true;
  }
  const likely = names.filter((name) => !ANNOTATION.test(name.text));
  const plain = likely.filter(({ text }) => !isMacroLike(text));
  // Of `int size context`, one word is a macro, and only the body tells which.
  const used = plain.length > 1 ? plain.findLast(({ text }) => isUsed(text)) : undefined;
  const name = used ?? plain.at(-1) ?? likely[0];
  const rest = tokens.slice(from, end).filter((each) =>
    each !== name && !SPECIFIERS.has(each.text)
  );
  const type = spell(rest).replace(/ (?=[)[])/g, "");
  if (type === "...") return { ...UNSEEN_PARAMETERS };
  if (!name && hidden) return { name: hidden.text, type, hidden: true };
  const bare = end === from + 1 && !BUILT_IN.has(type);
  const besideMacro = name !== likely.at(-1) || opensWithMacro(tokens, from, name);
  return { name: name?.text, type, pack, bare, besideMacro, hidden: plain.length > 1 && !used };
}

/** Whether a word stands before the type, as in `CONTEXT int n` or `CONTEXT Item *item`. */
function opensWithMacro(tokens: Token[], from: number, name?: Token): boolean {
  const [first, second] = tokens.slice(from, from + 2);
  const isKeyword = [BUILT_IN, QUALIFIERS, SPECIFIERS, TAGS].some((words) => words.has(first.text));
  const isQualifier = QUALIFIERS.has(second.text) || second.text === "FAR";
  return first.word && !isKeyword && second.word && second !== name && !isQualifier &&
    ![first, second].some(({ text }) => ANNOTATION.test(text) || /^_[_A-Z]|const$/i.test(text));
}

/** The parameters between the parenthesis at `open` and its partner. */
export function readParameters(tokens: Token[], open: number): Parameter[] {
  const parameters: Parameter[] = [], close = tokens[open].partner;
  const isUsed = (name: string): boolean => {
    let brace = close;
    while (brace < tokens.length && tokens[brace].text !== "{") brace++;
    return tokens.slice(close, skipGroup(tokens, brace)).some(({ text }) => text === name);
  };
  for (let from = open + 1, at = from; at <= close; at++) {
    const { text } = tokens[at];
    if (text === "<" && tokens[at - 1].word) at = skipAngles(tokens, at, close);
    else if (text === "," || at === close || (text === "..." && tokens[at - 1].text === ",")) {
      if (text === "...") continue;
      const parameter = readParameter(tokens, from, at, isUsed);
      parameter.hidden ||= tokens.slice(from, at).some((each) =>
        each.branch !== tokens[open].branch
      );
      if (at > from && (parameter.type !== "void" || parameter.name)) parameters.push(parameter);
      from = at + 1;
    } else at = skipGroup(tokens, at);
  }
  return parameters;
}

/** The parameters of `f(a, b) int a; char *b;`, whose declarations end before `body`. */
export function readOldStyleParameters(tokens: Token[], open: number, body: number): Parameter[] {
  const close = tokens[open].partner;
  const declarations = spell(tokens.slice(close + 1, body)).split(";");
  return tokens.slice(open + 1, close).filter((token) => token.word).map(({ text: name }) => {
    const declarator = new RegExp(`(\\**)\\s*\\b${name.replaceAll("$", "\\$")}\\b`);
    const declaration = declarations.find((each) => declarator.test(each)) ?? `int ${name}`;
    const base = declaration.replace(/[\s*]*\w+\s*(,.*)?$/, "");
    return { name, type: `${base} ${declarator.exec(declaration)?.[1] ?? ""}`.trim() };
  });
}

/** Whether a parameter is surely one variable whose address can be taken. */
export function hasAddress(
  { file: { tokens }, head, open }: Definition,
  parameter: Parameter,
): boolean {
  const { name, hidden, pack, besideMacro } = parameter;
  return !!name && !hidden && !pack && !besideMacro &&
    !tokens.slice(head.open, open).some(({ text }) => text === "register");
}
