import type { Node } from "web-tree-sitter";
import type { ParsedSource, Site } from "../../../instrument/language.ts";
import {
  codeOf,
  type Conditionals,
  conditionalsOf,
  endsAlike,
  hiddenCode,
  isUnconditional,
  type Range,
  variesInAttributes,
} from "./conditionals.ts";
import { type Declarers, declarersIn, type Lambda, lambdaAt } from "./lambdas.ts";
import { functionName } from "./names.ts";
import { hasModifier, type Signature, signatureOf } from "./signature.ts";
import { type Flow, flowOf } from "./statements.ts";
import { type TestRole, testRoleOf } from "./test_methods.ts";
import { type Access, declare, type DeclaredTypes, type ValueType, valueType } from "./types.ts";
import { HEAD } from "./unseen.ts";
import { sitesByLook, UNPARSED } from "../../../instrument/lost_sites.ts";

/** A C# function, with the statements of its own that wrapping touches. */
export interface CSharpSite extends Site {
  signature: Signature;
  /** A block, `=> expression`, or a lambda's expression. */
  body: Node;
  /** The body is a property's own, so it needs a `get` round it. */
  isProperty: boolean;
  /** How many functions lie round this one. */
  depth: number;
  returns: Node[];
  yields: Node[];
  /** Those outside any `finally`. */
  catches: Node[];
  /** The value passes through an `#if`, where an edit could land in one branch only. */
  conditional: boolean;
  /** A `return` stands in a branch that the grammar did not see. */
  hiddenReturn: boolean;
  /** What a type in its body says of its values. */
  typed(type: Node): ValueType;
  // The rest is found only under `run`.
  /** What `this` is, if it can be read. */
  receiver?: "class" | "struct";
  testRole?: TestRole;
  flow?: Flow;
  lambda?: Lambda;
}

const TYPES = [
  "class_declaration",
  "struct_declaration",
  "record_declaration",
  "interface_declaration",
  "enum_declaration",
  "delegate_declaration",
];
const NAMESPACES = ["namespace_declaration", "file_scoped_namespace_declaration"];
const PROPERTIES = ["property_declaration", "indexer_declaration", "event_declaration"];
const FUNCTIONS = [
  "method_declaration",
  "constructor_declaration",
  "destructor_declaration",
  "operator_declaration",
  "conversion_operator_declaration",
  "accessor_declaration",
  "local_function_statement",
];
const LAMBDAS = ["lambda_expression", "anonymous_method_expression"];
const STATEMENTS = ["return_statement", "yield_statement", "catch_clause", "finally_clause"];
const WANTED = [
  ...[TYPES, NAMESPACES, PROPERTIES, FUNCTIONS, LAMBDAS, STATEMENTS].flat(),
  "type_parameter",
];

const HIDDEN = "it is in a later branch of an #if that cuts through a declaration";
const CUT = "an #if cuts through it";

/** A construct that the walk is inside. */
interface Scope {
  end: number;
  /** Qualified, with a dot after it. */
  prefix: string;
  depth: number;
  /** The function that a `return` here would leave, unless it is a lambda that is left alone. */
  site?: CSharpSite;
  property?: Node;
  inFinally?: boolean;
}

/** What is known of the whole file. */
interface File {
  text: string;
  declared: DeclaredTypes;
  conditionals: Conditionals;
  typed: CSharpSite["typed"];
  /** Only under `run`, where lambdas are wrapped. */
  declarers?: Declarers;
}

/** An override, or one part of a type, need not repeat its constraints. */
function parameterAccess(list: Node, name: string, text: string): Access {
  const owner = list.parent!;
  const end = owner.childForFieldName("body")?.startIndex ?? owner.endIndex;
  const constraint = codeOf(text.slice(list.endIndex, end)).split(/\bwhere\s+/).slice(1)
    .filter((clause) => clause.split(":")[0].trim() === name.replace("@", "")).join();
  const inherits = hasModifier(owner, "override") ||
    (hasModifier(owner, "partial") && !constraint) ||
    owner.children.some((child) => child?.type === "explicit_interface_specifier");
  return inherits || /\ballows\s+ref\b/.test(constraint) ? "parameter" : "ordinary";
}

function declaredTypes(nodes: { node: Node; type: string }[], text: string): DeclaredTypes {
  const declared: DeclaredTypes = new Map();
  for (const { node, type } of nodes) {
    if (type !== "type_parameter" && !TYPES.includes(type)) continue;
    const name = node.childForFieldName("name");
    if (!name) continue;
    const head = text.slice(node.startIndex, name.startIndex);
    // Another part of a partial struct may be the one that says `ref`.
    const struct = /\bref\b/.test(head) ? "unreadable" : /\bpartial\b/.test(head) && "unknown";
    const access = type === "type_parameter"
      ? parameterAccess(node.parent!, name.text, text)
      : type === "struct_declaration" && struct;
    const list = name.nextNamedSibling?.type === "type_parameter_list" && name.nextNamedSibling;
    const spelled = text.slice(name.startIndex, (list || name).endIndex).replace(/\s/g, "");
    const owner = type === "type_parameter" ? node.parent!.parent! : node.parent!;
    declare(declared, spelled, access || "ordinary", [owner.startIndex, owner.endIndex]);
  }
  return declared;
}

