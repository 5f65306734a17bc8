import type { Node } from "web-tree-sitter";
import type { ParsedSource, Site } from "../../../instrument/language.ts";
import { lineFinder } from "../../../instrument/text.ts";
import { nameDecoder } from "./declared_encoding.ts";
import { lambdaName } from "./lambdas.ts";
import { isDocstring, statementStarts } from "./statements.ts";

/** A `def` or a lambda. */
export interface PythonSite extends Site {
  /** The offset of `def`, or of `async`. */
  at: number;
  /** What stands before that on its line. */
  indent: string;
  /** It is in a class, yet its first parameter is no receiver. */
  isStatic: boolean;
}

/** A class or function that later definitions may lie in. */
interface Enclosing {
  end: number;
  /** What the qualified names inside it start with. */
  prefix: string;
  isClass: boolean;
}

// These libraries compile a function from its source or bytecode, and would choke on ours.
const COMPILER_IMPORT =
  /^\s*(?:import|from)\s+(?:[\w. ]+,\s*)*(?:numba|triton|taichi|torch|warp|cupyx|cython|pythran)\b/m;
const COMPILING_DECORATOR =
  /^@\s*(?:(?:numba|nb|ti|wp|cython)\.[\w.]+|(?:\w+\.)*(?:n?jit|jitclass|cfunc|(?:gu)?vectorize|stencil|script|script_method|rawkernel|register_jitable)|torch\.compile)\s*(?:\(|$|#)/;
// As in `fast = njit(slow)` or `jit(nopython=True)(slow)`.
const COMPILING_CALL =
  /\b(?:n?jit|(?:gu)?vectorize|stencil|script|cfunc|register_jitable)(?:\((?:[^()]|\([^()]*\))*\))??\(\s*(\w+)\s*[,)]/g;
const OVERLOAD = /^@\s*(?:\w+\.)?overload\s*(?:$|#)/;
const STUB_BODY = /^(?:\.\.\.|pass)\s*(?:#.*)?$/;
const STATIC = /^@\s*(?:\w+\.)?(?:abstract)?staticmethod\b/;
// As in `parse = staticmethod(parse)`, or a decorator that a class defines for its own methods.
const USE_WITHOUT_RECEIVER = /staticmethod\(([^\s()]+)\)|@([^\s().@]+)[(\r\n]/g;
const AUDIT_HOOK = /\baddaudithook\(\s*(?:\w+\.)*(\w+)\s*\)/g;
const DEFINITION = /^([ \t\f]*)(?:async[ \t]+)?def[ \t]+([^\s([]+)[ \t]*[([]/gm;
const COMPILED = "a decorator compiles it to machine code";
const UNPARSED = "the grammar cannot parse it";

/** The parameters that can be passed by position. */
function positionalNames(parameters: Node | null): string[] {
  const names: string[] = [];
  for (const parameter of parameters?.namedChildren ?? []) {
    const [, stars, name] = /^(\**)\s*([^\s:=#/\\]*)/.exec(parameter!.text)!;
    if (name && stars !== "**") names.push(stars + name);
    if (stars) break;
  }
  return names;
}

function indentBefore(text: string, offset: number): string | undefined {
  let start = offset;
  while (start > 0 && " \t\f".includes(text[start - 1])) start--;
  const isContinued = /(?:^|[\r\n])[ \t]*\\(?:\r\n|\r|\n)$/.test(
    text.slice(Math.max(0, start - 200), start),
  );
  const opensLine = start === 0 || "\r\n".includes(text[start - 1]);
  return opensLine && !isContinued ? text.slice(start, offset) : undefined;
}

function decoratorsOf(decorated: Node): string[] {
  return decorated.namedChildren.filter((child) => child!.type === "decorator")
    .map((child) => child!.text.trimEnd());
}

/** Gives the line of an offset. The tree's own rows miss joined lines. */
function lineCounter(text: string): (offset: number) => number {
  return lineFinder(text.replace(/\r(?!\n)/g, "\n"));
}

/** The definitions that a parse error swallowed, so that they too are named as skipped. */
function swallowedSites(source: ParsedSource, parsed: PythonSite[]): PythonSite[] {
  const known = new Set(parsed.map(({ at }) => at));
  const lineOf = lineCounter(source.text), decode = nameDecoder(source);
  return [...source.text.matchAll(DEFINITION)].flatMap(({ index, 1: indent, 2: name }) => {
    const at = index + indent.length, holder = source.tree.descendantForIndex(at);
    const isQuoted = holder?.type === "string_content" && !holder.parent!.hasError;
    if (known.has(at) || isQuoted) return [];
    const site = { name: decode(name), line: lineOf(at), params: [], at, indent, isStatic: false };
    return { ...site, kind: "function", scope: [at, at], skip: UNPARSED };
  });
}

/** Every `def`, named as `__qualname__` would name it. */
export function locate(source: ParsedSource): PythonSite[] {
  const parsed = parsedSites(source);
  if (!source.tree.hasError) return parsed;
  return [...parsed, ...swallowedSites(source, parsed)].sort((a, b) => a.at - b.at);
}

function parsedSites(source: ParsedSource): PythonSite[] {
  const { tree, text } = source;
  const lineOf = lineCounter(text), decode = nameDecoder(source);
  const usedWithoutReceiver = new Set(
    [...text.matchAll(USE_WITHOUT_RECEIVER)].map((use) => use[1] ?? use[2]),
  );
  const auditHooks = new Set([...text.matchAll(AUDIT_HOOK)].map(([, name]) => name));
  const sites: PythonSite[] = [];
  const enclosing: Enclosing[] = [];
  const mayCompile = COMPILER_IMPORT.test(text);
  const compiled = new Set(mayCompile ? [...text.matchAll(COMPILING_CALL)].map((c) => c[1]) : []);
  let compiledUntil = -1;
  let pending: { start: number; decorators: string[] } | undefined;
  const textOf = (node: Node): string => decode(text.slice(node.startIndex, node.endIndex));
  const types = ["decorated_definition", "function_definition", "class_definition"];
  const { disposable } = source.plan;
  if (disposable) types.push("lambda");
  for (const node of tree.descendantsOfType(types) as Node[]) {
    const { type, startIndex: at, endIndex: end } = node;
    if (type === "decorated_definition") {
      pending = { start: at, decorators: decoratorsOf(node) };
      continue;
    }
    while (enclosing.length && enclosing.at(-1)!.end <= at) enclosing.pop();
    const outer = enclosing.at(-1);
    if (type === "lambda") {
      // The keyword is a node of the same type.
      if (!node.isNamed) continue;
      sites.push({
        name: (outer?.prefix ?? "") + lambdaName(node, textOf),
        kind: "function",
        line: lineOf(at),
        lastLine: lineOf(end - 1),
        statementLines: [lineOf(at)],
        params: positionalNames(node.childForFieldName("parameters")),
        scope: [at, end],
        skip: at < compiledUntil ? COMPILED : undefined,
        isAnonymous: true,
        at,
        indent: "",
        isStatic: true,
      });
      continue;
    }
    const { start, decorators } = pending ?? { start: at, decorators: [] };
    pending = undefined;
    const nameNode = node.childForFieldName("name");
    if (!nameNode) continue;
    const ownName = textOf(nameNode);
    const name = (outer?.prefix ?? "") + ownName;
    const isClass = type === "class_definition";
    enclosing.push({ end, prefix: name + (isClass ? "." : ".<locals>."), isClass });
    const isDecorated = mayCompile && decorators.some((one) => COMPILING_DECORATOR.test(one));
    if (isDecorated || (compiled.has(ownName) && !outer?.isClass)) {
      compiledUntil = Math.max(compiledUntil, end);
    }
    const isOverload = decorators.some((decorator) => OVERLOAD.test(decorator));
    const isStub = isOverload && STUB_BODY.test(textOf(node.childForFieldName("body") ?? node));
    // A mere signature is no gap in a run. With a body, it may be a dispatching library's.
    if (isClass || (disposable && isStub)) continue;

    const isMethod = outer?.isClass ?? false;
    const params = positionalNames(node.childForFieldName("parameters"));
    const isStatic = isMethod && ownName !== "__new__" &&
      (decorators.some((decorator) => STATIC.test(decorator)) ||
        (usedWithoutReceiver.has(ownName) && params[0] !== "self" && params[0] !== "cls"));
    if (isMethod && !isStatic && !params[0]?.startsWith("*")) params.shift();
    const indent = indentBefore(text, at);
    const reasons: [boolean, string][] = [
      [node.hasError, UNPARSED],
      [indent === undefined, "its `def` does not start a line"],
      [auditHooks.has(ownName), "recording an audit hook would call it again"],
      [at < compiledUntil, COMPILED],
      [isOverload, "an @overload never runs"],
    ];
    sites.push({
      name,
      kind: !isMethod ? "function" : name.endsWith(".__init__") ? "constructor" : "method",
      line: lineOf(nameNode.startIndex),
      lastLine: lineOf(end - 1),
      statementLines: disposable
        ? [...new Set(statementStarts(node.childForFieldName("body")).map(lineOf))]
        : undefined,
      params,
      scope: [start, end],
      skip: reasons.find(([applies]) => applies)?.[1],
      at,
      indent: indent ?? "",
      isStatic,
    });
  }
  return sites;
}

/** The start of the first line that is free for code: past the docstring and `__future__`. */
export function headerOffset({ tree, text }: ParsedSource): number {
  let isFirst = true;
  for (let node = tree.firstNamedChild; node; node = node.nextNamedSibling) {
    if (node.isExtra && !node.isError) continue;
    const mustLead = node.type === "future_import_statement" || (isFirst && isDocstring(node));
    isFirst = false;
    if (!mustLead && indentBefore(text, node.startIndex) !== undefined) return node.startIndex;
  }
  return 0;
}
