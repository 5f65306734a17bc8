// What the tokens before a `{` declare. Macros are told from names by their spelling and place.
import { enclosesDeclarator, type Parameter, readParameters } from "./parameters.ts";
import { endOf, skipAngles, skipGroup, spell, type Token } from "./tokens.ts";
import {
  ATTRIBUTES,
  BUILT_IN,
  CONDITIONS,
  isMacroLike,
  QUALIFIERS,
  SPECIFIERS,
  TYPE_OPERATORS,
} from "./words.ts";

/** The head of a function. Numbers are indexes of tokens. */
export interface FunctionHead {
  kind: "function";
  /** The classes and namespaces that qualify the name in place, then the name. */
  path: string[];
  /** Where the specifiers and result type begin. */
  start: number;
  /** Where the qualified name begins. */
  qualified: number;
  name: number;
  /** The parenthesis that opens the parameters. */
  open: number;
  parameters: Parameter[];
  role: "ordinary" | "constructor" | "destructor" | "conversion" | "macro" | "lambda";
  /** The result type surrounds the name, as that of a function pointer does. */
  tangled: boolean;
  /** The `->` before a trailing result type. */
  arrow?: number;
  /** The `:` before a constructor's initialisers. */
  colon?: number;
}

/** What a brace opens. After an `expression`, the declaration goes on. */
export type Head =
  | FunctionHead
  | { kind: "namespace" | "class"; path: string[] }
  | { kind: "expression" | "other" };

/** A name and the parentheses after it. */
interface Application {
  name: number;
  open: number;
}

interface Outline extends Pick<FunctionHead, "start" | "tangled" | "arrow" | "colon"> {
  applications: Application[];
  /** The last `class`, `namespace` or the like. */
  keyword?: number;
  assigns?: boolean;
}

function operatorParameters(tokens: Token[], at: number, limit: number): number {
  let open = tokens[at + 1].text === "(" ? at + 3 : at + 2;
  while (open < limit && tokens[open].text !== "(") open++;
  return open;
}

/** The last token of the `requires` clause at `from`. */
function endOfConstraint(tokens: Token[], from: number, limit: number): number {
  let at = from;
  do {
    at += at === from ? 1 : 2;
    if (tokens[at].text === "requires") {
      at = tokens[at + 1].text === "(" ? skipGroup(tokens, at + 1) + 1 : at + 1;
    } else if (tokens[at].text === "::") at++;
    at = tokens[at + 1]?.text === "<" ? skipAngles(tokens, at + 1, limit) : skipGroup(tokens, at);
    if (tokens[at + 1]?.text === "|") at++;
  } while (at + 2 < limit && /^(&&|\||::|and|or)$/.test(tokens[at + 1].text));
  return at;
}

function outline(tokens: Token[], from: number, to: number, cpp: boolean): Outline {
  const found: Outline = { start: from, tangled: false, applications: [] };
  const { applications } = found;
  for (let at = from; at < to; at++) {
    const { text, word } = tokens[at], next = tokens[at + 1].text;
    if (text === "=") return { ...found, assigns: true };
    if (text === ":") return { ...found, colon: at };
    if (text === "->") return { ...found, arrow: at };
    if (cpp && text === "requires" && applications.length) break;

    if (cpp && text === "requires") {
      at = endOfConstraint(tokens, at, to);
      found.start = at + 1;
    } else if (cpp && text === "template" && next === "<") {
      at = skipAngles(tokens, at + 1, to);
      found.start = at + 1;
      found.keyword = undefined;
      applications.length = 0;
    } else if (cpp && text === "operator") {
      const open = operatorParameters(tokens, at, to);
      if (open < to) applications.push({ name: at, open });
      at = skipGroup(tokens, open);
    } else if (/^(struct|union|enum)$/.test(text) || (cpp && /^(class|namespace)$/.test(text))) {
      if (tokens[at - 1]?.text !== "enum") found.keyword = at;
    } else if (next === "(" && (ATTRIBUTES.has(text) || TYPE_OPERATORS.has(text))) {
      at = skipGroup(tokens, at + 1);
    } else if (text === "(" && enclosesDeclarator(tokens, at)) found.tangled = true;
    else if (text === "(" && tokens[skipGroup(tokens, at) + 1].text === "(") {
      applications.push({ name: at, open: skipGroup(tokens, at) + 1 }); // int (name)(void)
      at = skipGroup(tokens, skipGroup(tokens, at) + 1);
    } else if (word && !BUILT_IN.has(text) && !QUALIFIERS.has(text)) {
      const name = at;
      if (next === "<") at = skipAngles(tokens, at + 1, to);
      let open = at + 1;
      if (tokens[open].text !== "(" || enclosesDeclarator(tokens, open)) continue;
      if (tokens[skipGroup(tokens, open) + 1].text === "(") {
        if (endOf(tokens[at]) !== tokens[open].at) continue;
        open = skipGroup(tokens, open) + 1; // int PREFIXED(name)(void)
      }
      applications.push({ name, open });
      at = skipGroup(tokens, open);
    } else at = skipGroup(tokens, at);
  }
  return found;
}

function nameOf(tokens: Token[], { name, open }: Application): string {
  const { text } = tokens[name];
  if (text === "(") return spell(tokens.slice(name + 1, open - 1));
  if (text !== "operator" && tokens[name + 1].text === "<") return text;
  return spell(tokens.slice(name, open)).replace(/^operator (?=[^\w:])/, "operator").replace(
    " []",
    "[]",
  );
}

