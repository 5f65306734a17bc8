// A lambda whose body is an expression may become an expression tree, which can hold no statement,
// and may or may not return its value. So it is wrapped only where its own file shows its type.
import type { Node } from "web-tree-sitter";
import { parts } from "./locals.ts";
import { hasModifier, type Signature } from "./signature.ts";
import { spelling, type ValueType } from "./types.ts";

/** What is known of a lambda. */
export interface Lambda {
  name: string;
  body: Node;
  signature: Signature;
  /** Its type is a standard delegate that returns a value, or one that returns none. */
  gives?: boolean;
}

const LINQ =
  /^(Select(Many)?|Where|(Order|Then)By(Descending)?|GroupBy|Any|All|Count|Sum|Average|(Min|Max|Distinct)(By)?|(First|Last|Single)(OrDefault)?|(Skip|Take)(While)?|Aggregate|Zip|To(Dictionary|Lookup)|Concat|Reverse|Keys|Values|Find(All|Index|Last)?|RemoveAll|ConvertAll|Exists|Sort|ForEach)$/;
const COLLECTION =
  /^(I?(ReadOnly)?(List|Collection|Dictionary|Set)|HashSet|IEnumerable|Queue|Stack)<|^[^(]*\]\??$|^string\??$/;
const DELEGATE = /^(?:System\.)?(?:(Func|Predicate|Comparison)<|Action\b)/;
const DECLARERS = [
  "parameter",
  "variable_declarator",
  "property_declaration",
  "method_declaration",
];

/** The declarations of a file, by name. */
export type Declarers = Map<string | undefined, Node[]>;

/** Finds the declarations that tell a lambda's type. */
export function declarersIn(tree: Node): Declarers {
  const nameOf = (node: Node): string | undefined => node.childForFieldName("name")?.text;
  return Map.groupBy(tree.descendantsOfType(DECLARERS), nameOf);
}

function typeOf(declarer: Node): string {
  const holder = declarer.type === "variable_declarator" ? declarer.parent! : declarer;
  const type = holder.childForFieldName("type") ?? holder.childForFieldName("returns");
  if (type?.type !== "implicit_type") return type?.text ?? "";
  const value = parts(declarer).at(-1)!;
  if (value.type === "implicit_array_creation_expression") return "[]";
  return value.type.endsWith("creation_expression") && value.childForFieldName("type")?.text || "";
}

function calleeOf(node: Node): { name: string; object?: Node } {
  const callee = node.childForFieldName("function") ?? node.childForFieldName("type") ?? node;
  const name = (callee.childForFieldName("name") ?? callee).text.replace(/\s*<[^]*/, "");
  return { name, object: callee.childForFieldName("expression") ?? undefined };
}

/** Whether an expression is a collection in memory, and so no `IQueryable`. */
function isInMemory(node: Node, declarers: Declarers): boolean {
  if (node.type.endsWith("array_creation_expression")) return true;
  if (node.type === "identifier") {
    return node.text === "Enumerable" ||
      !!declarers.get(node.text)?.every((each) => COLLECTION.test(typeOf(each)));
  }
  const { name, object } = calleeOf(node);
  if (!object || !/^(invocation|member_access)_expression$/.test(node.type)) return false;
  return /^(To(List|Array)|AsEnumerable)$/.test(name) ||
    ((LINQ.test(name) || /^(Range|Repeat|Split)$/.test(name)) && isInMemory(object, declarers));
}

/** The type that a lambda is converted to, as far as its spelling matters; empty if unknown. */
function targetOf(lambda: Node, declarers: Declarers): string {
  const parent = lambda.parent!;
  if (DECLARERS.includes(parent.type)) return typeOf(parent);
  const call = parent.type === "argument" ? parent.parent!.parent! : undefined;
  if (call?.type !== "invocation_expression" || parent.childForFieldName("name")) return "";
  const { name, object } = calleeOf(call);
  if (object) {
    const isLinq = LINQ.test(name) && isInMemory(object, declarers);
    return !isLinq ? "" : name === "ForEach" ? "Action" : "Func<>";
  }
  // An overload may be declared in another part of the type, or in its base.
  const [method, ...others] = declarers.get(name) ?? [], owner = method?.parent?.parent;
  const isOnly = method?.type === "method_declaration" && !others.length &&
    owner!.startIndex < call.startIndex && call.endIndex < owner!.endIndex &&
    !hasModifier(owner!, "partial") && !parts(owner!).some(({ type }) => type === "base_list");
  const at = parts(parent.parent!).findIndex(({ id }) => id === parent.id);
  const parameter = isOnly && parts(method.childForFieldName("parameters")!)[at];
  return parameter && parameter.type === "parameter" ? typeOf(parameter) : "";
}

