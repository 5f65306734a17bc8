import type { Node } from "web-tree-sitter";
import type { ParsedSource, Site } from "../../instrument/language.ts";
import { argumentsOf, type Head, keywordValue, parameterNames, readHead } from "./heads.ts";
import { moduleName } from "./modules.ts";
import { whyOutOfReach } from "./project.ts";

/** A function: all the clauses of one name and arity in one module. */
export interface ElixirSite extends Site {
  /** Where each clause that has a body starts. */
  clauses: number[];
}

/** What surrounds a definition. */
interface Context {
  /** Empty outside any module. */
  module: string;
  /** Tells modules of one name apart. */
  id: number;
  /** Inside `quote`, which nothing below can undo. */
  quoted?: boolean;
  skip?: string;
}

interface Clause {
  head: Head;
  context: Context;
  call: Node;
  hasBody: boolean;
  line: number;
  skip?: string;
}

// Words are found in the text and then looked up in the tree, which is far cheaper than a walk.
const DEFINITION = /(?<![\w.:@])(?:Kernel\.)?defp?(?=[\s(])/g;
const STATEMENT_LISTS = new Set(["do_block", "else_block", "body", "block", "source"]);
const PLAIN_BLOCKS = new Set(["if", "unless", "for", "case", "cond", "with", "try", "describe"]);
const HIDES_USE = /import[\s(]+Kernel\s*,\s*(?:only:|except:\s*\[[^\]]*\buse:)/;
const QUOTED = "it is inside `quote`, where it is data until another module expands it";
const OUTSIDE: Context = { module: "", id: 0, skip: "it is not inside `defmodule` or `defimpl`" };

function inside(call: Node, outer: Context): Context {
  const word = call.child(0)!.text;
  if (word === "quote") return { ...outer, quoted: true, skip: QUOTED };
  if (word === "defmodule" || word === "defimpl") {
    const module = moduleName(call, outer.module);
    return { module, id: call.id, quoted: outer.quoted, skip: outer.quoted ? QUOTED : undefined };
  }
  const takesBlock = call.lastChild!.type === "do_block" || keywordValue(call, "do");
  if (outer.skip || PLAIN_BLOCKS.has(word) || !takesBlock) return outer;
  return { ...outer, skip: `it is inside \`${word}\`, a macro that may read its block` };
}

function contextOf(node: Node, known: Map<number, Context>): Context {
  const unknown: Node[] = [];
  let at: Node | null = node;
  for (; at && !known.has(at.id); at = at.parent) unknown.push(at);
  let context = at ? known.get(at.id)! : OUTSIDE;
  for (const ancestor of unknown.reverse()) {
    if (ancestor.type === "call") context = inside(ancestor, context);
    if (ancestor.isError) context = { ...context, skip: "the code round it did not parse" };
    known.set(ancestor.id, context);
  }
  return context;
}

/** Whether `call` is only the head in `defmacro def(head, body)` or the like. */
function isHead(call: Node): boolean {
  const head = call.parent!.childForFieldName("operator")?.type === "when" ? call.parent! : call;
  const list = head.parent!;
  return list.type === "arguments" && list.namedChild(0)!.id === head.id &&
    /^def(macro)?p?$/.test(list.parent!.child(0)!.text);
}

function clauseAt(tree: Node, start: number, end: number, known: Map<number, Context>): Clause[] {
  const word = tree.descendantForIndex(start, end);
  if (!word || !["identifier", "dot"].includes(word.type) || word.startIndex !== start) return [];
  const call = word.parent!;
  if (call.type !== "call") return [];
  const [head, body] = argumentsOf(call);
  const parent = call.parent!;
  // `@def value` sets an attribute.
  if (!head || parent.type === "unary_operator") return [];
  if (isHead(call)) return [];
  const context = contextOf(parent, known);
  const misplaced = word.type === "dot"
    ? "a clause is written `Kernel.def`, which a mark cannot stand in for"
    : STATEMENT_LISTS.has(parent.type)
    ? undefined
    : "a clause is part of an expression, not a statement of its own";
  return [{
    head: readHead(head),
    context,
    call,
    hasBody: body !== undefined || call.lastChild!.type === "do_block",
    line: head.startPosition.row + 1,
    skip: context.skip ?? (call.hasError ? "it did not parse" : misplaced),
  }];
}

function nameOf({ head, context }: Clause): string {
  const name = head.patterns ? `${head.name}/${head.patterns.length}` : head.name;
  return context.module ? `${context.module}.${name}` : name;
}

/** Every `def` and `defp` function of a source. */
export function locate(source: ParsedSource): ElixirSite[] {
  const known = new Map<number, Context>();
  const functions = new Map<string, Clause[]>();
  for (const { index, 0: word } of source.text.matchAll(DEFINITION)) {
    for (const clause of clauseAt(source.tree, index, index + word.length, known)) {
      const key = `${clause.context.id} ${clause.context.quoted} ${nameOf(clause)}`;
      if (!functions.has(key)) functions.set(key, []);
      functions.get(key)!.push(clause);
    }
  }
  const fileSkip = whyOutOfReach(source) ??
    (HIDES_USE.test(source.text) ? "the file hides Kernel's `use`, which marks need" : undefined);
  return [...functions.values()].flatMap((all): ElixirSite[] => {
    const clauses = all.filter((clause) => clause.hasBody);
    if (clauses.length === 0) return [];
    const [first] = clauses;
    return [{
      name: nameOf(first),
      kind: "function",
      line: all[0].line,
      params: parameterNames(all.map((clause) => clause.head)),
      scope: [first.call.startIndex, first.call.endIndex],
      skip: fileSkip ?? clauses.find((clause) => clause.skip)?.skip,
      clauses: clauses.map((clause) => clause.call.startIndex),
    }];
  });
}