/** Reads `a::B<T>::` backwards from a name, and gives where it begins. */
function qualify(tokens: Token[], name: number, start: number, path: string[]): number {
  let first = name;
  while (first - 2 >= start && tokens[first - 1].text === "::") {
    let at = first - 2;
    for (let depth = 0; at > start && (depth || tokens[at].text === ">"); at--) {
      if (tokens[at].text === ")") at = Math.max(start + 1, tokens[at].partner);
      else depth += Number(tokens[at].text === ">") - Number(tokens[at].text === "<");
    }
    if (!tokens[at].word || BUILT_IN.has(tokens[at].text)) return first - 1;
    path.unshift(tokens[at].text);
    first = at;
  }
  return first;
}

function functionHead(
  tokens: Token[],
  found: Outline,
  applied: Application,
  owner?: string,
): FunctionHead {
  const { start, tangled, arrow, colon } = found, { name, open } = applied;
  const destroys = name > start && tokens[name - 1].text === "~";
  const path = [(destroys ? "~" : "") + nameOf(tokens, applied)];
  const qualified = qualify(tokens, name - Number(destroys), start, path);
  const role = destroys
    ? "destructor"
    : path.at(-1) === (path.at(-2) ?? owner)
    ? "constructor"
    : /^operator (?!(new|delete|co_await)\b)/.test(path.at(-1)!)
    ? "conversion"
    : "ordinary";
  const parameters = readParameters(tokens, open);
  return {
    kind: "function",
    path,
    start,
    qualified,
    name,
    open,
    parameters,
    role,
    tangled,
    arrow,
    colon,
  };
}

/** Whether a result type stands before the name, as it does not before a macro's. */
function isDeclared(tokens: Token[], head: FunctionHead, cpp: boolean, oldStyle: boolean): boolean {
  const name = head.path.at(-1)!;
  if (head.role !== "ordinary" || oldStyle || name === "main") return true;
  const before = tokens.slice(head.start, head.qualified)
    .findLast(({ text }) => !SPECIFIERS.has(text) && !QUALIFIERS.has(text) && text[0] !== '"');
  if (!before || /^(noexcept|override|final|struct|union|enum|class)$/.test(before.text)) {
    return false;
  }
  const strict = !cpp || isMacroLike(name) || before.text === ")";
  const named = head.parameters.some((parameter) => parameter.name || !parameter.bare);
  const literal = head.parameters.some((parameter) => /^[\d"]/.test(parameter.type));
  return !literal && (!strict || named || !head.parameters.length);
}

function scopeHead(tokens: Token[], keyword: number, to: number): Head {
  const kind = tokens[keyword].text;
  let path: string[] = [];
  for (let at = keyword + 1; at < to && tokens[at].text !== ":"; at = skipGroup(tokens, at) + 1) {
    const { text, word } = tokens[at];
    if (text === "<") at = skipAngles(tokens, at, to);
    if (!word || /^(final|inline)$/.test(text) || tokens[at + 1].text === "(") continue;
    if (/^(::|inline)$/.test(tokens[at - 1].text)) path.push(text);
    else if (!path.length || !isMacroLike(text) || isMacroLike(path[0])) path = [text];
  }
  return kind === "enum"
    ? { kind: "other" }
    : { kind: kind === "namespace" ? kind : "class", path };
}

/** Where a head is read. */
export interface Setting {
  cpp: boolean;
  /** The class whose body this is. */
  owner?: string;
  /** Parameter declarations follow the head, so its bare words are names. */
  oldStyle?: boolean;
}

/** Reads the tokens from `from` up to `to`, where a brace follows. */
export function readHead(tokens: Token[], from: number, to: number, setting: Setting): Head {
  const { cpp, owner, oldStyle = false } = setting;
  const last = tokens[to - 1];
  if (from === to) return { kind: "other" };
  if (last.text[0] === '"' || last.text === "export") return { kind: "namespace", path: [] };
  const lead = last.text === ")" ? last.partner - 1 : to - 1;
  const constrains = cpp && tokens[lead]?.text === "requires" &&
    /^(requires|&&|\||and|or)$/.test(tokens[lead - 1]?.text);
  const found = outline(tokens, from, to, cpp);
  if (found.assigns || constrains) return { kind: "expression" };

  const heads = found.applications
    .filter(({ name, open }) => name > (found.keyword ?? -1) && tokens[open].partner > open)
    .map((applied) => functionHead(tokens, found, applied, owner));
  if (heads.some(({ name }) => CONDITIONS.has(tokens[name].text))) return { kind: "other" };
  const declared = heads.filter((head) => isDeclared(tokens, head, cpp, oldStyle));
  const head =
    declared.findLast(({ name, role }) => role !== "ordinary" || !isMacroLike(tokens[name].text)) ??
      declared.findLast(({ open, parameters }) =>
        found.keyword === undefined ||
        // In `enum Sign UNDERLYING(unsigned char) {`, no parameter has a name.
        (tokens[open].partner === to - 1 && parameters.every(({ name }) => name))
      );
  if (head?.colon !== undefined && (last.word || last.text === ">")) return { kind: "expression" };
  if (head) return head;
  if (found.keyword !== undefined) return scopeHead(tokens, found.keyword, to);
  const macro = heads.at(-1);
  if (!macro) return { kind: "other" };
  if (macro.colon !== undefined && (last.word || last.text === ">")) return { kind: "expression" };
  const call = spell(tokens.slice(macro.name, tokens[macro.open].partner + 1));
  return { ...macro, role: "macro", path: [call], parameters: [] };
}
