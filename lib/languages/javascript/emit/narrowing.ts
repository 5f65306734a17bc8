import type { Node } from "web-tree-sitter";
import type { FunctionEditor } from "./editor.ts";
import { namesDeclaredBy } from "./hoisting.ts";
import type { FunctionSite } from "../syntax/locate.ts";
import { boundNames } from "../syntax/parameters.ts";
import { parts } from "../syntax/nodes.ts";

// TypeScript keeps a parameter's narrowing in a closure made after its last assignment:
//
//   function f(name?: string) { name ??= "a"; return () => name.length; }
//
// An assignment in a `try` counts as made at the end of it, unless the variable is declared there
// too. So the `try` gets a copy of such a parameter.

const CLOSURES = ["arrow_function", "function_expression", "method_definition"];
const ASSIGNMENTS = ["assignment_expression", "augmented_assignment_expression"];

/** A copy would lose `undefined` from its type, which the default takes out of the parameter's. */
function widerThanItsValue(parameter: Node): boolean {
  return parameter.childForFieldName("value") !== null &&
    /\bundefined\b/.test(parameter.childForFieldName("type")?.text ?? "");
}

/** The parameters that are assigned and then used in a closure, where a copy can stand for them. */
function narrowedParameters({ definition, body, inside }: FunctionSite): string[] {
  const list = definition.childForFieldName("parameters");
  const written = list ? parts(list) : [definition.childForFieldName("parameter")!];
  if (written.length === 0) return [];
  const assignments = body.descendantsOfType(ASSIGNMENTS);
  const assigned = written.filter((one) => !widerThanItsValue(one)).flatMap(boundNames)
    .filter((name) => assignments.some((node) => node.firstChild!.text === name));
  if (assigned.length === 0 || /\barguments\b/.test(body.text)) return [];
  const usedInClosures = (node: Node | null): string[] =>
    (node?.descendantsOfType(CLOSURES) ?? [])
      .flatMap((closure) => closure.text.match(/[\p{ID_Continue}$]+/gu) ?? []);
  const captured = new Set(usedInClosures(body));
  // A default's closure and a `var` would go on seeing the parameter itself.
  const shared = new Set([...usedInClosures(list), ...inside.flatMap(namesDeclaredBy)]);
  return assigned.filter((name) => captured.has(name) && !shared.has(name));
}

/** The start of the `try` round a body. */
export function openTry({ file, site }: FunctionEditor): string {
  const names = file.typed ? narrowedParameters(site) : [];
  if (names.length === 0) return "try{";
  const held = (name: string): string => `${file.record}_${name}`;
  return `const ${names.map((name) => `${held(name)}=${name}`)};` +
    `try{let ${names.map((name) => `${name}=${held(name)}`)};`;
}
