import type { Node } from "web-tree-sitter";
import { firstPart, parts, written } from "./nodes.ts";

/** A name, and the node whose line it is reported at. */
export interface Naming {
  name: string;
  at: Node;
}

const MAX_NAME = 80;
/** Expressions that hand on the value inside them. */
const TRANSPARENT = /^(parenthesized|as|satisfies|non_null|ternary)_expression$|^type_assertion$/;
/** React's calls that give back a stand-in for the function that they are handed. */
const STANDS_IN = /^(React\.)?(memo|forwardRef|useCallback)$/;
const NAME_FIELDS: Record<string, string> = {
  variable_declarator: "name",
  assignment_expression: "left",
  augmented_assignment_expression: "left",
  assignment_pattern: "left",
  object_assignment_pattern: "left",
  required_parameter: "pattern",
  pair: "key",
  field_definition: "property",
  public_field_definition: "name",
};

function shortened(name: string): string {
  return name.length > MAX_NAME ? `${[...name].slice(0, MAX_NAME).join("")}…` : name;
}

/** A key or an assignment's target as a name: `Cart.prototype.total` gives `Cart.total`. */
export function spell(node: Node, text: string): string {
  const key = written(node, text);
  const name = (node.type === "string" ? key.slice(1, -1) : key).replace(/\s+/g, " ")
    .replace(/^(this|(module\.)?exports)\./, "")
    .replace(/\.prototype(?=\.|\[|$)/, "");
  return shortened(name) || '""';
}

function handsOn(node: Node): boolean {
  return TRANSPARENT.test(node.type) ||
    node.type === "binary_expression" &&
      /^(\|\||\?\?)$/.test(node.childForFieldName("operator")!.type);
}

/** The node that receives the value of an expression. */
function receiver(expression: Node): Node | null {
  let parent = expression.parent;
  while (parent && handsOn(parent)) parent = parent.parent;
  return parent;
}

/** The receiver of a function, or of what `memo(…)` and the like make of it. */
function finalReceiver(expression: Node): Node | null {
  const holder = receiver(expression);
  if (holder?.type !== "arguments" || firstPart(holder)!.id !== expression.id) return holder;
  const call = holder.parent!;
  return STANDS_IN.test(call.childForFieldName("function")?.text ?? "")
    ? finalReceiver(call)
    : holder;
}

/** The names of the object literals round a member: `shop.cart` in `shop = { cart: { … } }`. */
export function objectPath(member: Node, text: string): string[] {
  const path: string[] = [];
  for (let object = member.parent; object?.type === "object";) {
    const holder = receiver(object);
    const name = holder && nameIn(holder, text)?.name;
    if (name && name !== "module.exports" && name !== "default") path.unshift(name);
    object = holder?.type === "pair" ? holder.parent : null;
  }
  return path;
}

function nameIn(holder: Node, text: string): Naming | undefined {
  if (holder.type === "export_statement") return { name: "default", at: holder };
  const field = NAME_FIELDS[holder.type];
  const at = field ? holder.childForFieldName(field) : null;
  return at && !at.type.endsWith("_pattern") ? { name: spell(at, text), at } : undefined;
}

/** The name that a function or class expression is bound to, else its own, if it has one. */
export function nameOfExpression(expression: Node, text: string): Naming | undefined {
  const own = expression.childForFieldName("name");
  const holder = own ? receiver(expression) : finalReceiver(expression);
  const bound = holder ? nameIn(holder, text) : undefined;
  if (own && (!bound || bound.name === "module.exports" || bound.name === "default")) {
    return { name: own.text, at: own };
  }
  if (!bound || holder!.type !== "pair") return bound;
  return { name: [...objectPath(holder!, text), bound.name].join("."), at: bound.at };
}

/** A name for a function that has none, by where it stands: `post("/refund") callback`. */
export function nameByPlace(expression: Node, text: string): string {
  const holder = receiver(expression), above = holder?.parent;
  if (above?.type === "jsx_attribute") return `${above.firstChild!.text} callback`;
  if (/^(return_statement|arrow_function)$/.test(holder?.type ?? "")) return "returned function";
  if (holder?.type !== "arguments") return "anonymous function";
  let callee = above!.childForFieldName("function") ?? above!.childForFieldName("constructor");
  // `it.each(rows)("adds", …)` is known by its first call.
  while (callee?.type === "call_expression") callee = callee.childForFieldName("function");
  const last = callee?.childForFieldName("property") ?? callee;
  if (!last?.type.endsWith("identifier")) return "callback";
  const string = parts(holder).find(({ type }) => type === "string" || type === "template_string");
  const title = string && shortened(written(string, text).slice(1, -1).replace(/\s+/g, " "));
  return `${last.text}${string ? `("${title}")` : ""} callback`;
}