function bodyOf(lambda: Node): Node {
  return parts(lambda).at(-1)!;
}

function mayBeInTree(node: Node, declarers: Declarers): boolean {
  for (let above: Node | null = node; above && above.type !== "block"; above = above.parent) {
    if (above.type === "query_expression") return true;
    if (above.type === "lambda_expression" && !DELEGATE.test(targetOf(above, declarers))) {
      return true;
    }
  }
  return false;
}

/** Its variable, or the call that it is passed to with that call's first string. */
function nameOf(lambda: Node): string {
  const parent = lambda.parent!, lastWord = /[\p{L}\d_]+$/u;
  if (parent.type !== "argument") {
    const variable = parent.childForFieldName("name") ?? parent.childForFieldName("left");
    return lastWord.exec(variable?.text ?? "")?.[0] ?? "<lambda>";
  }
  const list = parent.parent!, callee = lastWord.exec(calleeOf(list.parent!).name)?.[0];
  const first = parts(list).find(({ firstChild }) => firstChild?.type === "string_literal")?.text;
  const label = /^"[^\\;\r\n\t]{0,60}"$/.test(first ?? "") ? `(${first})` : "";
  return `${callee ?? "constructor"}${label} callback`;
}

/** Nothing if it cannot be wrapped. */
export function lambdaAt(
  lambda: Node,
  declarers: Declarers,
  typed: (type: Node) => ValueType,
  text: string,
): Lambda | undefined {
  const body = bodyOf(lambda), target = targetOf(lambda, declarers);
  // From .NET 9 on, a `Func` may take a ref struct.
  const isPlain = DELEGATE.test(target) && !/Span|Reader/.test(target);
  const known = isPlain && !hasModifier(lambda, "async") ? DELEGATE.exec(target) : null;
  if (body.type !== "block") {
    if (!known || body.type === "throw_expression" || mayBeInTree(lambda, declarers)) return;
  }
  const list = lambda.childForFieldName("parameters");
  const declared = !list ? [] : list.type === "parameter_list" ? parts(list) : [list];
  const parameters = declared.flatMap((node) => {
    const name = spelling(node.childForFieldName("name") ?? node, text),
      type = node.childForFieldName("type");
    if (name === "_" || /\bout\s/.test(node.text)) return [];
    const implied: ValueType = { text: "", access: isPlain ? "ordinary" : "unreadable" };
    const byReference = /\b(ref|in)\s/.test(node.text);
    return { name, type: type ? typed(type) : implied, byReference };
  });
  const signature: Signature = {
    parameters,
    outputs: [],
    isGeneric: true,
    returnsReference: false,
    neverReturns: false,
    lendsReferences: false,
    unclear: false,
    header: [lambda.startIndex, body.startIndex],
  };
  return { name: nameOf(lambda), body, signature, gives: known ? !!known[1] : undefined };
}

/** Whether a result has a type of its own, which passing it through a generic method keeps. */
export function hasOwnType(result: Node, params: string[]): boolean {
  if (/^(boolean|string)_literal$/.test(result.type)) return true;
  if (/^(invocation|(anonymous_)?object_creation)_expression$/.test(result.type)) return true;
  const isOperation =
    /^((binary|(pre|post)fix_unary|(member|element|conditional)_access|cast|is|is_pattern)_expression|identifier)$/;
  // Any other might be a constant, which narrows to the type that is wanted.
  return isOperation.test(result.type) &&
    result.descendantsOfType("identifier").some(({ text }) => params.includes(text));
}
