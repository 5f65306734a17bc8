// C and C++ are read as tokens, not as a tree: before preprocessing, no grammar fits half of the
// valid files, while brackets and a few keywords are enough to find functions and their returns.

/** One arm of an `#if`, or the whole file. */
export interface Branch {
  start: number;
  end: number;
  /** Only a C++ compiler reads it. */
  cplusplus: boolean;
}

/** A word, literal or operator outside directives. */
export interface Token {
  text: string;
  at: number;
  line: number;
  column: number;
  word: boolean;
  branch: Branch;
  /** For a bracket, the index of its other half; -1 if there is none. */
  partner: number;
}

/** The start of a line that holds no token. */
export interface Line {
  at: number;
  line: number;
  branch: Branch;
  /** A directive without its `#`; absent if the line is blank or has only comments. */
  directive?: string;
  blank: boolean;
}

/** A file's tokens, with `#if` arms laid end to end so that brackets pair up. */
export interface Lexed {
  tokens: Token[];
  lines: Line[];
  /** The first bracket without a partner. */
  unpaired?: Token;
  /** Some `#if` arm opens or closes a bracket for the code round it. */
  conditionalBrackets: boolean;
  /** The lines with a quote that is never closed. */
  strayQuotes: number[];
}

const PIECE = new RegExp(
  [
    String.raw`(\r\n?|\n)`,
    String.raw`([ \t\f\v]+|\\[ \t]*\r?\n)`,
    String.raw`(//(?:[^\r\n\\]+|\\\r?\n|\\)*|/\*[^]*?(?:\*/|$))`,
    String.raw`((?:u8|[uUL])?R"([^\s()\\]{0,16})\([^]*?\)\5"|` +
    String.raw`"[^"\\\r\n]*(?:\\\r?[^][^"\\\r\n]*)*"|'[^'\\\r\n]*(?:\\.[^'\\\r\n]*)*')`,
    String.raw`([A-Za-z_$\x80-\uffff][\w$\x80-\uffff]*)`,
    String.raw`\.?\d(?:[eEpP][+-]|'?\w|\.)*|::|->|\.\.\.|<=>|<<|[<=!]=|&&|[^]`,
  ].join("|"),
  "g",
);
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

interface Conditional {
  outer: Branch;
  firstToken: number;
  dead: boolean;
  keptUneven: boolean;
}

function isEven(tokens: Token[], from: number): boolean {
  let depth = 0;
  for (let at = from; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === "{" || text === "(") depth++;
    else if (text === "}" || text === ")") depth--;
  }
  return depth === 0;
}

function pairBrackets(tokens: Token[]): Token | undefined {
  const open: number[] = [];
  let unpaired: Token | undefined;
  tokens.forEach((token, at) => {
    if (token.text.length > 1 || token.word) return;
    if ("([{".includes(token.text)) return void open.push(at);
    const opener = OPENERS[token.text];
    if (!opener) return;
    // A brace ends whatever was left open inside it.
    while (opener === "{" && open.length && tokens[open.at(-1)!].text !== "{") {
      const left = tokens[open.pop()!];
      unpaired ??= left;
    }
    if (tokens[open.at(-1)!]?.text !== opener) return void (unpaired ??= token);
    token.partner = open.pop()!;
    tokens[token.partner].partner = at;
  });
  return unpaired ?? tokens[open[0]];
}

/** Splits a source. `#if 0` is left out, and of arms with uneven brackets, all but the first. */
export function lex(text: string): Lexed {
  const lexed: Lexed = { tokens: [], lines: [], conditionalBrackets: false, strayQuotes: [] };
  const { tokens, lines } = lexed;
  const conditionals: Conditional[] = [];
  let branch: Branch = { start: 0, end: text.length, cplusplus: false };
  let line = 1, lineStart = 0;
  let start: Line | undefined = { at: 0, line, branch, blank: true };

  const obey = (directive: string, at: number): void => {
    const [, name, condition] = /^\s*(\w*)\s*([^]*)/.exec(directive)!;
    if (/^if/.test(name)) {
      conditionals.push({ outer: branch, firstToken: 0, dead: false, keptUneven: false });
    }
    const group = conditionals.at(-1);
    if (!group || !/^(if|el|endif)/.test(name)) return;
    if (!/^if/.test(name)) {
      branch.end = at;
      const uneven = !group.dead && !isEven(tokens, group.firstToken);
      if (group.dead || (uneven && group.keptUneven)) tokens.length = group.firstToken;
      group.keptUneven ||= uneven;
      lexed.conditionalBrackets ||= uneven;
    }
    if (name === "endif") return void (branch = conditionals.pop()!.outer);
    const asksForCpp = name !== "ifndef" && /^(defined\W*)?__cplusplus[^|]*$/.test(condition);
    branch = { start: at, end: text.length, cplusplus: group.outer.cplusplus || asksForCpp };
    group.firstToken = tokens.length;
    group.dead = /^0\s*$/.test(condition);
  };

  for (const piece of `${text}\n`.matchAll(PIECE)) {
    const [whole, newline, space, comment, literal, , word] = piece;
    if (newline) {
      if (start && start.at < text.length) lines.push(start);
      if (start?.directive !== undefined) obey(start.directive, piece.index);
      lineStart = piece.index + whole.length;
      start = { at: lineStart, line: ++line, branch, blank: true };
      continue;
    }
    if (start?.directive !== undefined) start.directive += space || comment ? " " : whole;
    else if (comment && start) start.blank = false;
    else if (whole === "#" && start) start.directive = "";
    else if (!space && !comment) {
      start = undefined;
      const at = piece.index;
      tokens.push({
        text: whole,
        at,
        line,
        column: at - lineStart,
        word: !!word,
        branch,
        partner: -1,
      });
    }
    if ((space || comment || literal) && whole.includes("\n")) line += whole.split("\n").length - 1;
  }
  lexed.unpaired = pairBrackets(tokens);
  lexed.strayQuotes = tokens.filter(({ text }) => text === '"' || text === "'").map(({ line }) =>
    line
  );
  return lexed;
}

/** Tells whether an offset of `text` lies in a string or character literal. */
export function quotedIn(text: string): (offset: number) => boolean {
  let quoted: Uint8Array | undefined;
  return (offset) => {
    if (!quoted) {
      quoted = new Uint8Array(text.length);
      for (const piece of text.matchAll(PIECE)) {
        if (piece[4]) quoted.fill(1, piece.index, piece.index + piece[0].length);
      }
    }
    return quoted[offset] === 1;
  };
}

/** The offset just after a token. */
export function endOf(token: Token): number {
  return token.at + token.text.length;
}

/** The index of the bracket that closes the one at `at`; else `at`. */
export function skipGroup(tokens: Token[], at: number): number {
  return Math.max(at, tokens[at]?.partner ?? -1);
}

/** The index of the `>` that closes the `<` at `at`, before `limit`; else `at`. */
export function skipAngles(tokens: Token[], at: number, limit: number): number {
  for (let next = at + 1, depth = 1; next < limit; next = skipGroup(tokens, next) + 1) {
    const { text } = tokens[next];
    if (text === "<" && tokens[next - 1].word) depth++;
    else if (text === ">" && --depth === 0) return next;
    else if (text === ";") break;
  }
  return at;
}

/** Tokens on one line, with a space wherever the source had a gap. */
export function spell(tokens: Token[]): string {
  const gap = (at: number): string => at && endOf(tokens[at - 1]) !== tokens[at].at ? " " : "";
  return tokens.map((token, at) => gap(at) + token.text.replace(/\\?\r?\n/g, "")).join("");
}
