import { skipGroup, type Token } from "./tokens.ts";
import { CONDITIONS, TAGS } from "./words.ts";

/** Indexes of a statement's first and last token. */
export type Span = [first: number, last: number];

/** What matters in a function's body. */
export interface Body {
  /** Its own `return` statements that have a value and can be edited. */
  returns: Span[];
  /** Braces that are not its own blocks, each with the index where its statement begins. */
  nested: { start: number; open: number }[];
  coroutine: boolean;
}

const BOUNDARY = /^([;{}:)]|else|do|try)$/;

/** Whether a `return` inside the brace at `open` leaves the function round it. */
export function isOwnBlock(tokens: Token[], start: number, open: number): boolean {
  const before = tokens[open - 1];
  if (TAGS.has(tokens[start].text)) return false;
  if (before.text === "]") return tokens[before.partner + 1].text === "["; // [[likely]]
  if (before.text !== ")" && BOUNDARY.test(before.text)) return true;
  const lead = before.text === ")" ? before.partner - 1 : open - 1;
  if (!tokens[lead]?.word) return false;
  if (CONDITIONS.has(tokens[lead].text) || tokens[lead - 1]?.text === "if") return true;
  // FOREACH(x) { } is a loop, but ON_EXIT(x) { }; may hide a lambda.
  const after = tokens[skipGroup(tokens, open) + 1]?.text;
  return BOUNDARY.test(tokens[lead - 1]?.text) && !/^([;,().]|->)$/.test(after) &&
    !/^(mutable|noexcept|constexpr)$/.test(tokens[lead].text);
}

/** The index of the `;` that ends the statement at `from`, or -1. */
function semicolon(tokens: Token[], from: number): number {
  for (let at = from + 1; at < tokens.length; at = skipGroup(tokens, at) + 1) {
    const { text } = tokens[at];
    if (text === ";") return at;
    if (/^(}|return|case|else|if|break)$/.test(text)) break;
  }
  return -1;
}

/** Reads the tokens from `from` up to `to`. */
export function readBody(tokens: Token[], from: number, to: number): Body {
  const body: Body = { returns: [], nested: [], coroutine: false };
  for (let at = from, start = from, enclosedTo = -1; at < to; at++) {
    const { text, branch } = tokens[at];
    if (text === "(" || text === "[") enclosedTo = Math.max(enclosedTo, tokens[at].partner);
    else if (text === "{" && (at < enclosedTo || !isOwnBlock(tokens, start, at))) {
      if (at > enclosedTo) body.nested.push({ start, open: at });
      at = skipGroup(tokens, at);
    } else if (text === ";" || text === "{" || text === "}") start = at + 1;
    else if (text === "co_await" || text === "co_yield" || text === "co_return") {
      body.coroutine = true;
    } else if (text === "return" && at > enclosedTo && tokens[at + 1].text !== ";") {
      const end = semicolon(tokens, at);
      if (tokens[end]?.branch === branch) body.returns.push([at, end]);
    }
  }
  return body;
}

/** The last token of the statement at `first`; -1 where a macro makes it unclear. */
function endOfStatement(tokens: Token[], first: number): number {
  const pending: string[] = [];
  for (let at = first; at < tokens.length;) {
    const { text } = tokens[at];
    if (CONDITIONS.has(text) || text === "do" || text === "try") {
      pending.push(text);
      at += tokens[at + 1].text === "constexpr" ? 2 : 1;
      if (CONDITIONS.has(text)) at = skipGroup(tokens, at) + 1;
      continue;
    }
    let last = text === "{" ? skipGroup(tokens, at) : text === ";" ? at : semicolon(tokens, at);
    for (at = -1; last >= 0 && at < 0 && pending.length;) {
      const begun = pending.pop(), next = tokens[last + 1]?.text;
      if (begun === "do") last = semicolon(tokens, last);
      else if (begun === "if" && next === "else") at = last + 2;
      else if ((begun === "try" || begun === "catch") && next === "catch") at = last + 1;
    }
    if (at < 0) return last;
  }
  return -1;
}

/** The statements from `from` up to `to`, as far as they can be told apart. */
export function statements(tokens: Token[], from: number, to: number): Span[] {
  const spans: Span[] = [];
  for (let at = from, last; at < to; at = last + 1) {
    last = endOfStatement(tokens, at);
    if (last < at || last >= to) break;
    spans.push([at, last]);
  }
  return spans;
}
