// A function's statements, from its tokens. Where a macro or an #if could hide another structure, a
// statement gets no braces or no probe, or the function gets none.
import type { Block, Statement } from "../../../instrument/statements.ts";
import { isOwnBlock } from "./bodies.ts";
import { type Declarator, readDeclaration } from "./declarations.ts";
import type { Definition } from "./locate.ts";
import { macrosOf } from "./skips.ts";
import { type Branch, endOf, skipGroup, type Token } from "./tokens.ts";
import { isFreedIn } from "./uses.ts";
import { isMacroLike } from "./words.ts";

/** A function's statements, and what their probes need. */
export interface Flow {
  body: Block;
  /** By the keys that stand in the statements' `locals`. */
  locals: Map<string, Declarator>;
  /** Where a loop's header runs again and calls something, with the line there. */
  rounds: { at: number; line: number }[];
}

type Scope = Map<string, { key: string; branch: Branch }>;

interface Read extends Statement {
  /** The index of its last token. */
  last: number;
  /** It may end in a macro for several statements, so braces round it could change it. */
  isOpen?: boolean;
  /** A macro opens it with a block, as `TRY {` does, and the next macro may go on with it. */
  isMacroBlock?: boolean;
}

class Unsure extends Error {}

const BEGINS_STATEMENT = /^(if|for|while|do|switch|try|return|goto|break|continue)$/;
const NEVER_ENDS = /^(return|goto|break|continue|throw|exit|_exit|abort|longjmp|siglongjmp)$/;
/** These tie the next statement to themselves, or hide statements. */
const BINDING_DIRECTIVE =
  /^\s*(include|pragma(?!\s+(\w+\s+diagnostic|warning|message|(end)?region)))/;

class FlowReader {
  readonly locals = new Map<string, Declarator>();
  readonly rounds: Flow["rounds"] = [];
  readonly #tokens: Token[];
  readonly #definition: Definition;

  constructor(definition: Definition) {
    this.#definition = definition;
    this.#tokens = definition.file.tokens;
  }

  #isMacro(at: number): boolean {
    const { text } = this.#tokens[at];
    return isMacroLike(text) || macrosOf(this.#definition.file).has(text);
  }

