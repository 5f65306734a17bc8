// No expression takes a `var` whatever its type, and one that is a ref struct or a pointer would
// break the build. So a local is read only where its declaration shows it to be neither.
import type { Node } from "web-tree-sitter";
import { type Declarations, givesPlainValue } from "./known_types.ts";
import type { CSharpSite } from "./locate.ts";
import { isLock, spelling, type ValueType } from "./types.ts";

/** A parameter or a local variable. */
export interface Local {
  name: string;
  /** The statement or `catch` that declares it; a parameter has none. */
  statement?: Node;
  /** It has a value from its declaration on. */
  isAssigned: boolean;
  byReference?: boolean;
  type?: ValueType;
  /** For a `var`, what it comes from. */
  origin?: Node;
}

/** How a local is read. One that is `likely` to be plain goes by the names in its initializer. */
export type Reading = "sure" | "likely" | "span" | "reference";

const FUNCTIONS = ["lambda_expression", "anonymous_method_expression", "local_function_statement"];
const PLAIN_FORM =
  /^((integer|real|boolean|character|null)_literal|(interpolated_string|(implicit_)?array_creation|anonymous_object_creation|await|as|is|is_pattern|typeof|tuple)_expression)$/;
const RISKY = /Span|Marshal|Unsafe|^MemoryExtensions$|^Enumerate[A-Z]|Enumerator$|Scope$|^Slice$/;
/** Members of the standard library that give no ref struct, whatever they are members of. */
const SCALAR =
  /^(Length|Count|IsEmpty|To(String|Array|List|Dictionary|HashSet)|(Last)?IndexOf\w*|Contains\w*|(Starts|Ends)With|Equals|Compare\w*|Sum|Min|Max|Average|Any|All)$/;
/** The same, unless they are members of one. */
const COMMON =
  /^(Select\w*|Where|Order\w*|ThenBy\w*|GroupBy|(First|Last|Single)(OrDefault)?|Skip\w*|Take\w*|Distinct|Concat|Join|Zip|Aggregate|Reverse|Range|Empty|Split|Trim\w*|Substring|Replace|Pad\w+|To(Upper|Lower|Int|Char|Byte|Double|Decimal)\w*|Format|(Try)?Parse\w*|TryGetValue|GetValueOrDefault|Pop|Peek|Dequeue|Keys?|Values?|Item\d|Abs|Round|Floor|Ceiling|Pow|Sqrt|Clamp|(Max|Min)Value|(Utc)?Now|Add(Days|Hours|Minutes|Seconds)|Match(es)?|Groups|GetType|GetBytes|GetString|Message)$/;

/** A node's children, but for comments and directives. */
export function parts(node: Node): Node[] {
  return node.namedChildren.filter(({ isExtra }) => !isExtra);
}

/** The nodes of some types in a body, but not those of a function inside it. */
export function ownNodes(body: Node, types: string[]): Node[] {
  let foreignUntil = 0;
  return body.descendantsOfType([...types, ...FUNCTIONS]).filter((node) => {
    if (node.startIndex < foreignUntil) return false;
    if (FUNCTIONS.includes(node.type)) foreignUntil = node.endIndex;
    return types.includes(node.type);
  });
}

function typeOrOrigin(site: CSharpSite, type: Node, origin?: Node): Partial<Local> {
  if (type.type === "ref_type") return {};
  if (type.type !== "implicit_type") return { type: site.typed(type) };
  const isSpelled = /^(object_creation|cast|default)_expression$/.test(origin?.type ?? "");
  const spelled = isSpelled && origin!.childForFieldName("type");
  return spelled ? { type: site.typed(spelled) } : { origin };
}

function declaredAt(node: Node, site: CSharpSite, text: string): Local[] {
  const parent = node.parent!;
  const local = (name: Node | null, statement: Node, type: Node | null, from?: Node): Local[] =>
    name?.type === "identifier" && name.text !== "_" && type
      ? [{
        name: spelling(name, text),
        statement,
        isAssigned: true,
        ...typeOrOrigin(site, type, from),
      }]
      : [];
  const [name, type] = ["name", "type"].map((field) => node.childForFieldName(field));
  if (node.type === "catch_declaration") {
    return local(name, parent, type).map((each) => ({
      ...each,
      type: { text: "", access: "ordinary" },
    }));
  }
  if (node.type === "foreach_statement") {
    const [left, right] = ["left", "right"].map((field) => node.childForFieldName(field)!);
    const isCast = type?.type === "implicit_type" && right.type.endsWith("cast_expression");
    return local(left, node, type, isCast || right.type.includes("creation") ? undefined : right);
  }
  if (node.type === "declaration_expression") {
    // Only where the call is sure to be made.
    const call = parent.parent!.parent!, statement = call.parent!;
    const isSure = call.type === "invocation_expression" && !call.text.includes("?.") &&
      statement.type === "expression_statement";
    return isSure ? local(name, statement, type) : [];
  }
  const statement = parent.parent!;
  if (statement.type === "fixed_statement" || statement.firstChild!.text === "const") return [];
  const value = node.children.some(({ type }) => type === "=") ? parts(node).at(-1) : undefined;
  return local(name, statement, parent.childForFieldName("type"), value)
    .map((each) => ({ ...each, isAssigned: !!value }));
}

