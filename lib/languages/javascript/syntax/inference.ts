import type { Node } from "web-tree-sitter";
import type { FunctionSite } from "./locate.ts";
import { firstPart, operandOf, parts } from "./nodes.ts";

// TypeScript 7 expects `any` of the `x` in `return call.result = x`. That turns a `T extends Key`
// into `Key`, and a call's uninferred type argument into `any`. `call.keep(x)` does neither, but it
// hides a type guard, and keeps the object literals of several returns from being made alike.

const PASSES_ON = /^(parenthesized|non_null|await)_expression$/;
const REFERENCE = /^(identifier|member_expression|subscript_expression)$/;
const NEEDS_ASSIGNMENT = /^(object|arrow_function|function_expression|class)$/;
const PASSES_CONTEXT = /^(object|pair|array|parenthesized_expression)$/;
const DECLARES = /^(variable_declarator|public_field_definition)$/;
/** Calls that take a type guard. */
const FILTERS = /(filter|find\w*|every|first|last|while|partition|refine|reject)$/i;
const TAKES_TYPE = /^(object|array|string|number|true|false|template_string|new_expression)$/;

/** Whether the result's type is written on the function or given by where it stands. */
export function hasExpectedType({ definition }: FunctionSite): boolean {
  if (definition.childForFieldName("return_type")) return true;
  if (definition.type.endsWith("_declaration")) return false;
  let holder = definition.parent!;
  while (PASSES_CONTEXT.test(holder.type)) holder = holder.parent!;
  if (DECLARES.test(holder.type)) return holder.childForFieldName("type") !== null;
  return holder.type !== "class_body" && holder.type !== "export_statement";
}

/** What a function returns. */
export function returned({ body, inside }: FunctionSite): Node[] {
  if (body.type !== "statement_block") return [body];
  return inside.flatMap((node) => node.type === "return_statement" && operandOf(node) || []);
}

/** The expressions within a value that the value's expected type reaches. */
function outcomes(value: Node): Node[] {
  const { type } = value;
  if (PASSES_ON.test(type)) return outcomes(firstPart(value)!);
  if (type === "ternary_expression") return parts(value).slice(1).flatMap(outcomes);
  const logical = type === "binary_expression" &&
    /^(&&|\|\||\?\?)$/.test(value.childForFieldName("operator")!.type);
  return logical || type === "array" ? parts(value).flatMap(outcomes) : [value];
}

function seesTypeParameters({ definition }: FunctionSite): boolean {
  for (let node: Node | null = definition; node; node = node.parent) {
    if (node.childForFieldName("type_parameters")) return true;
  }
  return false;
}

/** Whether a call may be a type guard on a parameter, which the function would then be too. */
function mayGuard({ async, generator, inside, params }: FunctionSite, call: Node): boolean {
  const returns = inside.filter(({ type }) => type === "return_statement");
  if (async || generator || returns.length > 1) return false;
  const receiver = call.childForFieldName("function")?.childForFieldName("object");
  return [receiver, ...parts(call.childForFieldName("arguments")!)]
    .some((node) => node?.type === "identifier" && params.includes(node.text));
}

/** Whether a returned value keeps its type better through `keep` than through an assignment. */
export function prefersKeep(site: FunctionSite, value: Node): boolean {
  const found = outcomes(value);
  if (found.some(({ type }) => NEEDS_ASSIGNMENT.test(type))) return false;
  return found.some((node) =>
    node.type === "call_expression"
      ? !mayGuard(site, node)
      : node.type === "new_expression" || REFERENCE.test(node.type) && seesTypeParameters(site)
  );
}

/** Whether a callback's value may be a test, from which TypeScript infers a type guard. */
export function mayBeGuard(site: FunctionSite, value: Node): boolean {
  if (!site.isAnonymous || site.definition.childForFieldName("return_type")) return false;
  const found = outcomes(value),
    callee = site.definition.parent!.parent?.childForFieldName("function");
  const isTest = ({ type }: Node): boolean =>
    /^(binary|unary)_expression$/.test(type) || FILTERS.test(callee?.text ?? "");
  return found.some(isTest) && value.type !== "array" &&
    !found.some(({ type }) => TAKES_TYPE.test(type));
}

/** Whether a value is a function literal, or has one among its fields. */
export function holdsFunction(value: Node): boolean {
  return outcomes(value).some((node) =>
    node.type === "object"
      ? parts(node).some((member) => holdsFunction(member.childForFieldName("value") ?? member))
      : /^(arrow_function|function_expression|generator_function|method_definition)$/.test(
        node.type,
      )
  );
}
