import type { Node } from "web-tree-sitter";
import type { ParsedSource, Site } from "../../../instrument/language.ts";
import { statementLines } from "../../../instrument/statements.ts";
import { lambdaAt } from "./lambdas.ts";
import { type Flow, flowOf, whyTooLong } from "./statements.ts";

/** A function, with the places that wrapping touches. */
export interface JavaSite extends Site {
  /** After the opening brace, or after the call of another constructor. */
  entry: number;
  /** Of the closing brace. */
  exit: number;
  /** On one line, without annotations; absent if nothing is returned. */
  resultType?: string;
  /** Each `return` of its own. */
  returns: Node[];
  body: Node;
  /** `this` has its fields from the entry to the exit. */
  hasReceiver: boolean;
  /** Of a lambda whose body is an expression, whether that is its result. */
  givesValue?: boolean;
  /** Only under a disposable plan, and not if the function is too long to take probes. */
  flow?: Flow;
}

/** A type, function or lambda that the walk is inside. */
interface Scope {
  end: number;
  /** What the names inside it start with. */
  prefix: string;
  site?: JavaSite;
  /** A record's components, which are the parameters of its compact constructor. */
  components?: Node | null;
}

const FUNCTIONS = [
  "method_declaration",
  "constructor_declaration",
  "compact_constructor_declaration",
];
const TYPE_BODIES = ["class_body", "interface_body", "enum_body", "annotation_type_body"];
const WALKED = [...FUNCTIONS, ...TYPE_BODIES, "lambda_expression", "return_statement"];
const NOT_THE_TYPE = ["annotation", "marker_annotation", "line_comment", "block_comment"];

// The JVM allows a method 64 KiB of code, and each return gains a copy of the finally block.
const MAX_RETURNS = 1000;

function textOf(node: Node, text: string): string {
  return text.slice(node.startIndex, node.endIndex);
}

function typeText(type: Node, text: string): string {
  const whole = textOf(type, text);
  if (!/[@/\r\n]/.test(whole)) return whole;
  let kept = "", from = type.startIndex;
  for (const extra of type.descendantsOfType(NOT_THE_TYPE)) {
    kept += `${text.slice(from, Math.max(from, extra.startIndex))} `;
    from = Math.max(from, extra.endIndex);
  }
  return (kept + text.slice(from, type.endIndex)).replace(/\s+/g, " ").trim();
}

function resultTypeOf(method: Node, text: string): string | undefined {
  const type = typeText(method.childForFieldName("type")!, text);
  if (type === "void") return undefined;
  const dimensions = method.childForFieldName("dimensions");
  return dimensions ? type + typeText(dimensions, text) : type;
}

function parameterNames(list: Node | null | undefined, text: string): string[] {
  const names: string[] = [];
  if (!list || list.endIndex - list.startIndex === "()".length) return names;
  for (const parameter of list.namedChildren) {
    const declarator = parameter.type === "spread_parameter" ? parameter.lastNamedChild : parameter;
    const name = declarator?.childForFieldName("name");
    // The grammar may take a receiver, `Cart this`, for a parameter.
    if (name && textOf(name, text) !== "this") names.push(textOf(name, text));
  }
  return names;
}

/** `textToParse` has made most calls of another constructor look like calls of a method. */
function callsConstructor(statement: Node, text: string): boolean {
  if (statement.type === "explicit_constructor_invocation") return true;
  const call = statement.type === "expression_statement" ? statement.firstChild : null;
  const name = call?.type === "method_invocation" ? call.childForFieldName("name") : null;
  return !!name && /^(this|super)$/.test(textOf(name, text));
}

function skipReason(node: Node, modifiers: string): string | undefined {
  if (node.hasError) return "it holds syntax that the grammar cannot parse";
  // No annotation suppresses that check.
  if (/@[\w.]*\bInlineMe\b/.test(modifiers)) {
    return "Error Prone allows an @InlineMe method only one statement";
  }
}

