import type { Node } from "web-tree-sitter";

/** From a node that gives a value a name to the field that holds the name. */
const NAMING_FIELDS: Record<string, string> = {
  assignment: "left",
  named_expression: "name",
  default_parameter: "name",
  typed_default_parameter: "name",
  pair: "key",
};
const LONGEST_STRING = 40;

/** A lambda's name: its variable or key, or the call that it is passed to. `textOf` reads a node. */
export function lambdaName(lambda: Node, textOf: (node: Node) => string): string {
  const shortText = (node: Node): string =>
    textOf(node.namedChildren.find((child) => child!.type === "string_content") ?? node)
      .replace(/\p{Cc}+/gu, " ").slice(0, LONGEST_STRING);
  const lastName = (node?: Node | null): string | undefined => {
    const name = node?.type === "attribute" ? node.childForFieldName("attribute") : node;
    if (name?.type === "string") return shortText(name);
    return name?.type === "identifier" ? textOf(name) : undefined;
  };
  let holder = lambda.parent!;
  while (["parenthesized_expression", "keyword_argument"].includes(holder.type)) {
    holder = holder.parent!;
  }
  if (holder.type !== "argument_list") {
    const field = NAMING_FIELDS[holder.type];
    return (field && lastName(holder.childForFieldName(field))) || "<lambda>";
  }
  const callee = lastName(holder.parent!.childForFieldName("function"));
  const string = holder.namedChildren.find((child) => child!.type === "string");
  return callee ? `${callee}${string ? `("${shortText(string)}")` : ""} callback` : "<lambda>";
}
