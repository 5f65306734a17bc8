// Finds the statements, conditions and anonymous functions of a body.
import type { Node } from "web-tree-sitter";
import type { Site } from "../../../instrument/language.ts";
import { argumentsOf, operatorOf, parameterNames, partsOf, sidesOf } from "./heads.ts";

/** Where something of ours goes. Places at one offset go in their `order`. */
export interface Place {
  kind: "step" | "condition" | "function" | "open" | "close" | "block" | "end";
  at: number;
  line: number;
  order: number;
}

/** All the clauses of one name and arity in one module, or an anonymous function, or a test. */
export interface ElixirSite extends Site {
  /** Where each clause of a named function starts. */
  clauses: number[];
  /** The text of their heads. */
  heads?: string[];
  places: Place[];
  /** It is the `do` block of a test or of a setup. */
  block?: "test" | "setup";
  /** The function that an anonymous one stands in. */
  outer?: ElixirSite;
}

/** The function being read, and whether its statements count here. */
interface Scope {
  site: ElixirSite;
  /** In a call's arguments, which a macro may read, they do not. */
  isProbed: boolean;
}

const FORMS = new Set(["if", "unless", "case", "cond", "with", "for", "try", "receive"]);
/** These hold code as data, or print it. */
const READS_CODE =
  /^(quote|unquote(_splicing)?|dbg|assert|refute|(assert|refute)_received?|catch_\w+)$/;
const SECTION = /^(do|else|rescue|catch|after):\s*$/;
const OPAQUE = new Set(["string", "charlist", "sigil", "quoted_atom", "quoted_keyword"]);
/** Deeper code, such as a generated table, gets no probes. */
const DEEPEST = 400;

function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

/** Whether Elixir's own tree tells a statement's line, as it does not for a literal. */
function isLocated({ type }: Node): boolean {
  return type === "call" || type === "binary_operator";
}

/** An unquote fragment that fills a block may hold `->` clauses, before which nothing can stand. */
function mayBeClauses(node: Node, call: Node): boolean {
  const section = node.parent!.child(0)!.text.trim();
  return node.type === "call" && /^unquote(_splicing)?$/.test(node.child(0)!.text) &&
    !(/^(defp?|if|unless)$/.test(call.child(0)!.text) && /^do:?$/.test(section));
}

function isPlaceholder(node: Node): boolean {
  return node.type === "unary_operator" && /^&\d+$/.test(node.text);
}

/** How many arguments a capture takes. One that only names a function, as `&f(&1)` does, has none. */
function arityOf(capture: Node): number {
  const numbers = capture.descendantsOfType("unary_operator").filter(isPlaceholder)
    .map(({ text }) => Number(text.slice(1)));
  let body = partsOf(capture).at(-1)!;
  while (body.type === "block" && partsOf(body).length === 1) body = partsOf(body)[0];
  const passed = body.type === "call" ? argumentsOf(body) : [];
  const onlyNames = passed.length === numbers.length &&
    passed.every(({ text }, at) => text === `&${at + 1}`);
  return onlyNames || isPlaceholder(capture) ? 0 : Math.max(...numbers);
}

function patternsOf(clause: Node): Node[] {
  let left = clause.childForFieldName("left");
  while (left && operatorOf(left) === "when") left = sidesOf(left)[0];
  return !left ? [] : left.type === "arguments" ? partsOf(left) : [left];
}

function firstString(call: Node): string {
  const text = argumentsOf(call).find(({ type }) => type === "string")?.text;
  return text?.replace(/\s+/g, " ").replace(/^(.{60}).{2,}/u, '$1…"') ?? "";
}

