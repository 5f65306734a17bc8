import type { Node } from "web-tree-sitter";
import type { ParsedSource, Site } from "../../language.ts";

/** A `def`. */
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
  /^\s*(?:import|from)\s+(?:numba|triton|taichi|torch|warp|cupyx|cython|pythran)\b/m;
const COMPILING_DECORATOR =
  /^@\s*(?:(?:numba|nb|ti|wp|cython)\.[\w.]+|(?:\w+\.)*(?:n?jit|jitclass|cfunc|(?:gu)?vectorize|stencil|script|script_method|rawkernel|register_jitable)|torch\.compile)\s*(?:\(|$|#)/;
const OVERLOAD = /^@\s*(?:\w+\.)?overload\s*(?:$|#)/;
const STATIC = /^@\s*(?:\w+\.)?(?:abstract)?staticmethod\b/;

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

/** Every `def`, named as `__qualname__` would name it. */
export function locate({ tree, text }: ParsedSource): PythonSite[] {
  const sites: PythonSite[] = [];
  const enclosing: Enclosing[] = [];
  const mayCompile = COMPILER_IMPORT.test(text);
  let compiledUntil = -1;
  let pending: { start: number; decorators: string[] } | undefined;
  const types = ["decorated_definition", "function_definition", "class_definition"];
  for (const node of tree.descendantsOfType(types) as Node[]) {
    const { type, startIndex: at, endIndex: end } = node;
    if (type === "decorated_definition") {
      pending = { start: at, decorators: decoratorsOf(node) };
      continue;
    }
    const { start, decorators } = pending ?? { start: at, decorators: [] };
    pending = undefined;
    const nameNode = node.childForFieldName("name");
    if (!nameNode) continue;
    while (enclosing.length && enclosing.at(-1)!.end <= at) enclosing.pop();
    const outer = enclosing.at(-1);
    const name = (outer?.prefix ?? "") + nameNode.text;
    const isClass = type === "class_definition";
    enclosing.push({ end, prefix: name + (isClass ? "." : ".<locals>."), isClass });
    if (mayCompile && decorators.some((decorator) => COMPILING_DECORATOR.test(decorator))) {
      compiledUntil = Math.max(compiledUntil, end);
    }
    if (isClass) continue;

    const isMethod = outer?.isClass ?? false;
    const isStatic = isMethod && !name.endsWith(".__new__") &&
      decorators.some((decorator) => STATIC.test(decorator));
    const params = positionalNames(node.childForFieldName("parameters"));
    if (isMethod && !isStatic && !params[0]?.startsWith("*")) params.shift();
    const indent = indentBefore(text, at);
    const reasons: [boolean, string][] = [
      [node.hasError, "the grammar cannot parse it"],
      [indent === undefined, "its `def` does not start a line"],
      [at < compiledUntil, "a decorator compiles it to machine code"],
      [decorators.some((decorator) => OVERLOAD.test(decorator)), "an @overload never runs"],
    ];
    sites.push({
      name,
      kind: !isMethod ? "function" : name.endsWith(".__init__") ? "constructor" : "method",
      line: nameNode.startPosition.row + 1,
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

function isDocstring(statement: Node): boolean {
  if (statement.type !== "expression_statement") return false;
  let value = statement.firstNamedChild;
  while (value?.type === "parenthesized_expression") {
    value = value.namedChildren.find((child) => child!.type !== "comment") ?? null;
  }
  return value?.type === "string" || value?.type === "concatenated_string";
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