function whyNot(node: Node, owner: Node, site: CSharpSite, file: File): string | undefined {
  const { conditionals, text } = file;
  const { body, signature: { header } } = site;
  if (node.hasError || (owner !== node && owner.hasError)) return UNPARSED;
  if (site.signature.unclear) return "it is async, and its result's type is hidden by an alias";
  // Its types would mean something else, or draw warnings, if spelled again in the body.
  if (/^\s*#\s*nullable/m.test(text.slice(...header))) {
    return "#nullable changes within its signature";
  }
  if (!conditionals.directives.length) return undefined;

  const modifiers = isUnconditional(conditionals, [owner.startIndex, header[0]])
    ? ""
    : text.slice(owner.startIndex, header[0]);
  const whole = variesInAttributes(conditionals, text, header) && !/\basync\b/.test(modifiers) &&
    endsAlike(conditionals, [header[1], owner.endIndex]) &&
    endsAlike(conditionals, [body.startIndex, node.endIndex]) &&
    (owner !== node || endsAlike(conditionals, [header[1], body.startIndex]));
  const unseen = hiddenCode(conditionals, text, [body.startIndex, node.endIndex]);
  const mayThrow = body.type !== "block" && site.conditional &&
    /\bthrow\b/.test(unseen + body.text);
  if (!whole || mayThrow || /\byield\b/.test(unseen)) return CUT;
}

/** What every site has, before the walk meets its statements. */
function bareSite(
  signature: Signature,
  body: Node,
  range: Range,
  { depth }: Scope,
  { conditionals, text, typed }: File,
): Omit<CSharpSite, "name" | "kind" | "line"> {
  return {
    params: signature.parameters.map(({ name }) => name.replace("@", "")),
    scope: range,
    signature,
    body,
    isProperty: false,
    depth,
    returns: [],
    yields: [],
    catches: [],
    conditional: !isUnconditional(conditionals, range),
    hiddenReturn: /\breturn\b/.test(hiddenCode(conditionals, text, range)),
    typed,
  };
}

function lambdaSite(node: Node, scope: Scope, file: File): CSharpSite | undefined {
  const range: Range = [node.startIndex, node.endIndex];
  const isClear = !node.hasError && !scope.site?.skip && isUnconditional(file.conditionals, range);
  const lambda = file.declarers && isClear && lambdaAt(node, file.declarers, file.typed, file.text);
  if (!lambda) return undefined;
  const { signature, body, name } = lambda;
  return {
    ...bareSite(signature, body, [body.startIndex, body.endIndex], scope, file),
    name: scope.prefix + name,
    kind: "function",
    line: node.startPosition.row + 1,
    isAnonymous: true,
    lambda,
  };
}

/** A struct cannot be read while it is built, and another part of one may say `ref`. */
function receiverOf(member: Node): CSharpSite["receiver"] {
  const type = member.parent?.parent;
  const isInstance = type && TYPES.includes(type.type) && !hasModifier(member, "static") &&
    member.type !== "destructor_declaration";
  if (!isInstance) return undefined;
  const words = type.children.filter(({ isNamed, type }) => !isNamed || type === "modifier")
    .map(({ text }) => text);
  if (!words.includes("struct")) return "class";
  const isUnreadable = member.type === "constructor_declaration" || words.includes("ref") ||
    (words.includes("partial") && type.type !== "record_declaration");
  return isUnreadable ? undefined : "struct";
}

function siteOf(node: Node, type: string, body: Node, scope: Scope, file: File): CSharpSite {
  const owner = type === "accessor_declaration" ? scope.property ?? node : node;
  const { name, line, role } = functionName(node, type, owner, file.text);
  const signature = signatureOf(owner, role, file.text, file.declared);
  signature.neverReturns ||= owner !== node &&
    file.text.slice(node.startIndex, body.startIndex).includes("DoesNotReturn");
  const site: CSharpSite = {
    ...bareSite(signature, body, [body.startIndex, node.endIndex], scope, file),
    name: scope.prefix + name,
    kind: role === "constructor"
      ? role
      : type === "local_function_statement"
      ? "function"
      : "method",
    line,
    isProperty: PROPERTIES.includes(type),
  };
  site.skip = whyNot(node, owner, site, file);
  if (file.declarers && !site.skip) {
    site.receiver = receiverOf(owner);
    site.testRole = testRoleOf(node, file.text);
  }
  return site;
}