  /** The index of the bracket that closes `text` at `at`. */
  #closing(at: number, text: string): number {
    const open = this.#tokens[at];
    if (open.text !== text || open.partner < at) throw new Unsure();
    return this.#together(at, open.partner);
  }

  /** `last`, if the preprocessor keeps or drops it with `first`. */
  #together(first: number, last: number): number {
    if (this.#tokens[first].branch !== this.#tokens[last].branch) throw new Unsure();
    return last;
  }

  declare(declarators: Declarator[], { branch }: Token, scope: Scope): void {
    for (const declarator of declarators) {
      const key = `${declarator.name} ${this.locals.size}`;
      this.locals.set(key, declarator);
      scope.set(declarator.name, { key, branch });
    }
  }

  /** Declares what the tokens declare, and gives the locals that have a value after them. */
  #localsOf(from: number, to: number, scope: Scope): string[] {
    const tokens = this.#tokens, declared = readDeclaration(tokens, from, to);
    const isCpp = this.#definition.dialect === "cpp";
    // `T name()` declares a function, as all such do in C.
    const variables = declared.filter(({ name }) => {
      const at = from +
        tokens.slice(from, to).findIndex((token, place) => place && token.text === name);
      return tokens[at + 1].text !== "(" || (isCpp && tokens[at + 2].text !== ")");
    });
    // A word before a name may declare it in a way that was not understood, and hide an outer one.
    for (let at = from + 1; at < to; at = skipGroup(tokens, at) + 1) {
      if (tokens[at - 1].word || tokens[from].text === "register") scope.delete(tokens[at].text);
    }
    this.declare(variables, tokens[from], scope);
    const keys = tokens.slice(from, to).flatMap(({ text }, place) => {
      const local = scope.get(text), isMember = /^(\.|->|::)$/.test(tokens[from + place - 1].text);
      const isThere = local && local.branch.start <= tokens[from].at &&
        tokens[from].at < local.branch.end;
      const isUnset = variables.some(({ name, isInitialised }) => name === text && !isInitialised);
      return isThere && !isMember && !isUnset && !isFreedIn(tokens, from, to, text)
        ? [local.key]
        : [];
    });
    return [...new Set(keys)];
  }

  /** The index after the labels at `at`. */
  #afterLabels(at: number): number {
    for (const tokens = this.#tokens;;) {
      let colon = tokens[at + 1]?.text === "(" && this.#isMacro(at)
        ? skipGroup(tokens, at + 1) + 1
        : at + 1;
      if (tokens[at].text === "case") {
        for (colon = at; tokens[colon].text !== ":"; colon = skipGroup(tokens, colon) + 1) {
          if (/^[?;}]$/.test(tokens[colon].text)) throw new Unsure();
        }
      }
      if (!tokens[at].word || tokens[colon]?.text !== ":") return at;
      at = this.#together(at, colon) + 1;
    }
  }

  /** The statements between two braces. */
  braced(open: number, outer: Scope, isSwitch: boolean = false): Block {
    const tokens = this.#tokens, close = this.#closing(open, "{"), scope = new Map(outer);
    const statements: Read[] = [];
    for (
      let at = open + 1, first;
      (first = this.#afterLabels(at)) < close;
      at = statements.at(-1)!.last + 1
    ) {
      const read = this.#statement(first, scope), before = statements.at(-1);
      const goesOn = before?.isMacroBlock && this.#isMacro(first);
      if (goesOn || (isSwitch && first === open + 1)) read.start = undefined;
      if (read.last >= close) throw new Unsure();
      statements.push(read);
    }
    return { start: endOf(tokens[open]), end: tokens[close].at, isBare: false, statements };
  }

  /** The block or bare statement at `at`, which the statement at `owner` governs. */
  #governed(
    owner: number,
    at: number,
    scope: Scope,
  ): { block: Block; last: number } {
    const tokens = this.#tokens;
    const open = tokens[this.#together(owner, at)].text === "[" ? skipGroup(tokens, at) + 1 : at;
    if (tokens[open].text === "{") {
      return { block: this.braced(open, scope), last: tokens[open].partner };
    }
    const read = this.#statement(this.#afterLabels(at), new Map(scope));
    if (read.isMacroBlock) read.isOpen = true;
    const { end, isOpen } = read;
    const block = { start: tokens[at].at, end, isBare: true, isOpen, statements: [read] };
    return { block, last: this.#together(owner, read.last) };
  }

  #made(
    first: number,
    last: number,
    kind: Statement["kind"],
    blocks: Block[] = [],
    locals: string[] = [],
  ): Read {
    const { at, line } = this.#tokens[first];
    return {
      start: at,
      end: endOf(this.#tokens[this.#together(first, last)]),
      line,
      kind,
      locals,
      blocks,
      last,
    };
  }

  #branch(first: number, outer: Scope): Read {
    const tokens = this.#tokens, open = first + (tokens[first + 1].text === "constexpr" ? 2 : 1);
    const close = this.#closing(open, "("), scope = new Map(outer);
    const arms = [this.#governed(first, close + 1, scope)], next = arms[0].last + 1;
    if (tokens[next].text === "else") {
      arms.push(this.#governed(first, this.#together(first, next) + 1, scope));
    } else if (/ELSE|ELIF/.test(tokens[next].text)) throw new Unsure();
    const { last, block: { isOpen } } = arms.at(-1)!;
    const read = { ...this.#made(first, last, "branch", arms.map(({ block }) => block)), isOpen };
    if (!isOpen || arms.length > 1) return read;
    return open === first + 1 && this.#isExpression(open, close)
      ? { ...read, condition: [endOf(tokens[open]), tokens[close].at] }
      : { ...read, kind: "other" };
  }

  /** Whether the condition in these parentheses surely declares nothing. */
  #isExpression(open: number, close: number): boolean {
    if (this.#definition.dialect === "c") return true;
    for (let at = open + 1; at < close; at = skipGroup(this.#tokens, at) + 1) {
      if (/^[;={]$/.test(this.#tokens[at].text)) return false;
    }
    return !this.#isMacro(open + 1) || skipGroup(this.#tokens, open + 2) < close - 1;
  }

  /** Notes the part of a loop's header that runs after each round, if it calls something. */
  #noteRound(from: number, to: number): void {
    const part = this.#tokens.slice(from, to);
    const mayDeclare = this.#definition.dialect !== "c" &&
      readDeclaration(this.#tokens, from, to).length > 0;
    if (
      !mayDeclare &&
      part.some(({ text }, at) =>
        text === "(" && part[at - 1]?.word && !this.#isMacro(from + at - 1)
      )
    ) {
      this.rounds.push({ at: endOf(this.#tokens[from - 1]), line: part[0].line });
    }
  }

  #loop(first: number, outer: Scope): Read {
    const tokens = this.#tokens, close = this.#closing(first + 1, "("), scope = new Map(outer);
    const ends: number[] = [];
    for (let at = first + 2; at < close; at = skipGroup(tokens, at) + 1) {
      if (tokens[at].text === ";") ends.push(at);
    }
    const colon = ends.length < 2 && tokens[first].text === "for"
      ? first + tokens.slice(first, close).findIndex(({ text }) => text === ":")
      : first;
    const isRange = colon > first;
    const declared = isRange ? readDeclaration(tokens, first + 2, colon) : [];
    this.declare(declared, tokens[first], scope);
    const parts = isRange
      ? []
      : [first + 1, ...ends].map((at, place) => [at + 1, ends[place] ?? close]);
    const locals = parts.flatMap(([from, to]) => from < to ? this.#localsOf(from, to, scope) : []);
    for (const [from, to] of parts.slice(Math.sign(ends.length))) this.#noteRound(from, to);
    const { block, last } = this.#governed(first, close + 1, scope);
    const keys = [...new Set([...locals, ...declared.map(({ name }) => scope.get(name)!.key)])];
    return { ...this.#made(first, last, "loop", [block], keys), isOpen: block.isOpen };
  }

  #statement(first: number, scope: Scope): Read {
    const tokens = this.#tokens, { text, word } = tokens[first];
    if (text === "if") return this.#branch(first, scope);
    if (text === "for" || text === "while") return this.#loop(first, scope);
    if (text === ";") return { ...this.#made(first, first, "other"), start: undefined };
    if (text === "{" || text === "switch") {
      const open = text === "{" ? first : this.#closing(first + 1, "(") + 1;
      const read = this.#made(first, this.#closing(open, "{"), "other", [
        this.braced(open, scope, text !== "{"),
      ]);
      return text === "{" ? { ...read, start: undefined } : read;
    }
    if (text === "do") {
      const { block, last } = this.#governed(first, first + 1, scope);
      const close = this.#closing(last + 2, "(");
      if (tokens[last + 1].text !== "while" || tokens[close + 1].text !== ";") throw new Unsure();
      this.#noteRound(last + 3, close);
      return { ...this.#made(first, close + 1, "other", [block]), start: undefined };
    }
    if (text === "try" && tokens[first + 1].text === "{") {
      const blocks = [this.braced(first + 1, scope)];
      let last = tokens[first + 1].partner;
      while (tokens[last + 1]?.text === "catch") {
        const open = this.#closing(last + 2, "(") + 1;
        blocks.push(this.braced(open, scope));
        last = this.#together(first, tokens[open].partner);
      }
      if (blocks.length === 1) throw new Unsure();
      return this.#made(first, last, "other", blocks);
    }
    if (/^(else|catch|})$/.test(text)) throw new Unsure();
    const next = word && tokens[first + 1].text === "("
      ? skipGroup(tokens, first + 1) + 1
      : first + 1;
    if (
      word && !NEVER_ENDS.test(text) && tokens[next].text === "{" && isOwnBlock(tokens, first, next)
    ) {
      const blocks = [this.braced(next, scope, /switch|dispatch/i.test(text))];
      return {
        ...this.#made(first, tokens[next].partner, "other", blocks),
        start: undefined,
        isMacroBlock: true,
      };
    }
    // A macro without a semicolon may be a statement, or the head of the next.
    if (word && !BEGINS_STATEMENT.test(text) && /^(}|case|default)$/.test(tokens[next].text)) {
      return { ...this.#made(first, next - 1, "other"), start: undefined, isOpen: true };
    }
    if (
      word && !BEGINS_STATEMENT.test(text) &&
      (BEGINS_STATEMENT.test(tokens[next].text) || (next > first + 1 && tokens[next].word))
    ) {
      const read = this.#statement(this.#together(first, next), scope);
      return {
        ...read,
        start: read.start && tokens[first].at,
        kind: read.kind === "simple" ? "other" : read.kind,
        isOpen: true,
      };
    }
    return this.#simple(first, scope);
  }

  #simple(first: number, scope: Scope): Read {
    const tokens = this.#tokens;
    let last = skipGroup(tokens, first) + 1;
    for (; tokens[last].text !== ";"; last = skipGroup(tokens, last) + 1) {
      const { text } = tokens[last], isMarked = tokens[first].text === "[";
      if (
        /^(}|else|case)$/.test(text) ||
        (BEGINS_STATEMENT.test(text) && !(isMarked && NEVER_ENDS.test(text)))
      ) throw new Unsure();
    }
    // A header may define any name as a macro.
    const isOpen = tokens[first].word && !NEVER_ENDS.test(tokens[first].text) &&
      /^([(;]|<<?)$/.test(tokens[first + 1].text);
    // A call that ends its block may never return, and a probe after it would seem to fall off the end.
    const mayLeave = /^(}|else|case|default)$/.test(tokens[last + 1].text) &&
      tokens[first + 1].text === "(" && tokens[first + 1].partner === last - 1;
    if (NEVER_ENDS.test(tokens[first].text) || tokens[first].text === "[" || mayLeave) {
      return { ...this.#made(first, last, "other"), isOpen };
    }
    return { ...this.#made(first, last, "simple", [], this.#localsOf(first, last, scope)), isOpen };
  }
}

/** A function's statements, or why they are not sure. `parameters` are those that a probe may read. */
export function readFlow(definition: Definition, parameters: Declarator[]): Flow | string {
  const { file: { tokens, lines }, open, close } = definition;
  const isBound = lines.some(({ at, directive }) =>
    directive && at > tokens[open].at && at < tokens[close].at && BINDING_DIRECTIVE.test(directive)
  );
  if (
    isBound ||
    tokens.slice(open, close).some(({ text }) =>
      /^(_+[Pp]ragma|__label__)$|PRAGMA|UNROLL/.test(text)
    )
  ) return "it holds an #include or a #pragma";
  const reader = new FlowReader(definition), scope: Scope = new Map();
  reader.declare(parameters, tokens[open], scope);
  try {
    const body = reader.braced(tokens[open].text === "try" ? open + 1 : open, scope);
    return { body, locals: reader.locals, rounds: reader.rounds };
  } catch (error) {
    // A TypeError is a statement that runs past the last token.
    if (!(error instanceof Unsure || error instanceof TypeError)) throw error;
    return "a macro or an #if hides where its statements end";
  }
}
