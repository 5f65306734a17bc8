// A function's statements, in a shape that is the same for every language with braces.
import type { Node } from "web-tree-sitter";

/** Statements that run one after another. */
export interface Block {
  /** Where its first probe can go: after `{` or a case's `:`, or at its only statement. */
  start: number;
  /** Where its last statement ends. */
  end: number;
  /** One statement without braces, as in `if (x) return;`. A probe needs braces added. */
  isBare: boolean;
  /** It is bare and may be a macro for several statements, so nothing can go round or after it. */
  isOpen?: boolean;
  statements: Statement[];
}

/** One statement. It is plain data, which a language may adjust before the probes are made. */
export interface Statement {
  /** Where the probe before it goes; absent if none may. */
  start?: number;
  end: number;
  line: number;
  /** Control always reaches the end of a `simple` one, as far as the compiler knows. */
  kind: "simple" | "branch" | "loop" | "other";
  /** Of a `simple` one, the locals to read after it; else, those to read at the top of its block. */
  locals: string[];
  /** Of a `branch`: the block for true, then any for false. */
  blocks: Block[];
  /** Of a `branch` whose only block is open: where its condition lies, to be negated. */
  condition?: [start: number, end: number];
}

/** How a grammar spells statements. */
export interface StatementRules {
  /** What kind of statement a node is; nothing if it is none, as a comment or a case's label. */
  kindOf(node: Node): Statement["kind"] | undefined;
  /** The blocks directly inside a statement, in order: braced ones, cases, or bare statements. */
  blocksOf(node: Node): Node[];
  /** The children of a braced block or a case, and where a probe goes first. Nothing if it is bare. */
  contentsOf(block: Node): { start: number; nodes: Node[] } | undefined;
  /** The locals that a statement declares for those after it. */
  declares(node: Node): string[];
  /** The locals that a statement's header binds for one of its blocks. */
  binds(node: Node, block: Node): string[];
  /** The names that a simple statement or a loop's header surely assigns or reads. */
  mentions(node: Node): string[];
  /** Where the probe before a statement goes, if not at its start; `null` if nowhere. */
  probeAt?(node: Node): number | null | undefined;
}

function statementOf(node: Node, visible: Set<string>, rules: StatementRules): Statement {
  const kind = rules.kindOf(node)!, inner = rules.blocksOf(node);
  const scopes = inner.map((block) => new Set([...visible, ...rules.binds(node, block)]));
  for (const name of rules.declares(node)) visible.add(name);
  const readable = kind === "simple" ? visible : scopes[0];
  const mentioned = kind === "simple" || kind === "loop" ? rules.mentions(node) : [];
  const at = rules.probeAt?.(node);
  return {
    start: at === null ? undefined : at ?? node.startIndex,
    end: node.endIndex,
    line: node.startPosition.row + 1,
    kind,
    locals: [...new Set(mentioned)].filter((name) => readable?.has(name)),
    blocks: inner.map((block, index) => blockOf(block, scopes[index], rules)),
  };
}

/** The statements of a body, in which `locals` are in scope. Nested functions are not entered. */
export function blockOf(node: Node, locals: Iterable<string>, rules: StatementRules): Block {
  const contents = rules.contentsOf(node), visible = new Set(locals);
  const statements = (contents?.nodes ?? [node]).filter((each) => rules.kindOf(each))
    .map((each) => statementOf(each, visible, rules));
  const start = contents?.start ?? node.startIndex;
  const end = contents ? statements.at(-1)?.end ?? start : node.endIndex;
  return { start, end, isBare: !contents, statements };
}

/** The lines that have a probe, in order. */
export function statementLines({ statements }: Block): number[] {
  const lines = statements.flatMap(({ start, line, blocks }) => [
    ...(start === undefined ? [] : [line]),
    ...blocks.flatMap(statementLines),
  ]);
  return [...new Set(lines)];
}
