// A function's statements, and which of its locals are sure to have a value among them.
import type { Node } from "web-tree-sitter";
import {
  type Block,
  blockOf,
  type Statement,
  statementLines,
  type StatementRules,
} from "../../../instrument/statements.ts";
import { type Conditionals, endsAlike, hiddenCode } from "./conditionals.ts";
import { type Local, localsOf, ownNodes, parts } from "./locals.ts";
import type { CSharpSite } from "./locate.ts";

/** A stretch of a block throughout which some locals have values. */
export interface Guard {
  start: number;
  end: number;
  locals: string[];
}

/** Where a function's probes go. */
export interface Flow {
  block: Block;
  locals: Local[];
  /** What each `throw` throws. The compiler lets that statement be unreachable, but no other. */
  thrown: Node[];
  /** Outermost first. */
  guards: Guard[];
  /** The `finally` blocks whose end can be reached. */
  cleanups: Node[];
  lines: number[];
}

const MOST_GUARDS = 8;
const SIMPLE = /^(expression|local_declaration)_statement$/;
const LOOP = /^(while|do|for|foreach)_statement$/;
const VARYING = ["invocation", "element_access", "is_pattern", "is", "await", "assignment"]
  .map((kind) => `${kind}_expression`).concat("this");

function core(node: Node): Node {
  return node.type === "labeled_statement" ? core(node.lastChild!) : node;
}

/** The other branch of a constant condition is unreachable, and a probe there would draw a warning. */
function varies(condition: Node, text: string): boolean {
  if (condition.descendantsOfType(VARYING).some((node) => !node.text.startsWith("nameof"))) {
    return true;
  }
  return !condition.text.includes("nameof") &&
    condition.descendantsOfType("identifier").some(({ text: name, previousSibling }) => {
      if (previousSibling?.type === ".") return /^(Length|Count)$/.test(name);
      const word = name.replace(/\W/g, "\\$&");
      return /^[a-z_]/.test(name)
        ? !new RegExp(`\\bconst\\s[^;]*\\b${word}\\s*=`).test(text)
        : new RegExp(`\\s${word}\\s*(=>|\\{\\s*get\\b)`).test(text);
    });
}

function blocksOf(statement: Node): Node[] {
  const node = core(statement), { type } = node;
  if (type === "block") return [node];
  if (type === "switch_statement") return parts(node.childForFieldName("body")!);
  if (type === "if_statement") {
    return ["consequence", "alternative"].flatMap((name) => node.childForFieldName(name) ?? []);
  }
  if (type === "try_statement") {
    return parts(node).map((part) => part.type === "block" ? part : parts(part).at(-1)!);
  }
  if (LOOP.test(type)) return [node.childForFieldName("body")!];
  return /^(using|lock|fixed|checked|unsafe)_statement$/.test(type) ? parts(node).slice(-1) : [];
}

function guardsOf(body: Node, locals: Local[]): Guard[] {
  const guards: Guard[] = [];
  for (const own of Map.groupBy(locals, ({ statement }) => statement?.id).values()) {
    const { statement } = own[0], isLoop = LOOP.test(statement?.type ?? "");
    if (!isLoop && statement?.type !== "local_declaration_statement") continue;
    const block = isLoop ? statement!.childForFieldName("body")! : statement!.parent!;
    const inside = parts(block);
    // A local function would go out of the scope of its earlier callers.
    if (block.type !== "block" || inside.some(({ type }) => type.startsWith("local_fun"))) continue;
    const start = isLoop ? block.startIndex + 1 : statement!.endIndex;
    const names = own.filter(({ isAssigned }) => isAssigned).map(({ name }) => name);
    if (start < (inside.at(-1)?.endIndex ?? 0) && start > body.startIndex) {
      guards.push({ start, end: block.endIndex - 1, locals: names });
    }
  }
  return guards.slice(0, MOST_GUARDS);
}