function bodyOf(node: Node, type: string): Node | undefined {
  if (FUNCTIONS.includes(type)) return node.childForFieldName("body") ?? undefined;
  const value = node.childForFieldName("value");
  return value?.type === "arrow_expression_clause" ? value : undefined;
}

/** The functions that the walk could not meet. `named` holds the prefix of each type. */
function unseenSites(
  tree: Node,
  file: File,
  sites: Site[],
  named: [Range, string][],
): CSharpSite[] {
  const { text, conditionals: { hidden, dead } } = file;
  const errors = tree.hasError ? tree.descendantsOfType("ERROR") : [];
  const places: [Range, string][] = [
    ...hidden.filter((branch) => !dead.includes(branch)).map((
      branch,
    ): [Range, string] => [branch, HIDDEN]),
    ...errors.map((node): [Range, string] => [[node!.startIndex, node!.endIndex], UNPARSED]),
  ];
  const lines = new Set(sites.map(({ line }) => line));
  return places.flatMap(([range, skip]) =>
    sitesByLook(text, { codeOf, head: HEAD }, range).flatMap((site) => {
      if (lines.has(site.line)) return [];
      lines.add(site.line);
      const [at] = site.scope;
      const prefix = named.findLast(([[start, end]]) => start <= at && at < end)?.[1] ?? "";
      // Nothing more is read of a site that is skipped.
      return { ...site, name: prefix + site.name, kind: "method", skip } as CSharpSite;
    })
  );
}

/** Every method, constructor, accessor, operator and local function that has a body, and under `run` lambdas. */
export function locate({ tree, text, plan }: ParsedSource): CSharpSite[] {
  const nodes = tree.descendantsOfType(WANTED).map((node) => ({ node: node!, type: node!.type }));
  const declared = declaredTypes(nodes, text);
  const file: File = {
    text,
    declared,
    conditionals: conditionalsOf(text),
    typed: (type) => valueType(type, text, declared, ""),
    declarers: plan.disposable ? declarersIn(tree) : undefined,
  };
  const sites: CSharpSite[] = [];
  const named: [Range, string][] = [];
  const scopes: Scope[] = [{ end: Infinity, prefix: "", depth: 0 }];
  for (const { node, type } of nodes) {
    while (scopes.at(-1)!.end <= node.startIndex) scopes.pop();
    const scope = scopes.at(-1)!;
    const { prefix, depth } = scope;
    if (type === "return_statement") scope.site?.returns.push(node);
    else if (type === "yield_statement") scope.site?.yields.push(node);
    else if (type === "catch_clause") {
      (scope.inFinally ? undefined : scope.site)?.catches.push(node);
    } else if (type === "finally_clause") {
      scopes.push({ ...scope, end: node.endIndex, inFinally: true });
    } else if (LAMBDAS.includes(type)) {
      const site = lambdaSite(node, scope, file);
      if (site) sites.push(site);
      scopes.push({ end: node.endIndex, prefix, depth: site ? depth + 1 : depth, site });
    } else if (TYPES.includes(type) || NAMESPACES.includes(type)) {
      const name = node.childForFieldName("name")?.text.replace(/[\s@]/g, "");
      const end = type === "file_scoped_namespace_declaration" ? Infinity : node.endIndex;
      scopes.push({ end, prefix: `${prefix}${name}.`, depth });
      named.push([[node.startIndex, end], `${prefix}${name}.`]);
    } else if (type !== "type_parameter") {
      const body = bodyOf(node, type);
      const site = body && siteOf(node, type, body, scope, file);
      if (site) sites.push(site);
      scopes.push(
        site
          ? { end: site.scope[1], prefix: `${site.name}.`, depth: depth + 1, site }
          : { end: node.endIndex, prefix, depth, property: node },
      );
    }
  }
  for (const site of sites.filter(({ yields, conditional }) => conditional && yields.length)) {
    // With every `yield` under an `#if`, it may be no iterator in another build.
    const always = (node: Node): boolean =>
      endsAlike(file.conditionals, [site.scope[0], node.startIndex]);
    if (!site.yields.some(always)) site.skip ??= CUT;
  }
  for (const site of sites.filter(({ skip }) => plan.disposable && !skip)) {
    const { body, lambda } = site, value = lambda ? body : body.lastChild!;
    site.flow = flowOf(site, text, file.conditionals);
    site.statementLines = body.type === "block" ? site.flow?.lines : [value.startPosition.row + 1];
  }
  return [...sites, ...unseenSites(tree, file, sites, named)].sort((a, b) => a.line - b.line);
}
