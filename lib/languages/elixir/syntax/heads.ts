import type { Node } from "web-tree-sitter";

/** The name and parameter patterns of one clause. */
export interface Head {
  /** As written, so it may be `unquote(name)`. */
  name: string;
  /** Unknown where an unquote fragment makes the parameters. */
  patterns?: Node[];
}

/** A parameter's name; the lower the rank, the better it tells. */
type Candidate = [rank: number, name: string];

/** The arguments of a call, with or without parentheses. */
export function argumentsOf(call: Node): Node[] {
  const list = call.namedChild(1);
  return list?.type === "arguments" ? partsOf(list) : [];
}

/** The value of one of a call's keyword arguments. */
export function keywordValue(call: Node, key: string): Node | undefined {
  const last = argumentsOf(call).at(-1);
  const keywords = last?.type === "list" ? last.namedChild(0) : last;
  if (keywords?.type !== "keywords") return undefined;
  const pair = keywords.namedChildren.find((pair) => pair.child(0)?.text.trim() === `${key}:`);
  return pair?.childForFieldName("value") ?? undefined;
}

/** The operator of a unary or binary expression; else empty. */
export function operatorOf(node: Node): string {
  return node.childForFieldName("operator")?.type ?? "";
}

/** The operands of a binary expression. */
export function sidesOf(node: Node): Node[] {
  return [node.childForFieldName("left")!, node.childForFieldName("right")!];
}

/** The named children of a node, without comments. */
export function partsOf(node: Node): Node[] {
  return node.namedChildren.filter((part) => !part.isExtra);
}

/** Reads the first argument of `def`. */
export function readHead(node: Node): Head {
  switch (node.type) {
    case "binary_operator":
      if (operatorOf(node) === "when") return readHead(sidesOf(node)[0]);
      return { name: operatorOf(node), patterns: sidesOf(node) };
    case "unary_operator":
      return { name: operatorOf(node), patterns: [node.childForFieldName("operand")!] };
    case "block":
      return node.namedChildCount === 1 ? readHead(node.namedChild(0)!) : { name: node.text };
    case "call": {
      const name = node.child(0)!.text.replace(/\s+/g, " ");
      if (name === "unquote") return { name: node.text.replace(/\s+/g, " ") };
      const patterns = argumentsOf(node);
      const spliced = patterns.some((pattern) => pattern.text.startsWith("unquote_splicing"));
      return spliced ? { name } : { name, patterns };
    }
    default:
      return { name: node.text, patterns: [] };
  }
}

function candidates(pattern: Node): Candidate[] {
  switch (pattern.type) {
    case "identifier": {
      const name = pattern.text;
      if (!name.startsWith("_")) return [[0, name]];
      return /^_[^_]/.test(name) ? [[1, name.slice(1)]] : [];
    }
    case "binary_operator": {
      const operator = operatorOf(pattern);
      if (operator === "\\\\") return candidates(sidesOf(pattern)[0]);
      return operator === "=" ? sidesOf(pattern).flatMap(candidates) : [];
    }
    case "map": {
      const struct = /^%(?:\w+\.)*([A-Z]\w*)\{/.exec(pattern.text)?.[1];
      return struct ? [[2, struct.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase()]] : [];
    }
    default:
      return [];
  }
}

/** For each position, the best name that any clause gives it. */
export function parameterNames(heads: Head[]): string[] {
  return (heads[0].patterns ?? []).map((_, position) => {
    let best: Candidate = [Infinity, `arg${position + 1}`];
    for (const head of heads) {
      for (const candidate of candidates(head.patterns![position])) {
        if (candidate[0] < best[0]) best = candidate;
      }
      if (best[0] === 0) break;
    }
    return best[1];
  });
}
