import type { Node } from "web-tree-sitter";
import {
  hasExpectedType,
  holdsFunction,
  mayBeGuard,
  prefersKeep,
  returned,
} from "../syntax/inference.ts";
import type { FunctionSite } from "../syntax/locate.ts";
import { endOfCode, firstPart, operandOf, startsIn, written } from "../syntax/nodes.ts";
import type { FunctionEditor } from "./editor.ts";

// A result is taken by `return call.result = x`. TypeScript must go on expecting of `x` just what it
// did, so `result` has the function's own annotation, or no annotation at all. Where the expected
// type cannot be written out, `return call.keep(x)` lets it through a generic identity instead.
// The `!` of `call!.result` stops the checker from reading the line as a declaration of `result`.

const MAX_COPIED_TYPE = 200;
const BINDS = /_(declarator|declaration|parameter|pattern)$/;

/** The function's annotation, if `return` must give that very type and it can be copied. */
export function copiedType(
  { definition, async, generator }: FunctionSite,
  text: string,
): string | undefined {
  const annotation = definition.childForFieldName("return_type");
  if (annotation?.type !== "type_annotation" || async || generator) return undefined;
  const type = written(annotation, text).slice(1).trim();
  return type.length > MAX_COPIED_TYPE || /[\n\r]|\/[/*]|\bthis\b/.test(type) ? undefined : type;
}

/** Whether a declared name may be in scope at a node. Only `let` and `const` are held to a block. */
function reaches(declared: Node, node: Node): boolean {
  const statement = declared.parent!.parent!;
  return statement.type !== "lexical_declaration" || startsIn(node, statement.parent!);
}

/** Whether a returned value is a call of the function itself, which TypeScript infers nothing from. */
function isSelfCall({ definition, body }: FunctionSite, value: Node): boolean {
  let call = value;
  while (/^(parenthesized|await)_expression$/.test(call.type)) call = firstPart(call)!;
  const callee = call.type === "call_expression" ? call.childForFieldName("function") : null;
  if (callee?.type !== "identifier" || definition.type === "method_definition") return false;
  const holder = definition.parent!;
  const names = [definition, ...holder.type === "variable_declarator" ? [holder] : []];
  if (!names.some((named) => named.childForFieldName("name")?.text === callee.text)) return false;
  // A parameter or a local of that name hides the function.
  const uses = definition.descendantsOfType(["identifier", "shorthand_property_identifier_pattern"])
    .filter((use) =>
      use.text === callee.text && use.id !== definition.childForFieldName("name")?.id
    );
  return value.id !== body.id &&
    !uses.some((use) => BINDS.test(use.parent!.type) && reaches(use, call));
}

/** TypeScript types the functions that a callback returns last of all, unless a call is round them. */
export function hidesResult(site: FunctionSite): boolean {
  return !!site.isAnonymous && !site.definition.childForFieldName("return_type") &&
    returned(site).some(holdsFunction);
}

/** Takes the value of a `return`, or of an arrow without braces. */
export function markResult(editor: FunctionEditor, value: Node): void {
  const { file, site } = editor, start = value.startIndex, end = endOfCode(value);
  const result = `${file.record}${file.typed ? "!" : ""}.result`;
  const stop = (): string => value.id === site.body.id ? "" : file.stop(end, "([`+-/");
  if (!file.typed || copiedType(site, file.text) || mayBeGuard(site, value)) {
    editor.add(start, end, `${result}=`, "");
  } else if (hasExpectedType(site)) editor.add(start, end, editor.call("keep"), `)${stop()}`);
  else if (isSelfCall(site, value)) {
    // The checker looks into `void` only later, so the function's type does not depend on itself.
    editor.add(start, end, `(void(${result}=`, `),${result} as never)${stop()}`);
  } else if (prefersKeep(site, value)) editor.add(start, end, editor.call("keep"), `)${stop()}`);
  else editor.add(start, end, `${result}=`, "");
  // An async generator awaits what it returns.
  if (site.async && site.generator) editor.add(start, end, editor.call("pause"), ")");
  if (value.type === "sequence_expression") editor.add(start, end, "(", ")");
}

/** Whether a `break` or `continue` goes to a statement outside a `finally` clause. */
function leaves(jump: Node, clause: Node): boolean {
  const label = jump.childForFieldName("label")?.text;
  const target = jump.type === "break_statement"
    ? /^(for|for_in|while|do|switch)_statement$/
    : /^(for|for_in|while|do)_statement$/;
  for (let node = jump.parent!; node.id !== clause.id; node = node.parent!) {
    if (label ? node.childForFieldName("label")?.text === label : target.test(node.type)) {
      return false;
    }
  }
  return true;
}

/** A `finally` can cancel a `return`: by a bare `return`, by a jump, or by an error that is caught. */
export function forgetCancelledResults(editor: FunctionEditor): void {
  const { inside } = editor.site;
  const finalizers = inside.filter((node) => node.type === "finally_clause");
  const returns = inside.filter((node) => node.type === "return_statement");
  if (finalizers.length === 0 || !returns.some(operandOf)) return;
  const forget = `${editor.file.record}.result=void 0${editor.file.typed ? " as never" : ""};`;
  const within = (node: Node): boolean => finalizers.some((clause) => startsIn(node, clause));
  const jumps = finalizers.flatMap((clause) =>
    clause.descendantsOfType(["break_statement", "continue_statement"])
      .filter((jump) => leaves(jump, clause))
  );
  for (const exit of [...returns.filter((node) => within(node) && !operandOf(node)), ...jumps]) {
    editor.add(exit.startIndex, endOfCode(exit), `{${forget}`, "}");
  }
  for (const node of inside) {
    if (node.type === "catch_clause" && !within(node)) editor.prepend(node, forget);
  }
}