/** Whether every build has both the start and the end of whatever gets a probe. */
function isWholeInEveryBuild({ statements }: Block, conditionals: Conditionals): boolean {
  return statements.every(({ start, end, blocks }) =>
    blocks.every((block) =>
      isWholeInEveryBuild(block, conditionals) &&
      (!block.isBare || endsAlike(conditionals, [start ?? end, block.start]))
    ) && endsAlike(conditionals, [start ?? end, end])
  );
}

/** Nothing if the body is an expression, or an `#if` cuts through its statements. */
export function flowOf(
  site: CSharpSite,
  text: string,
  conditionals: Conditionals,
): Flow | undefined {
  const { body, conditional } = site;
  if (body.type !== "block" || hiddenCode(conditionals, text, site.scope).trim()) return undefined;
  // A jump may pass over a declaration, and an `#if` may leave it out.
  const isOrderly = !conditional && !ownNodes(body, ["labeled_statement"]).length;
  const locals = localsOf(site, text).filter(({ statement }) => isOrderly || !statement);
  const declaredBy = Map.groupBy(locals, ({ statement }) => statement?.id);
  const declared = (node: Node): Local[] => declaredBy.get(node.id) ?? [];
  const namesOf = (some: Local[]): string[] => some.map(({ name }) => name);
  const doubtful = new Set(namesOf(locals.filter(({ isAssigned }) => !isAssigned)));
  const thrown: Node[] = [];

  function kindOf(node: Node): Statement["kind"] | undefined {
    const inner = core(node), { type } = inner;
    if (/^(local_function|empty)_statement$/.test(type)) return undefined;
    if (SIMPLE.test(type)) return inner.firstChild!.text === "const" ? undefined : "simple";
    if (type === "if_statement" && varies(inner.childForFieldName("condition")!, text)) {
      return "branch";
    }
    return LOOP.test(type) ? "loop" : /_statement$|^block$/.test(type) ? "other" : undefined;
  }

  const rules: StatementRules = {
    kindOf,
    blocksOf,
    contentsOf: (block) =>
      /^(block|switch_section)$/.test(block.type)
        ? { start: block.startIndex + 1, nodes: parts(block) }
        : undefined,
    declares: (node) => SIMPLE.test(node.type) ? namesOf(declared(node)) : [],
    binds: (node, block) => namesOf([node, block.parent!].flatMap(declared)),
    mentions(statement): string[] {
      const node = core(statement), isLoop = LOOP.test(node.type);
      const read = isLoop ? node.childrenForFieldName("condition") : [node];
      const named = read.flatMap((part) => part.descendantsOfType("identifier"))
        .map(({ text }) => text).filter((name) => !doubtful.has(name));
      const isAction = node.type === "expression_statement", action = node.firstChild!;
      const assigned = isAction && action.type === "assignment_expression"
        ? [action.childForFieldName("left")!.text]
        : [];
      const fresh = namesOf(declared(node).filter(({ isAssigned }) => isAssigned));
      return [...fresh, ...assigned, ...named, ...isAction ? ["this"] : []];
    },
    probeAt(statement): number | null {
      const node = core(statement);
      if (node.type === "throw_statement") thrown.push(...parts(node));
      return /^(block|throw_statement)$/.test(node.type) ? null : node.startIndex;
    },
  };

  const block = blockOf(body, [...namesOf(declaredBy.get(undefined) ?? []), "this"], rules);
  if (conditional && !isWholeInEveryBuild(block, conditionals)) return undefined;
  const completes = (node: Node): boolean =>
    kindOf(node) === "simple" || (kindOf(node) === "branch" && blocksOf(node).length === 1);
  const cleanups = (conditional ? [] : ownNodes(body, ["finally_clause"]))
    .map((clause) => parts(clause).at(-1)!).filter((each) => parts(each).every(completes));
  // An iterator may have no `catch` round a `yield`, and a guard keeps its locals from the collector.
  const isGuarded = !site.yields.length && !/\bGC\.Collect\b/.test(text);
  const throwLines = thrown.map(({ parent }) => parent!.startPosition.row + 1);
  const lines = [...new Set([...statementLines(block), ...throwLines])].sort((a, b) => a - b);
  const guards = isGuarded ? guardsOf(body, locals) : [];
  return { block, locals, thrown, guards, cleanups, lines };
}
