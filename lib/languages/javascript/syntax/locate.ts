import type { Node } from "web-tree-sitter";
import type { ParsedSource, Site } from "../../../instrument/language.ts";
import type { Facts } from "../facts.ts";
import { isTypeScript } from "./dialect.ts";
import {
  assignedBy,
  EFFECTS,
  everyStatement,
  flowOf,
  type Followed,
  type Statement,
} from "./flow.ts";
import { nameByPlace, nameOfExpression, type Naming, objectPath, spell } from "./names.ts";
import { type Parameter, parametersOf, variablesOf } from "./parameters.ts";
import { parts, startsIn } from "./nodes.ts";
import { skipUncheckable } from "./uncheckable.ts";

/** A function, with the nodes that wrapping it needs. */
export interface FunctionSite extends Site, Followed {
  definition: Node;
  async: boolean;
  generator: boolean;
  parameters: Parameter[];
  /** Its own returns, suspensions, handlers and declarations: none from a function inside it. */
  inside: Node[];
  /** A `super(…)` statement that TypeScript does not allow inside `try`. */
  rootSuper?: Node;
  /** From when its `this` can be read, if it has a use for one. Like the rest, only for `run`. */
  receiver?: "entry" | "super";
  statements: Statement[];
}

/** A function, class or namespace that the scan is in. */
interface Scope {
  end: number;
  /** What the names inside it start with. */
  prefix: string;
  /** Of a function, named or not. */
  body?: { start: number; inside: Node[] };
  site?: FunctionSite;
}

const DECLARATIONS = ["function_declaration", "generator_function_declaration"];
const FUNCTIONS = new Set([
  ...DECLARATIONS,
  "function_expression",
  "generator_function",
  "arrow_function",
  "method_definition",
]);
const CONTAINERS = new Set([
  "class",
  "class_declaration",
  "abstract_class_declaration",
  "internal_module",
]);
const WATCHED = [
  "return_statement",
  "await_expression",
  "yield_expression",
  "for_in_statement",
  "catch_clause",
  "finally_clause",
  "variable_declaration",
];

/** After an error, the grammar may take `if (a) { … }` for a method. */
const STATEMENT_HEAD = /(^|\.)(if|for|while|switch|catch|with)$/;

/** Folders whose sources a test is likely to parse, transform or compare. */
const FIXTURES =
  /(^|\/)(__(test)?fixtures__|testdata|(__)?(tests?|specs?)(__)?\/(.*\/)?fixtures?)\//;

/** Whether a node is a `function` declaration. */
export function isDeclaration(node: Node): boolean {
  return DECLARATIONS.includes(node.type);
}

function nameOf(node: Node, type: string, text: string): Naming | undefined {
  if (!/_(declaration|definition|module)$/.test(type)) return nameOfExpression(node, text);
  const at = node.childForFieldName("name");
  if (!at) return undefined;
  const path = type === "method_definition" ? objectPath(node, text) : [];
  return { name: [...path, spell(at, text)].join("."), at };
}

/** The keywords of a definition; they are looked for only if its text has them. */
function keywords(definition: Node, head: string): string[] {
  return /async|\*/.test(head) ? definition.children.map((child) => child.type) : [];
}

