// A lambda has no declared type. All that is done to one must hold whatever type it has.
import type { Node } from "web-tree-sitter";

/** These may be the body of a lambda that returns nothing, too. */
const STATEMENT_LIKE = /^(method_invocation|(assignment|update|object_creation)_expression)$/;

const JDK_STREAM = /\.stream\(\)|\b(Int|Long|Double)?Stream\.(of|range\w*|iterate)\(/;
const STREAM_GIVES =
  /^(map(To(Int|Long|Double|Obj))?|flatMap|filter|(any|all|none)Match|reduce|sorted|min|max|orElseGet)$/;
const STREAM_TAKES = /^(forEach(Ordered)?|peek|ifPresent)$/;
const JDK_FUNCTION =
  /^(?:Runnable|Comparator|Callable|(?:Bi|To|Obj|Int|Long|Double|Boolean|Unary|Binary)*(?:Consumer|Function|Supplier|Predicate|Operator))\b/;

/** Whether a lambda returns a value, where it is given to a JDK stream or a variable of a JDK type. */
function givesByContext(lambda: Node): boolean | undefined {
  const holder = lambda.parent!.parent!;
  if (lambda.parent!.type === "variable_declarator") {
    const type = JDK_FUNCTION.exec(holder.childForFieldName("type")?.text ?? "")?.[0];
    const imports = lambda.tree.rootNode.namedChildren
      .filter((node) => node.type === "import_declaration").map((node) => node.text).join("");
    const isImported =
      new RegExp(`java\\.util\\.(function\\.|concurrent\\.)?${type};`).test(imports) ||
      (!imports.includes(`.${type};`) &&
        (type === "Runnable" || imports.includes("java.util.function.*")));
    return type && isImported ? !/Runnable|Consumer/.test(type) : undefined;
  }
  if (holder.type !== "method_invocation") return undefined;
  const method = holder.childForFieldName("name")!.text;
  let chain = holder.childForFieldName("object");
  // Only a stream's own steps may stand between it and the lambda.
  while (chain?.type === "method_invocation") {
    const name = chain.childForFieldName("name")!.text, object = chain.childForFieldName("object");
    if (JDK_STREAM.test(`${object?.type === "identifier" ? object.text : ""}.${name}()`)) {
      return STREAM_GIVES.test(method) ? true : STREAM_TAKES.test(method) ? false : undefined;
    }
    if (!STREAM_GIVES.test(name) && !/^(peek|boxed|distinct|limit|skip|find\w+)$/.test(name)) break;
    chain = object;
  }
}

/** Its variable, or the call that it is passed to with that call's first string. */
function nameOf(lambda: Node): string {
  const parent = lambda.parent!;
  const variable = parent.childForFieldName(
    parent.type === "variable_declarator" ? "name" : "left",
  );
  if (variable) return /[\p{L}\d_$]+$/u.exec(variable.text)?.[0] ?? "<lambda>";
  if (parent.type !== "argument_list") return "<lambda>";
  const call = parent.parent!;
  const callee = call.childForFieldName("name") ?? call.childForFieldName("type");
  const first = parent.namedChildren.find((node) => node.type === "string_literal")?.text ?? "";
  const label = /^"[^\\|\r\n\t]{0,60}"$/.test(first) ? `(${first})` : "";
  return `${
    /[\p{L}\d_$]+(?=<|$)/u.exec(callee?.text ?? "")?.[0] ?? "constructor"
  }${label} callback`;
}

/** Nothing if its body is an expression of which only the compiler knows whether it is returned. */
export function lambdaAt(lambda: Node): { name: string; givesValue?: boolean } | undefined {
  const { type } = lambda.childForFieldName("body")!;
  if (type === "block") return { name: nameOf(lambda) };
  const givesValue = !STATEMENT_LIKE.test(type) || givesByContext(lambda);
  return givesValue === undefined ? undefined : { name: nameOf(lambda), givesValue };
}

/** Whether an expression needs the very type that is expected of it. */
function needsTarget(node: Node): boolean {
  if (/^(lambda_expression|method_reference|switch_expression)$/.test(node.type)) return true;
  const passesItOn = /^(parenthesized|cast|ternary)_expression$/.test(node.type);
  return passesItOn && node.namedChildren.some(needsTarget);
}

/**
 * How a lambda's result can be had with its type unchanged: by naming it `again`, or by passing it
 * `through` a method, which would stop a constant from being narrowed.
 */
export function wayToKeep(result: Node, params: string[]): "again" | "through" | undefined {
  const isPlain = /^(identifier|this|true|false|\w+_literal)$/.test(result.type);
  if (isPlain && !/[\r\n]/.test(result.text)) return "again";
  if (needsTarget(result)) return undefined;
  const mayBeConstant = !/[[<>=!"]|\w\s*\(/.test(result.text) &&
    !result.descendantsOfType("identifier").some(({ text }) => params.includes(text));
  return mayBeConstant ? undefined : "through";
}