/** What an anonymous function is called, going by where it stands. */
function placeName(node: Node): string {
  const parent = node.parent!, first = parent.namedChild(0)!;
  if (operatorOf(parent) === "=" && first.type === "identifier") return first.text;
  if (parent.type === "pair") return first.text.trim().replace(/:$/, "");
  if (parent.type !== "arguments" || parent.parent!.type !== "call") return "fn";
  const call = parent.parent!, string = firstString(call);
  const name = /([\w?!]+)\.?$/.exec(call.child(0)!.text)?.[1] ?? "fn";
  return `${name}${string && `(${string})`} callback`;
}

/** Reads the bodies of one source. */
export class BodyReader {
  readonly anonymous: ElixirSite[] = [];
  readonly #read: [start: number, end: number][] = [];
  #order = 0;
  #depth = 0;
  /** A line that has had its step gets no other, until a new body or round begins. */
  #steppedLine = 0;

  /** Whether a node is inside a body that has been read. */
  hasRead({ startIndex }: Node): boolean {
    return this.#read.some(([start, end]) => start <= startIndex && startIndex < end);
  }

  /** Adds the places of one `def` to its function. */
  clause(call: Node, site: ElixirSite): void {
    this.#read.push([call.startIndex, call.endIndex]);
    this.#sections(call, { site, isProbed: true }, true);
  }

  /**
   * Makes a function of the block of a test or a setup. ExUnit quotes a failing line from the file,
   * so nothing goes inside: the helper finds the block's own statements by their lines.
   */
  testBlock(call: Node, module: string): void {
    const block = call.lastChild!, word = call.child(0)!.text;
    if (block.type !== "do_block") return;
    const site = this.#site(call, `${module}.${word} ${firstString(call)}`.trim(), []);
    site.block = word.startsWith("setup") ? "setup" : "test";
    this.#place(site, "block", block.firstChild!.endIndex);
    for (const node of partsOf(block)) {
      if (!node.type.endsWith("_block") && isLocated(node)) this.#stepped(site, lineOf(node));
    }
    this.#place(site, "end", block.lastChild!.startIndex);
  }

