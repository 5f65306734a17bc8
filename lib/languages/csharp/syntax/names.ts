import type { Node } from "web-tree-sitter";
import { spelling } from "./types.ts";

/** What a function does with the type that its declaration names. */
export type Role = "returns" | "takes value" | "constructor" | "destructor";

/** A function's own name, without those of its types, as a stack trace or the source spells it. */
export function functionName(
  node: Node,
  type: string,
  owner: Node,
  text: string,
): { name: string; line: number; role: Role } {
  const token = node.childForFieldName("name") ??
    node.children.find((child) => child?.type === "operator" || child?.type === "this") ?? node;
  const word = (of: Node | null): string => of ? spelling(of, text).replace("@", "") : "Item";
  const named = (name: string, role: Role = "returns"): ReturnType<typeof functionName> => (
    { name, line: token.startPosition.row + 1, role }
  );
  switch (type) {
    case "constructor_declaration":
      return named(word(token), "constructor");
    case "destructor_declaration":
      return named(`~${word(token)}`, "destructor");
    case "operator_declaration":
      return named(`operator ${word(node.childForFieldName("operator"))}`);
    case "conversion_operator_declaration": {
      const how = node.children.some((child) => child?.type === "implicit")
        ? "implicit"
        : "explicit";
      // Dots divide the parts of a name, so the type loses its qualifiers.
      const target = word(node.childForFieldName("type")).replace(/\w+(\.|::)/g, "");
      return named(`${how} operator ${target}`);
    }
    case "property_declaration":
    case "indexer_declaration":
      return named(`get_${word(node.childForFieldName("name"))}`);
    case "accessor_declaration": {
      const verb = word(token).replace("init", "set");
      const name = `${verb}_${word(owner.childForFieldName("name"))}`;
      return named(name, verb === "get" ? "returns" : "takes value");
    }
    default:
      return named(word(token));
  }
}