/** A function's parameters, then its locals in source order. */
export function localsOf(site: CSharpSite, text: string): Local[] {
  const { parameters, outputs } = site.signature;
  const kinds = ["variable_declarator", "foreach_statement", "catch_declaration"];
  return [
    ...parameters.map((parameter) => ({ ...parameter, isAssigned: true })),
    ...outputs.filter(({ isOut }) => isOut).map((output) => ({ ...output, isAssigned: false })),
    ...ownNodes(site.body, [...kinds, "declaration_expression"])
      .flatMap((node) => declaredAt(node, site, text)),
  ];
}

/** The names along `a.b(…)[…].c`, the last first. An index is `this`. */
function chainOf(node: Node): string[] | undefined {
  const [head, ...rest] = parts(node);
  const after = (name?: string): string[] | undefined => {
    const before = chainOf(head);
    return before && [...name ? [name] : [], ...before];
  };
  const nameOf = (name: Node): string => name.text.replace(/^[.\s]+|\s*<[^]*/g, "");
  switch (node.type) {
    case "identifier":
    case "generic_name":
      return [nameOf(node)];
    case "invocation_expression":
      return after();
    case "element_access_expression":
      return after("this");
    case "member_access_expression":
      return rest.length ? after(nameOf(rest[0])) : [nameOf(head)];
    case "conditional_access_expression":
      return after(rest[0].text.startsWith("[") ? "this" : nameOf(rest[0]));
    default:
      return /^(predefined_type|this|base)$/.test(node.type) || isPlainForm(node) ? [] : undefined;
  }
}

function isPlainForm({ type, text }: Node): boolean {
  return PLAIN_FORM.test(type) || (type.endsWith("string_literal") && !/u8$/i.test(text));
}

/** How each local can be read, if it can. Namesakes in different blocks must agree. If `isCautious`, none is `likely`. */
export function readingsOf(
  locals: Local[],
  declarations: () => Declarations,
  isCautious: boolean,
): Map<string, Reading | undefined> {
  const readings = new Map<string, Reading | undefined>();
  const isPlainName = (name: string): boolean | undefined =>
    readings.has(name)
      ? !!readings.get(name) && readings.get(name) !== "span"
      : !RISKY.test(name) && givesPlainValue(name, declarations());

  function isLikelyPlain(node: Node): boolean {
    if (isPlainForm(node)) return true;
    if (/^(binary|(pre|post)fix_unary|parenthesized|checked)_expression$/.test(node.type)) {
      const operator = node.childForFieldName("operator")?.text ?? "";
      return /^([<>]=?|[=!]=|&&|\|\|)$/.test(operator) || parts(node).every(isLikelyPlain);
    }
    if (node.type === "conditional_expression") return parts(node).slice(1).every(isLikelyPlain);
    const chain = chainOf(node), last = chain?.find((name) => name !== "this");
    if (!chain || !last) return false;
    // A local may be a delegate that returns a ref struct.
    const isCalled = node.type === "invocation_expression" && chain.length === 1;
    if (isCalled) return !!givesPlainValue(last, declarations());
    if (chain.length > 1 && readings.has(last) && !givesPlainValue(last, declarations())) {
      return false;
    }
    if (SCALAR.test(chain[0]) && isPlainName(last) !== false) return true;
    return chain.every((name) => isPlainName(name) !== false) &&
      (!!isPlainName(last) || COMMON.test(last));
  }

  function readingOf({ type, origin, byReference, statement }: Local): Reading | undefined {
    if (type?.access === "span") return "span";
    if (type) {
      if (isLock(type) || !/^(ordinary|dynamic)$/.test(type.access)) return undefined;
      return !byReference ? "sure" : type.access === "ordinary" ? "reference" : undefined;
    }
    if (!origin) return undefined;
    const isItem = statement!.type === "foreach_statement";
    if (isPlainForm(origin) && !isItem) return "sure";
    if (isCautious || (isItem && isPlainName("Current") === false)) return undefined;
    // A span's items are plain.
    const isOfSpan = isItem && readings.get(origin.text) === "span";
    return isOfSpan || isLikelyPlain(origin) ? "likely" : undefined;
  }

  for (const local of locals) {
    const reading = readingOf(local), other = readings.get(local.name);
    const agree = !readings.has(local.name) || other === reading;
    const bothPlain = [other, reading].every((each) => each === "sure" || each === "likely");
    readings.set(local.name, agree ? reading : bothPlain ? "likely" : undefined);
  }
  return readings;
}
