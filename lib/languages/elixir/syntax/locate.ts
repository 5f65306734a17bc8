import { basename, dirname } from "node:path";
import type { Node } from "web-tree-sitter";
import type { ParsedSource, SourceText } from "../../../instrument/language.ts";
import { argumentsOf, type Head, keywordValue, parameterNames, readHead } from "./heads.ts";
import { moduleName } from "./modules.ts";
import { BodyReader, type ElixirSite } from "./bodies.ts";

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
const TEST_BLOCK = /^[ \t]*(test|property|setup|setup_all)(?=[\s(])/gm;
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

/** Why no function of this file can be wrapped. */
export function whyOutOfReach({ path, extension, text }: SourceText): string | undefined {
  const isLoadedEarly = path && extension === ".exs" &&
    (basename(path) === "mix.exs" || basename(dirname(path)) === "config");
  if (isLoadedEarly) return "Mix and releases load this file without the project's code";
  return HIDES_USE.test(text) ? "the file hides Kernel's `use`, which marks need" : undefined;
}

function readTests(
  { text, tree }: ParsedSource,
  known: Map<number, Context>,
  reader: BodyReader,
): void {
  if (!/\buse[\s(]+[\w.]*Case\b/.test(text)) return;
  for (const { index, 0: match, 1: word } of text.matchAll(TEST_BLOCK)) {
    const end = index + match.length, name = tree.descendantForIndex(end - word.length, end);
    const call = name?.type === "identifier" ? name.parent! : undefined;
    if (call?.type !== "call" || call.hasError || !STATEMENT_LISTS.has(call.parent!.type)) continue;
    const { skip, module } = contextOf(call.parent!, known);
    if (!skip && !reader.hasRead(call)) reader.testBlock(call, module);
  }
}

/** Every `def` and `defp` function of a source; in a scratch copy, tests and anonymous ones too. */
export function locate(source: ParsedSource): ElixirSite[] {
  const known = new Map<number, Context>(), reader = new BodyReader();
  const found = [...source.text.matchAll(DEFINITION)]
    .flatMap(({ index, 0: word }) => clauseAt(source.tree, index, index + word.length, known));
  const functions = Map.groupBy(
    found,
    (clause) => `${clause.context.id} ${clause.context.quoted} ${nameOf(clause)}`,
  );
  const fileSkip = whyOutOfReach(source), { disposable } = source.plan;
  const named = [...functions.values()].flatMap((all): ElixirSite[] => {
    const clauses = all.filter((clause) => clause.hasBody);
    if (clauses.length === 0) return [];
    const [first] = clauses;
    const site: ElixirSite = {
      name: nameOf(first),
      kind: "function",
      line: all[0].line,
      lastLine: clauses.at(-1)!.call.endPosition.row + 1,
      params: parameterNames(all.map((clause) => clause.head)),
      scope: [first.call.startIndex, first.call.endIndex],
      skip: fileSkip ?? clauses.find((clause) => clause.skip)?.skip,
      clauses: clauses.map((clause) => clause.call.startIndex),
      heads: clauses.map(({ call }) => argumentsOf(call)[0].text),
      places: [],
    };
    if (disposable && !site.skip) { for (const { call } of clauses) reader.clause(call, site); }
    return [site];
  });
  if (disposable && !fileSkip) readTests(source, known, reader);
  return [...named, ...reader.anonymous].sort((a, b) => a.scope[0] - b.scope[0]);
}