/** TypeScript puts the code for fields and parameter properties straight after `super(…)`. */
function rootSuper(constructor: Node, body: Node): Node | undefined {
  const statement = parts(body).find((part) => /^super\s*\(/.test(part.text));
  if (!statement) return undefined;
  const hasProperties = parts(constructor.childForFieldName("parameters")!)
    .some((parameter) => parameter.children.some(({ type }) => /_modifier$|^readonly$/.test(type)));
  const hasFields = parts(constructor.parent!).some((member) =>
    member.type === "public_field_definition" ||
    member.childForFieldName("name")?.type === "private_property_identifier"
  );
  return hasProperties || hasFields ? statement : undefined;
}

function describe(
  source: ParsedSource,
  definition: Node,
  body: Node,
  naming: Naming,
  readsArguments: boolean,
): FunctionSite {
  const method = definition.type === "method_definition";
  const constructs = method && naming.at.text === "constructor";
  const words = keywords(definition, source.text.slice(definition.startIndex, body.startIndex));
  const broken = source.tree.hasError && definition.hasError;
  const parameters = broken ? [] : parametersOf(definition);
  if (readsArguments && !parameters.some(({ name }) => /^\*|\barguments\b/.test(name))) {
    parameters.push({ name: "*arguments", value: "arguments" });
  }
  return {
    name: naming.name,
    kind: constructs ? "constructor" : method ? "method" : "function",
    line: naming.at.startPosition.row + 1,
    params: parameters.map(({ name }) => name),
    // Not from its very start, where the entry of an arrow that returns it would stand.
    scope: [definition.startIndex + 1, definition.endIndex],
    skip: broken ? "the grammar cannot read part of it" : undefined,
    definition,
    body,
    async: words.includes("async"),
    generator: words.includes("*"),
    parameters,
    inside: [],
    variables: [],
    effects: [],
    assignedInside: new Set(),
    statements: [],
    rootSuper: constructs && isTypeScript(source) ? rootSuper(definition, body) : undefined,
  };
}

/** The ids of the functions that use their own `arguments`. */
function readersOfArguments({ text, tree }: ParsedSource): Set<number> {
  const readers = new Set<number>();
  for (const { index } of text.matchAll(/\barguments\b/g)) {
    let node = tree.descendantForIndex(index, index + 1);
    if (!/^(shorthand_property_)?identifier$/.test(node!.type)) continue;
    while (node && (!FUNCTIONS.has(node.type) || node.type === "arrow_function")) {
      node = node.parent;
    }
    if (node) readers.add(node.id);
  }
  return readers;
}

function obstacle(site: FunctionSite, errors: Node[]): string | undefined {
  const misread = errors.length > 0 && site.kind === "method" && STATEMENT_HEAD.test(site.name);
  if (misread || errors.some((error) => startsIn(site.definition, error))) {
    return "the grammar cannot read the code round it";
  }
  if (site.async && /\bawait\s+using\s+[\w$]/.test(site.body.text)) {
    return "`await using` suspends the call at a point that cannot be marked";
  }
  if (site.inside.some(isDeclaration) && /(?<![\w$.])eval\(/.test(site.body.text)) {
    return "code given to `eval` may declare one of its inner functions again";
  }
  if (site.rootSuper && parts(site.body)[0].id !== site.rootSuper.id) {
    if (site.inside.some(isDeclaration)) return "code before super() may need its inner functions";
  }
  return undefined;
}

function receiverOf({ definition, kind }: FunctionSite, typed: boolean): FunctionSite["receiver"] {
  if (kind === "constructor") {
    const heritage = parts(definition.parent!.parent!).find(({ type }) =>
      type === "class_heritage"
    );
    return heritage?.text.startsWith("extends") ? "super" : "entry";
  }
  // Elsewhere TypeScript may know no type for it.
  const isKnown = !typed || kind === "method" || definition.type === "arrow_function" ||
    /^\(\s*this\b/.test(definition.childForFieldName("parameters")!.text);
  return isKnown ? "entry" : undefined;
}

/** Notes an assignment, a conditional expression or a `this` with the functions that it concerns. */
function noteUse(node: Node, scopes: Scope[], typed: boolean): void {
  const { site, body } = scopes.at(-1)!;
  if (node.type === "this") {
    const owner = scopes.findLast(({ site }) =>
      site?.definition.type !== "arrow_function" ||
      site.definition.parent!.type.endsWith("field_definition")
    )!.site;
    if (owner && owner.body.startIndex <= node.startIndex) {
      owner.receiver ??= receiverOf(owner, typed);
    }
    return;
  }
  if (site && body!.start <= node.startIndex) site.effects.push(node);
  const names = scopes.length > 2 ? assignedBy(node) : [];
  for (const outer of scopes.slice(0, -1)) {
    names.forEach((name) => outer.site?.assignedInside.add(name));
  }
}

/** Adds what probes need. */
function follow(site: FunctionSite, typed: boolean): void {
  if (site.kind === "constructor") site.receiver ??= receiverOf(site, typed);
  site.variables = variablesOf(site.definition);
  site.statements = flowOf(site, typed);
  site.statementLines = [...new Set(everyStatement(site.statements).map(({ line }) => line))];
}

/** Every function that has a name or is bound to one, and under `run` the others too. */
export function locate(source: ParsedSource<Facts>): FunctionSite[] {
  const sites: FunctionSite[] = [];
  const scopes: Scope[] = [{ end: Infinity, prefix: "" }];
  const variadic = readersOfArguments(source);
  const { disposable } = source.plan, typed = isTypeScript(source);
  const uses = disposable ? [...EFFECTS, "this"] : [];
  const types = [
    ...FUNCTIONS,
    ...CONTAINERS,
    ...WATCHED,
    ...uses,
    ...disposable ? ["decorator"] : [],
  ];
  let decoratorEnd = 0;
  for (const node of source.tree.descendantsOfType(types)) {
    const { type, startIndex } = node;
    while (startIndex >= scopes.at(-1)!.end) scopes.pop();
    if (type === "decorator") decoratorEnd = Math.max(decoratorEnd, node.endIndex);
    if (uses.includes(type)) noteUse(node, scopes, typed);
    if (type === "decorator" || uses.includes(type)) continue;
    const isFunction = FUNCTIONS.has(type);
    const opens = isFunction || CONTAINERS.has(type);
    if (!opens || DECLARATIONS.includes(type)) {
      // A computed key belongs to the function outside the method that it names.
      scopes.findLast(({ body }) => body && body.start <= startIndex)?.body?.inside.push(node);
    }
    const body = opens ? node.childForFieldName("body") : null;
    if (!body) continue;
    const outer = scopes.at(-1)!.prefix;
    const own = nameOf(node, type, source.text);
    const naming = own && { name: outer + own.name, at: own.at };
    // A compiler may read a decorator's arguments instead of running them.
    const byPlace = !naming && disposable && isFunction && startIndex >= decoratorEnd;
    const named = byPlace ? { name: outer + nameByPlace(node, source.text), at: node } : naming;
    const site = named && isFunction
      ? describe(source, node, body, named, variadic.has(node.id))
      : undefined;
    if (byPlace) site!.isAnonymous = true;
    if (site) sites.push(site);
    scopes.push({
      end: node.endIndex,
      prefix: naming && own.name !== "module.exports" ? `${naming.name}.` : outer,
      body: isFunction ? { start: body.startIndex, inside: site?.inside ?? [] } : undefined,
      site,
    });
  }
  const errors = source.tree.hasError ? source.tree.descendantsOfType("ERROR") : [];
  const data = FIXTURES.test(source.label) ? "a test may read this fixture's text" : undefined;
  for (const site of sites) site.skip ??= data ?? obstacle(site, errors);
  if (typed) skipUncheckable(sites, source.facts.isolatesDeclarations);
  for (const site of sites) if (disposable && !site.skip) follow(site, typed);
  return sites;
}
