import type { Node } from "web-tree-sitter";
import type { Range } from "./conditionals.ts";
import type { Role } from "./names.ts";
import { type DeclaredTypes, simpleName, type ValueType, valueType } from "./types.ts";

/** A parameter, and how it is passed. */
export interface Parameter {
  name: string;
  type: ValueType;
  byReference: boolean;
  isOut?: boolean;
  isWritable?: boolean;
}

/** What a function takes and gives. */
export interface Signature {
  /** Those that have a value at entry, so not the `out` ones. */
  parameters: Parameter[];
  /** The `ref` and `out` ones. */
  outputs: Parameter[];
  /** The type of its `return` values, awaited if it is async; absent if it has none. */
  result?: ValueType;
  /** The only type argument of the return type, which an iterator yields. */
  item?: string;
  isGeneric: boolean;
  returnsReference: boolean;
  /** It is marked `[DoesNotReturn]`. */
  neverReturns: boolean;
  /** A result could refer to a parameter, and so may not be put in a variable if a ref struct. */
  lendsReferences: boolean;
  /** Whether it returns a value cannot be told from this file. */
  unclear: boolean;
  /** From the return type to the end of the parameters. */
  header: Range;
}

type Typed = (node: Node, attributes: string) => ValueType;

/** Whether a declaration has a modifier such as `static`. */
export function hasModifier(declaration: Node, word: string): boolean {
  return declaration.children.some((child) => child?.type === "modifier" && child.text === word);
}

/** The parameter of the `extension` block round a member, if the member can use it. */
function receiverOf(member: Node): Node | undefined {
  const block = member.parent?.type === "extension_body" ? member.parent.parent : null;
  if (!block || hasModifier(member, "static")) return undefined;
  return block.children.find((child) => child?.type === "receiver_parameter") ?? undefined;
}

function parametersOf(
  receiver: Node | undefined,
  list: Node | null,
  text: string,
  typed: Typed,
): Parameter[] {
  const own = list?.namedChildren.filter((child) => child?.type === "parameter") ?? [];
  // The type and name of a `params` parameter hang on the list itself.
  const holders = [receiver, ...own, list].filter((holder) => holder);
  return holders.flatMap((holder) => {
    const type = holder!.childForFieldName("type"), name = holder!.childForFieldName("name");
    if (!type || !name) return [];
    const before = holder === list ? "" : text.slice(holder!.startIndex, name.startIndex);
    const modifiers = before.replace(/\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\]|\\.)*"/g, "");
    return {
      name: text.slice(name.startIndex, name.endIndex),
      type: typed(type, before),
      byReference: /(?<!@)\b(ref|in)\b/.test(modifiers),
      isOut: /(?<!@)\bout\b/.test(modifiers),
      isWritable: /(?<!@)\b(out|ref)\b(?!\s+readonly)/.test(modifiers),
    };
  });
}

function onlyTypeArgument(type: Node): Node | undefined {
  if (type.type === "nullable_type") return onlyTypeArgument(type.firstNamedChild!);
  const name = type.childForFieldName("name") ?? type;
  if (name.type !== "generic_name") return undefined;
  return name.lastChild!.namedChildren.find((child) => !child?.isExtra) ?? undefined;
}

/** Reads a declaration. For an accessor, `owner` is its property, indexer or event. */
export function signatureOf(
  owner: Node,
  role: Role,
  text: string,
  declared: DeclaredTypes,
): Signature {
  const list = owner.childForFieldName("parameters");
  const type = owner.childForFieldName("returns") ?? owner.childForFieldName("type");
  const name = owner.childForFieldName("name");
  const header: Range = [(type ?? name ?? owner).startIndex, (list ?? name ?? owner).endIndex];
  const before = text.slice(owner.startIndex, header[0]);
  const typed: Typed = (node, attributes) => valueType(node, text, declared, attributes);
  const receiver = text.includes("extension") ? receiverOf(owner) : undefined;
  const parameters = parametersOf(receiver, list, text, typed);
  const signature: Signature = {
    parameters: parameters.filter(({ isOut }) => !isOut),
    outputs: parameters.filter(({ isWritable }) => isWritable),
    isGeneric: !!name && !!list && text.slice(name.endIndex, list.startIndex).includes("<"),
    returnsReference: false,
    neverReturns: /\bDoesNotReturn(Attribute)?\b/.test(before),
    lendsReferences:
      /\b(ref|in|out)\b/.test(text.slice(list?.startIndex ?? header[1], header[1])) ||
      /\b(ref|in)\b/.test(receiver?.text ?? "") ||
      (text.includes("UnscopedRef") && owner.text.includes("UnscopedRef")),
    unclear: false,
    header,
  };
  if (!type) return signature;

  const declaredType = typed(type, before);
  if (role === "takes value") {
    signature.parameters.push({ name: "value", type: declaredType, byReference: false });
    return signature;
  }
  const argument = declaredType.text.includes("<") ? onlyTypeArgument(type) : undefined;
  const inner = argument && typed(argument, before);
  signature.item = inner?.text;
  const isAsync = before.includes("async") &&
    hasModifier(owner, "async");
  if (isAsync) {
    // No ref struct can be awaited.
    signature.result = inner && /^(unknown|parameter)$/.test(inner.access)
      ? { ...inner, access: "ordinary" }
      : inner;
    signature.unclear = !inner && !/^void$|Task|Void|Awaitable/.test(simpleName(declaredType.text));
  } else if (declaredType.text !== "void") {
    signature.result = declaredType;
    signature.returnsReference = type.type === "ref_type";
  }
  return signature;
}
