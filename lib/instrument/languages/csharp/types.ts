import type { Node } from "web-tree-sitter";

/**
 * What can be done with a value, going by how its type is spelled.
 *
 * - `ordinary`: it converts to `object`.
 * - `dynamic`: the same, but passing it as it is would bind the call at run time.
 * - `span`, `unknown`: it is, or may be, a ref struct. The compiler is left to choose an overload.
 * - `unreadable`: a pointer or a ref struct.
 */
export type Access = "ordinary" | "dynamic" | "span" | "unknown" | "unreadable";

/** A declared type, without `ref` or `scoped`. */
export interface ValueType {
  /** On one line, without comments. */
  text: string;
  access: Access;
}

/** For each type and type parameter that a file declares, whether it can be a ref struct. */
export type DeclaredTypes = Map<string, Access>;

const RESTRICTED = /^(TypedReference|ArgIterator|RuntimeArgumentHandle)$/;
// Only to keep wrapped code short: `unknown` would serve for all of these.
const FAMILIAR = new RegExp(
  "^(I(Enumerable|Enumerator|AsyncEnumerable|(ReadOnly)?(List|Collection|Dictionary|Set))|" +
    "List|Dictionary|HashSet|KeyValuePair|Task|ValueTask|Func|Action|Type|Object|String|" +
    "StringBuilder|Stream|Text(Reader|Writer)|Date(Time|TimeOffset)|TimeSpan|Guid|Uri|" +
    "CultureInfo|CancellationToken|\\w*Exception)$",
);

/** The name of a type without its qualifiers and type arguments. */
export function simpleName(type: string): string {
  let bare = type;
  for (let shorter; (shorter = bare.replace(/<[^<>]*>/, "")) !== bare;) bare = shorter;
  return bare.split(/[.:]/).at(-1)!.trim();
}

/** A node's text on one line, without comments. */
export function spelling(node: Node, text: string): string {
  return text.slice(node.startIndex, node.endIndex)
    .replace(/\/\/.*|\/\*[^]*?\*\/|^\s*#.*/gm, " ")
    .replace(/\s+/g, " ");
}

function accessOf(type: string, declared: DeclaredTypes): Access {
  if (/^dynamic ?\??$/.test(type)) return "dynamic";
  if (/[\]?)]$/.test(type)) return "ordinary";
  if (type.endsWith("*") || /^delegate ?\*/.test(type)) return "unreadable";
  const name = simpleName(type);
  if (RESTRICTED.test(name)) return "unreadable";
  if (/^(ReadOnly)?Span$/.test(name)) return "span";
  // A qualified name may mean another type than the one declared here.
  if (declared.has(name)) return type.startsWith(name) ? declared.get(name)! : "unknown";
  return FAMILIAR.test(name) ? "ordinary" : "unknown";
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
  const access = accessOf(type, declared);
  // It may be null though its type says not, so spelling that type again would draw a warning.
  const nullable = access === "unknown" && /\b(AllowNull|MaybeNull)/.test(attributes);
  return { text: type, access: nullable ? "ordinary" : access };
}

/** Notes a declaration of a type or type parameter. Namesakes that differ become `unknown`. */
export function declare(declared: DeclaredTypes, name: string, access: Access): void {
  declared.set(name, (declared.get(name) ?? access) === access ? access : "unknown");
}
