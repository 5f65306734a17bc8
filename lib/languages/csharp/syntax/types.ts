import type { Node } from "web-tree-sitter";
import type { Range } from "./conditionals.ts";

/**
 * What can be done with a value, going by how its type is spelled.
 *
 * - `ordinary`: it converts to `object`.
 * - `dynamic`: the same, but passing it as it is would bind the call at run time.
 * - `span`, `unknown`: it is, or may be, a ref struct. The compiler is left to choose an overload.
 * - `parameter`: a type parameter that may allow ref structs, which only C# 13 and later can.
 * - `unreadable`: a pointer or a ref struct.
 */
export type Access = "ordinary" | "dynamic" | "span" | "unknown" | "parameter" | "unreadable";

/** A declared type, without `ref` or `scoped`. */
export interface ValueType {
  /** On one line, without comments. */
  text: string;
  access: Access;
}

/** The types and type parameters that a file declares, by `keyOf`, and where each is in scope. */
export type DeclaredTypes = Map<string, { access: Access; scope: Range }[]>;

const RESTRICTED = /^(TypedReference|ArgIterator|RuntimeArgumentHandle)$/;
// To keep wrapped code short. Any other name, even `List` or `Guid`, may be a program's ref struct.
const INTERFACE =
  /^I(Enumerable|Enumerator|AsyncEnumerable|(ReadOnly)?(List|Collection|Dictionary|Set))$/;

/** A type's qualifiers and then its name, without type arguments. */
export function partsOf(type: string): string[] {
  let bare = type;
  for (let shorter; (shorter = bare.replace(/<[^<>]*>/, "")) !== bare;) bare = shorter;
  return bare.replace(/^\w+ ?::/, "").split(".").map((part) => part.trim());
}

/** The name of a type without its qualifiers and type arguments. */
export function simpleName(type: string): string {
  return partsOf(type).at(-1)!;
}

/** The compiler warns where a `System.Threading.Lock` converts to `object`. */
export function isLock({ text }: ValueType): boolean {
  return /\bLock ?\??$/.test(text);
}

/** A node's text on one line, without comments. */
export function spelling(node: Node, text: string): string {
  return text.slice(node.startIndex, node.endIndex)
    .replace(/\/\/.*|\/\*[^]*?\*\/|^\s*#.*/gm, " ")
    .replace(/\s+/g, " ");
}

/** A name with its number of type arguments, since `Pool` and `Pool<T>` are different types. */
function keyOf(type: string): string {
  const [, name, list] = /^(\w+) ?<(.*)>$/.exec(type) ?? [];
  if (!name) return type;
  let flat = list;
  for (let shorter; (shorter = flat.replace(/[<([][^<>()[\]]*[>)\]]/, "")) !== flat;) {
    flat = shorter;
  }
  // Brackets are left over from `Outer<A>.Inner<B>`, which is no type of this name.
  return /[<>]/.test(flat) ? type : `${name}/${flat.split(",").length}`;
}

function accessOf(type: string, offset: number, declared: DeclaredTypes): Access {
  if (/^dynamic ?\??$/.test(type)) return "dynamic";
  if (type.endsWith("?")) {
    const mayBeRefStruct = accessOf(type.slice(0, -1).trim(), offset, declared) === "parameter";
    return mayBeRefStruct ? "parameter" : "ordinary";
  }
  if (/[\])]$/.test(type)) return "ordinary";
  if (type.endsWith("*") || /^delegate ?\*/.test(type)) return "unreadable";
  const name = simpleName(type);
  if (RESTRICTED.test(name)) return "unreadable";
  const innermost = declared.get(keyOf(type))
    ?.filter(({ scope }) => scope[0] <= offset && offset < scope[1])
    .sort((a, b) => b.scope[0] - a.scope[0])[0];
  if (innermost) return innermost.access;
  if (/^(ReadOnly)?Span$/.test(name) && type.endsWith(">")) return "span";
  return INTERFACE.test(name) ? "ordinary" : "unknown";
}

/** What a type node says of its values. `attributes` are those of the parameter or member. */
export function valueType(
  node: Node,
  text: string,
  declared: DeclaredTypes,
  attributes: string,
): ValueType {
  const type = spelling(node, text).replace(/^(scoped )?(ref (readonly )?)?/, "");
  if (node.type === "predefined_type") return { text: type, access: "ordinary" };
  const access = accessOf(type, node.startIndex, declared);
  // Whether it may be null is not as its type says, so spelling that type again would draw a warning.
  const nullable = access === "parameter"
    ? /\b(Allow|Maybe|Not)Null/.test(attributes)
    : access === "unknown" && /\b(Allow|Maybe)Null/.test(attributes);
  if (!nullable) return { text: type, access };
  const isRisky = access === "parameter" && /\ballows\s+ref\b/.test(text);
  return { text: type, access: isRisky ? "unreadable" : "ordinary" };
}

/** Notes the declaration of a type, such as `Pool<T>`, or of a type parameter. */
export function declare(declared: DeclaredTypes, type: string, access: Access, scope: Range): void {
  const key = keyOf(type), namesakes = declared.get(key) ?? [];
  // The branches of an `#if` can declare one type in two ways.
  const twin = namesakes.find((other) => other.scope[0] === scope[0]);
  if (!twin) namesakes.push({ access, scope });
  else if (twin.access !== access) twin.access = "unknown";
  declared.set(key, namesakes);
}
