import type { Node } from "web-tree-sitter";
import type { Block, Statement } from "../../../instrument/statements.ts";

const SIMPLE =
  /^((expression|send|inc|dec|assignment|go|defer)_statement|(short_)?var_declaration)$/;
const NOT_RUN = /^(comment|empty_statement|(const|type)_declaration)$/;
const BREAKABLE = /^(for|select|\w+_switch)_statement$/;

/** The named children of a node, but for comments. */
export function partsOf(node: Node): Node[] {
  return node.namedChildren.filter((child): child is Node => child!.type !== "comment");
}

/** The statements that stand directly in a block or a case. */
export function statementsIn(block: Node): Node[] {
  const list = block.namedChildren.find((child) => child!.type === "statement_list");
  return list ? partsOf(list) : [];
}

function namesIn(list: Node | null): string[] {
  return (list ? partsOf(list) : []).map(({ text }) => text).filter((name) => name !== "_");
}

/** The names that a statement or a clause declares. */
function declaredBy(node: Node | null): string[] {
  if (!node) return [];
  if (/^(var|const|type)_(declaration|spec_list)$/.test(node.type)) {
    return partsOf(node).flatMap(declaredBy);
  }
  if (/_spec$|^type_alias$/.test(node.type)) {
    return node.childrenForFieldName("name").filter((name) => name!.isNamed && name!.text !== "_")
      .map((name) => name!.text);
  }
  const declares = node.children.some((child) => child!.type === ":=");
  const names = node.childForFieldName("left") ?? node.childForFieldName("alias");
  return declares ? namesIn(names) : declaredBy(node.childForFieldName("initializer"));
}

/** The visible locals that some nodes name. A literal's own may be among them, to no harm. */
function mentioned(nodes: (Node | null)[], visible: Set<string>): string[] {
  const names = nodes.flatMap((node) => node?.descendantsOfType("identifier") ?? []);
  return [...new Set(names.map((name) => name!.text))].filter((name) => visible.has(name));
}

/** What a statement assigns to is a variable, though it may be an outer function's or the package's. */
function assignedBy(node: Node): string[] {
  if (!/^(assignment|inc|dec)_statement$/.test(node.type)) return [];
  return partsOf(node.childForFieldName("left") ?? node)
    .filter(({ type, text }) => type === "identifier" && text !== "_").map(({ text }) => text);
}

/** A block. It may open with a step at a case's line, or by reading what its header has set. */
function blockAt(
  start: number,
  node: Node,
  outer: Iterable<string>,
  opening?: Pick<Statement, "start" | "line" | "locals">,
): Block {
  const visible = new Set(outer);
  const statements = statementsIn(node).flatMap((each) => statementOf(each, visible));
  if (opening) statements.unshift({ ...opening, end: start, kind: "simple", blocks: [] });
  return { start, end: statements.at(-1)?.end ?? start, isBare: false, statements };
}

function blocksOf(node: Node, line: number, visible: Set<string>): Block[] {
  const initializer = node.childForFieldName("initializer");
  const inner = new Set([...visible, ...declaredBy(initializer), ...declaredBy(node)]);
  const locals = mentioned([initializer, node.childForFieldName("alias")], inner);
  if (node.type === "if_statement") {
    const branches = ["consequence", "alternative"].flatMap((f) => node.childForFieldName(f) ?? []);
    return branches.map((branch): Block => {
      const { type, startIndex: start, endIndex: end } = branch;
      if (type === "block") return blockAt(start + 1, branch, inner, { line, locals });
      const reading: Statement = { end: start, line, kind: "simple", locals, blocks: [] };
      return { start, end, isBare: true, statements: [reading, ...statementOf(branch, inner)] };
    });
  }
  return partsOf(node).filter(({ type }) => type.endsWith("_case")).map((each) => {
    const start = each.children.find((child) => child!.type === ":")!.endIndex;
    const received = each.childForFieldName("communication");
    const scope = new Set([...inner, ...declaredBy(received)]);
    const read = [...new Set([...locals, ...mentioned([received], scope)])];
    return blockAt(start, each, scope, { start, line: each.startPosition.row + 1, locals: read });
  });
}

function statementOf(node: Node, visible: Set<string>): Statement[] {
  const { type, startIndex: start, endIndex: end } = node, line = node.startPosition.row + 1;
  const plain: Statement = { start, end, line, kind: "other", locals: [], blocks: [] };
  if (NOT_RUN.test(type)) {
    // A constant or a type hides a variable of its name, and has no address.
    for (const name of declaredBy(node)) visible.delete(name);
    return [];
  }
  if (type === "labeled_statement") {
    const labelled = partsOf(node)[1], found = labelled ? statementOf(labelled, visible) : [];
    // `break` and `continue` need their label to stand right before the statement.
    return found.map((one) => BREAKABLE.test(labelled.type) ? { ...one, start } : one);
  }
  if (type === "block") {
    return [{ ...plain, start: undefined, blocks: [blockAt(start + 1, node, visible)] }];
  }
  if (type === "for_statement") {
    const body = node.childForFieldName("body")!, header = partsOf(node).slice(0, -1);
    const inner = new Set([...visible, ...header.flatMap(declaredBy)]);
    const blocks = [blockAt(body.startIndex + 1, body, inner)];
    return [{ ...plain, kind: "loop", locals: mentioned(header, inner), blocks }];
  }
  if (type === "if_statement" || BREAKABLE.test(type)) {
    const kind = type === "if_statement" ? "branch" : "other";
    return [{ ...plain, kind, blocks: blocksOf(node, line, visible) }];
  }
  // A call of panic may be what ends a function, and then nothing may follow it.
  if (!SIMPLE.test(type) || /^[(\s]*panic\b/.test(node.text)) return [plain];
  for (const name of declaredBy(node)) visible.add(name);
  const locals = new Set([...mentioned([node], visible), ...assignedBy(node)]);
  return [{ ...plain, kind: "simple", locals: [...locals] }];
}

/** The statements of a function's body, in which `locals` are in scope. */
export function bodyOf(body: Node, locals: Iterable<string>): Block {
  return blockAt(body.startIndex + 1, body, locals);
}

/** A block's statements, with those inside them. */
export function allStatements({ statements }: Block): Statement[] {
  return statements.flatMap((each) => [each, ...each.blocks.flatMap(allStatements)]);
}