function siteOf(node: Node, scope: Scope, text: string): JavaSite | undefined {
  const body = node.childForFieldName("body");
  if (!body) return undefined;
  const name = node.childForFieldName("name")!;
  const isMethod = node.type === "method_declaration";
  const chained = isMethod ? undefined : body.namedChildren.find((s) => callsConstructor(s, text));
  return {
    name: scope.prefix + textOf(name, text),
    kind: isMethod ? "method" : "constructor",
    line: name.startPosition.row + 1,
    params: parameterNames(node.childForFieldName("parameters") ?? scope.components, text),
    scope: [node.startIndex, node.endIndex],
    skip: skipReason(node, text.slice(node.startIndex, name.startIndex)),
    entry: chained?.endIndex ?? body.startIndex + 1,
    exit: body.endIndex - 1,
    resultType: isMethod ? resultTypeOf(node, text) : undefined,
    returns: [],
    body,
    // A compact constructor's fields are assigned after its body.
    hasReceiver: node.type !== "compact_constructor_declaration" &&
      !(node.firstChild!.type === "modifiers" &&
        node.firstChild!.children.some(({ type }) => type === "static")),
  };
}

function lambdaSite(node: Node, scope: Scope, text: string): JavaSite | undefined {
  const lambda = node.hasError ? undefined : lambdaAt(node);
  if (!lambda) return undefined;
  const body = node.childForFieldName("body")!, brace = body.type === "block" ? 1 : 0;
  const list = node.childForFieldName("parameters")!;
  const params = list.type === "formal_parameters"
    ? parameterNames(list, text)
    : list.descendantsOfType("identifier").map((name) => textOf(name, text));
  return {
    name: scope.prefix + lambda.name,
    kind: "function",
    isAnonymous: true,
    line: node.startPosition.row + 1,
    params: params.filter((name) => name !== "_"),
    scope: [node.startIndex, node.endIndex],
    entry: body.startIndex + brace,
    exit: body.endIndex - brace,
    returns: [],
    body,
    hasReceiver: false,
    givesValue: lambda.givesValue,
  };
}

/** An anonymous class goes by what it extends: `<Comparator>`. */
function typeName(declaration: Node, text: string): string {
  const name = declaration.childForFieldName("name");
  if (name) return textOf(name, text);
  const base = declaration.childForFieldName("type");
  const written = base ? typeText(base, text) : "anonymous";
  return `<${written.split("<")[0].split(".").at(-1)!.trim()}>`;
}

/** Every method and constructor that has a body and, under a disposable plan, the lambdas. */
export function locate({ tree, text, plan }: ParsedSource): JavaSite[] {
  const sites: JavaSite[] = [];
  const scopes: Scope[] = [{ end: Infinity, prefix: "" }];
  for (const node of tree.descendantsOfType(WALKED)) {
    while (scopes.at(-1)!.end <= node.startIndex) scopes.pop();
    const scope = scopes.at(-1)!, type = node.type;
    if (type === "return_statement") {
      scope.site?.returns.push(node);
    } else if (type === "lambda_expression") {
      const site = plan.disposable ? lambdaSite(node, scope, text) : undefined;
      if (site) sites.push(site);
      scopes.push({ end: node.endIndex, prefix: scope.prefix, site });
    } else if (TYPE_BODIES.includes(type)) {
      const declaration = node.parent!;
      scopes.push({
        end: node.endIndex,
        prefix: `${scope.prefix}${typeName(declaration, text)}.`,
        components: declaration.childForFieldName("parameters"),
      });
    } else {
      const site = siteOf(node, scope, text);
      if (!site) continue;
      sites.push(site);
      scopes.push({ end: site.scope[1], prefix: `${site.name}.`, site });
    }
  }
  for (const site of sites) {
    if (site.returns.length > MAX_RETURNS) {
      site.skip ??= `with over ${MAX_RETURNS} returns it could outgrow the JVM's limit on a method`;
    }
    if (!plan.disposable || site.skip) continue;
    site.whyNoLines = whyTooLong(site);
    if (!site.whyNoLines) site.flow = flowOf(site, text);
    const lines = site.flow?.blocks.flatMap(statementLines) ?? [];
    lines.push(...site.flow?.yields.map(({ line }) => line) ?? []);
    if (site.givesValue !== undefined) lines.push(site.line);
    site.statementLines = [...new Set(lines)].sort((a, b) => a - b);
  }
  return sites;
}
