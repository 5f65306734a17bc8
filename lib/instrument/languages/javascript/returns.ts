import type { Node } from "web-tree-sitter";
import type { FunctionSite } from "./locate.ts";
import { parts } from "./syntax.ts";

// In TypeScript a result is taken in one of two ways, since each hides something from the checker.
// `call.keep(x)` passes the expected type in to `x`; `call.result = x` passes the exact type of `x`
// out, with the type guard or the union of object literals that is inferred from it.

const PASSES_CONTEXT = /^(object|pair|array|parenthesized_expression)$/;
const DECLARES = /^(variable_declarator|public_field_definition)$/;

/** Whether the result's type is written on the function or given by where it stands. */
function hasExpectedType({ definition }: FunctionSite): boolean {
  if (definition.childForFieldName("return_type")) return true;
  if (definition.type.endsWith("_declaration")) return false;
  let holder = definition.parent!;
  while (PASSES_CONTEXT.test(holder.type)) holder = holder.parent!;
  if (DECLARES.test(holder.type)) return holder.childForFieldName("type") !== null;
  return holder.type !== "class_body" && holder.type !== "export_statement";
}

/** Whether an assignment would sway the inference of a generic call that cannot be a type guard. */
function infersFromTarget(site: FunctionSite, result: Node): boolean {
  if (result.type === "new_expression" || result.type === "await_expression") return true;
  if (result.type !== "call_expression") return false;
  return !parts(result.childForFieldName("arguments")!)
    .some((argument) => argument.type === "identifier" && site.params.includes(argument.text));
}

/** Tells, for each returned expression of a TypeScript function, whether to pass it to `keep`. */
export function keepsByCall(site: FunctionSite): (result: Node) => boolean {
  const expected = hasExpectedType(site);
  return (result) => expected || infersFromTarget(site, result);
}