  #site(node: Node, name: string, params: string[], outer?: ElixirSite): ElixirSite {
    const site: ElixirSite = {
      name,
      kind: "function",
      line: lineOf(node),
      lastLine: node.endPosition.row + 1,
      params,
      scope: [node.startIndex, node.endIndex],
      isAnonymous: true,
      clauses: [],
      places: [],
      outer,
    };
    this.anonymous.push(site);
    return site;
  }

  #place(site: ElixirSite, kind: Place["kind"], at: number, line: number = 0): void {
    site.places.push({ kind, at, line, order: this.#order++ });
    if (kind === "step") this.#stepped(site, line);
  }

  #stepped(site: ElixirSite, line: number): void {
    if (!(site.statementLines ??= []).includes(line)) site.statementLines.push(line);
    this.#steppedLine = line;
  }

  #statement(
    node: Node,
    scope: Scope,
    read: () => void = () => this.#expression(node, scope),
    isBare: boolean = false,
  ): void {
    const isStep = scope.isProbed && lineOf(node) !== this.#steppedLine;
    if (isStep && isBare) this.#place(scope.site, "open", node.startIndex);
    if (isStep) this.#place(scope.site, "step", node.startIndex, lineOf(node));
    read();
    if (isStep && isBare) this.#place(scope.site, "close", node.endIndex);
  }

  #condition(node: Node, scope: Scope): void {
    const isProbed = scope.isProbed && this.#steppedLine > 0 && node.type !== "boolean" &&
      node.type !== "atom";
    if (isProbed) this.#place(scope.site, "condition", node.startIndex, this.#steppedLine);
    this.#expression(node, scope);
    if (isProbed) { for (const _ of [1, 2]) this.#place(scope.site, "close", node.endIndex); }
  }

  /** The blocks of a call, whether written `do … end` or as keywords. */
  #sections(call: Node, scope: Scope, isFresh: boolean): void {
    const word = call.child(0)!.text, last = argumentsOf(call).at(-1);
    const read = (nodes: Node[], isBare: boolean): void => {
      if (isFresh) this.#steppedLine = 0;
      for (const node of nodes) {
        if (node.type.endsWith("_block")) read(partsOf(node), false);
        else if (node.type === "block" && isBare) read(partsOf(node), false);
        else if (node.type === "stab_clause") this.#stabClause(node, scope, word === "cond");
        else if (!mayBeClauses(node, call)) this.#statement(node, scope, undefined, isBare);
      }
    };
    for (const pair of last?.type === "keywords" ? partsOf(last) : []) {
      const value = pair.childForFieldName("value")!;
      if (SECTION.test(pair.child(0)!.text)) read([value], true);
      else this.#expression(value, { ...scope, isProbed: false });
    }
    if (call.lastChild!.type === "do_block") read(partsOf(call.lastChild!), false);
  }

  #stabClause(clause: Node, scope: Scope, hasCondition: boolean): void {
    const [condition] = hasCondition ? patternsOf(clause) : [];
    if (condition && condition.type !== "boolean" && condition.type !== "atom") {
      this.#statement(condition, scope, () => this.#condition(condition, scope), true);
    }
    const body = clause.childForFieldName("right");
    for (const node of body ? partsOf(body) : []) this.#statement(node, scope);
  }

  #form(call: Node, word: string, scope: Scope): void {
    const headers = argumentsOf(call).filter(({ type }) => type !== "keywords");
    for (const header of headers) {
      const operator = operatorOf(header);
      if (word === "if" || word === "unless") {
        if (header.type !== "list") this.#condition(header, scope);
      } else if (word === "with" && (operator === "<-" || operator === "=")) {
        this.#statement(sidesOf(header)[1], scope, undefined, true);
      } else this.#expression(header, { ...scope, isProbed: false });
    }
    this.#sections(call, scope, word === "for" && scope.isProbed);
  }

  #function(node: Node, params: string[], outer: ElixirSite, read: (scope: Scope) => void): void {
    const name = `${outer.name.replace(/\/\d+$/, "")}.${placeName(node)}`;
    const site = this.#site(node, name, params, outer), stepped = this.#steppedLine;
    this.#place(site, "function", node.startIndex);
    read({ site, isProbed: true });
    this.#place(site, "close", node.endIndex);
    this.#steppedLine = stepped;
  }

  #expression(node: Node, scope: Scope): void {
    if (OPAQUE.has(node.type) || !node.namedChildCount || this.#depth > DEEPEST) return;
    this.#depth++;
    const operator = node.type === "unary_operator" ? operatorOf(node) : "";
    if (node.type === "anonymous_function") {
      const clauses = partsOf(node);
      const heads = clauses.map((clause) => ({ name: "", patterns: patternsOf(clause) }));
      const isSound = heads.every(({ patterns }) =>
        patterns.length === heads[0].patterns.length &&
        !patterns.some(({ text }) => text.startsWith("unquote_splicing"))
      );
      if (isSound) {
        this.#function(node, parameterNames(heads), scope.site, (inner) => {
          for (const clause of clauses) {
            this.#steppedLine = 0;
            this.#stabClause(clause, inner, false);
          }
        });
      }
    } else if (operator === "&") {
      const params = Array.from({ length: Math.min(arityOf(node), 255) }, (_, at) => `&${at + 1}`);
      if (params.length) {
        this.#function(node, params, scope.site, ({ site }) => {
          this.#stepped(site, site.line);
          this.#expression(partsOf(node).at(-1)!, { site, isProbed: false });
        });
      }
    } else if (node.type === "call") {
      const word = node.child(0)!.text;
      if (FORMS.has(word)) this.#form(node, word, scope);
      else if (!READS_CODE.test(word) && node.lastChild!.type !== "do_block") {
        for (const part of partsOf(node)) this.#expression(part, { ...scope, isProbed: false });
      }
    } else if (operator !== "@") {
      for (const part of partsOf(node)) {
        this.#expression(part, scope);
      }
    }
    this.#depth--;
  }
}
