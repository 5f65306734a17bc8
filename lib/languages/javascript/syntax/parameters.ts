import type { Node } from "web-tree-sitter";
import { parts } from "./nodes.ts";

/** A parameter's name in the trace, and an expression for its value at entry. */
export interface Parameter {
  name: string;
  value: string;
}

/** What a parameter or a part of a pattern binds, without its type and default. */
function target(node: Node): Node {
  const inner = node.type.endsWith("_parameter")
    ? node.childForFieldName("pattern")
    : node.type.endsWith("assignment_pattern")
    ? node.childForFieldName("left")
    : null;
  return inner ? target(inner) : node;
}

/** A pattern may name a key twice, as in `{ api, api: { util } }`; TypeScript's literals may not. */
function withoutRepeatedKeys(fields: string[]): string[] {
  const byKey = new Map<string, string>();
  for (const field of fields) {
    const key = /^(["']).*?\1|^[^:]+/.exec(field)![0];
    if (!byKey.has(key) || !/[\]}]$/.test(field)) byKey.set(key, field);
  }
  return [...byKey.values()];
}

/**
 * A literal that puts a pattern's variables together again. The argument itself is out of reach,
 * and reading it a second time could run a getter.
 *
 *     { id, tags: [first] = [] }   gives   {id, tags: [first]}
 */
function rebuild(written: Node): string {
  const node = target(written);
  switch (node.type) {
    case "object_pattern":
      return `{${withoutRepeatedKeys(parts(node).map(rebuild)).join(", ")}}`;
    case "array_pattern":
      return `[${parts(node).map(rebuild).join(", ")}]`;
    case "rest_pattern":
      return `...${rebuild(parts(node)[0])}`;
    case "pair_pattern": {
      const key = node.childForFieldName("key")!, value = node.childForFieldName("value")!;
      const plain = key.type !== "computed_property_name" && !/[\n*|]/.test(key.text);
      return `${plain ? key.text : boundNames(value)[0] ?? "_"}: ${rebuild(value)}`;
    }
    default:
      return node.text;
  }
}

/** The variables that a pattern declares. */
export function boundNames(written: Node): string[] {
  const node = target(written);
  if (node.type === "pair_pattern") return boundNames(node.childForFieldName("value")!);
  return /^(object|array|rest)_pattern$/.test(node.type)
    ? parts(node).flatMap(boundNames)
    : [node.text];
}

function targetsOf(definition: Node): Node[] {
  const list = definition.childForFieldName("parameters");
  const written = list ? parts(list) : [definition.childForFieldName("parameter")!];
  return written.map(target).filter((node) => node.type !== "this");
}

/** The variables that a function's parameters declare. */
export function variablesOf(definition: Node): string[] {
  return targetsOf(definition).flatMap(boundNames);
}

/** The parameters of a function, without TypeScript's `this`. */
export function parametersOf(definition: Node): Parameter[] {
  return targetsOf(definition).map((node) => {
    const rest = node.type === "rest_pattern";
    const value = rebuild(rest ? parts(node)[0] : node);
    if (!rest) return { name: value, value };
    return { name: `*${value}`, value: value.startsWith("{") ? `[${value}]` : value };
  });
}
