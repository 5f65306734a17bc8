import type { Node } from "web-tree-sitter";
import type { ParsedSource, Site } from "../../../instrument/language.ts";
import { type Block, statementLines } from "../../../instrument/statements.ts";
import type { GoFacts } from "../project/facts.ts";
import { type ExpectedOutput, expectedOutput } from "./examples.ts";
import { bodyOf, partsOf } from "./statements.ts";
import { codeOf } from "./text_to_parse.ts";
import { sitesByLook, UNPARSED } from "../../../instrument/lost_sites.ts";

/** A parameter or a result. */
export interface Slot {
  /** Absent where it has none or is `_`. */
  name?: string;
  /** Of its `_`, or of its type if it is unnamed. */
  at: number;
  blank: boolean;
}

/** A Go function, with the places that its edits need. */
export interface GoSite extends Site {
  inputs: Slot[];
  results: Slot[];
  /** The end of a single result that stands without parentheses. */
  bareResultEnd?: number;
  /** Just after the opening brace. */
  bodyAt: number;
  /** It is declared at the top level, with no receiver. */
  isPlainFunction: boolean;
  /** The rest is found only for a disposable plan. */
  receiver?: Slot;
  body?: Block;
  /** Of an iterator, the types that it yields. */
  yields?: string[];
  /** Of an example that `go test` runs. */
  output?: ExpectedOutput;
}

const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal"];

/** Under these the compiler forbids what recording needs, or the arguments must not be moved. */
const DIRECTIVE =
  /^\/\/go:(nosplit|systemstack|nowritebarrier\w*|uintptrescapes|uintptrkeepalive|cgo_unsafe_args)\b/m;

const DECLARATION =
  /^func\s*(?:\((?:\s*\w+\s)?[\s*]*(?<owner>\w+)[^()]*\)\s*)?(?<name>[\p{L}\d_]+)\s*[[(]/gmu;

function slotsOf(list: Node | null, text: string): Slot[] {
  if (!list) return [];
  if (list.type !== "parameter_list") return [{ at: list.startIndex, blank: false }];
  const declarations = partsOf(list);
  const names = declarations.map((one) => one.childrenForFieldName("name") as Node[]);
  if (names.every((some) => !some.length)) {
    return declarations.map((one) => ({ at: one.startIndex, blank: false }));
  }
  // In a long `a, b, … z string` the grammar takes the first names for types. Go never mixes them.
  return names.flatMap((some, at) => some.length ? some : [declarations[at]]).map((node) => {
    const at = node.startIndex, name = text.slice(at, node.endIndex);
    return name === "_" ? { at, blank: true } : { name, at, blank: false };
  });
}

/** The variable or field that a function literal is given to. */
function bindingOf(literal: Node): Node | undefined {
  const holder = literal.parent!, statement = holder.parent;
  let target: Node | null | undefined;
  if (holder.type === "literal_element" && statement?.type === "keyed_element") {
    target = statement.firstNamedChild!.firstNamedChild;
  } else if (holder.type === "expression_list" && statement) {
    const left = statement.childForFieldName("left");
    const targets = left
      ? partsOf(left)
      : statement.childrenForFieldName("name").filter((name) => name!.isNamed);
    target = targets[partsOf(holder).findIndex((value) => value.id === literal.id)];
  }
  if (target?.type === "selector_expression") return target.childForFieldName("field")!;
  return target?.type === "identifier" && target.text !== "_" ? target : undefined;
}

/** A name for a literal that is bound to none, from where it stands. */
function standingOf(literal: Node): string {
  const holder = literal.parent!, above = holder.parent;
  if (holder.type === "argument_list") {
    const called = above!.childForFieldName("function")?.text ?? "";
    const callee = /([\p{L}\d_]+)(\[.*\])?$/u.exec(called)?.[1] ?? "func";
    const text = partsOf(holder).find(({ type }) => type.endsWith("string_literal"))?.text ?? "";
    return `${callee}${/^.[^|\n]{1,60}.$/u.test(text) ? `(${text})` : ""} callback`;
  }
  const use = /^(go|defer|return)_statement$/.exec(above?.type ?? "")?.[1];
  return use ? `${use} func` : "func";
}

function yieldsOf(node: Node): string[] | undefined {
  const [only, more] = partsOf(node.childForFieldName("parameters")!);
  const type = only?.childForFieldName("type");
  const isIterator = !more && !node.childForFieldName("result") &&
    /^yield func.*\) bool$/.test(only?.text);
  if (!isIterator || type?.childForFieldName("result")?.text !== "bool") return undefined;
  const items = partsOf(type.childForFieldName("parameters")!);
  // A receiver's name could hide a type or a package.
  const receiver = node.childForFieldName("receiver")?.firstNamedChild?.childForFieldName("name");
  const isHidden = type.text.split(/\W+/).includes(receiver?.text ?? " ");
  if (isHidden || items.some((item) => item.type !== "parameter_declaration")) return undefined;
  return items.flatMap((item) =>
    Array(item.childrenForFieldName("name").filter((name) => name!.isNamed).length || 1)
      .fill(item.childForFieldName("type")!.text)
  );
}

/** What only the probes of `run` need. */
function detailsOf(node: Node, site: GoSite, { text, label }: ParsedSource): Partial<GoSite> {
  const block = node.childForFieldName("body")!;
  const [receiver] = slotsOf(node.childForFieldName("receiver"), text);
  const isExample = site.isPlainFunction && label.endsWith("_test.go") &&
    /^Example(?!\p{Ll})/u.test(site.name) && !site.inputs.length;
  const output = isExample ? expectedOutput(block) : undefined;
  const locals = [receiver, ...site.inputs, ...site.results].flatMap((slot) => slot?.name ?? []);
  const body = output?.isCrowded ? undefined : bodyOf(block, locals);
  return {
    receiver,
    output,
    body,
    statementLines: body && statementLines(body),
    yields: yieldsOf(node),
    lastLine: node.endPosition.row + 1,
  };
}

function receiverOf(method: Node): string {
  const type = method.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0];
  return type ? `${type.text}.` : "";
}

/** The comment lines above a declaration, back to the code before it. */
function commentsAbove(text: string, start: number): string {
  let from = start;
  while (from > 1) {
    const line = text.lastIndexOf("\n", from - 2) + 1;
    if (!/^(\/\/|\s*$)/.test(text.slice(line, from))) break;
    from = line;
  }
  return text.slice(from, start);
}

function whyData(source: ParsedSource<GoFacts>): string | undefined {
  if (/(^|\/)testdata\//.test(source.label)) return "it is under testdata, which Go treats as data";
  const { embedder } = source.facts;
  return embedder && `go:embed in ${embedder} makes its file data of the program`;
}

function reasonToSkip(node: Node, name: string, text: string): string | undefined {
  if (node.hasError) return UNPARSED;
  if (/(^|\.)_$/.test(name)) return "a function named _ cannot be called";
  const directive = DIRECTIVE.exec(commentsAbove(text, node.startIndex));
  return directive ? `it is marked go:${directive[1]}` : undefined;
}

/** The declarations that the grammar lost in an error, so that they are skipped by name. */
function lostSites({ text, tree }: ParsedSource, found: GoSite[]): GoSite[] {
  if (!tree.hasError) return [];
  const names = new Map(found.map(({ scope, name }) => [scope[0], name]));
  return sitesByLook(text, { codeOf, head: DECLARATION }).flatMap((site) => {
    const [at] = site.scope, node = tree.descendantForIndex(at, at + "func".length)?.parent;
    const wasRead = node?.type.endsWith("_declaration") && !node.hasError &&
      !node.nextSibling?.isError;
    if (wasRead || names.get(at) === site.name) return [];
    return {
      ...site,
      inputs: [],
      results: [],
      bodyAt: at,
      isPlainFunction: site.kind !== "method",
    };
  });
}

/** Functions, methods and literals. */
export function locate(source: ParsedSource<GoFacts>): GoSite[] {
  const sites: GoSite[] = [], enclosing: GoSite[] = [], fileSkip = whyData(source);
  for (const node of source.tree.descendantsOfType(FUNCTIONS) as Node[]) {
    const type = node.type, body = node.childForFieldName("body");
    const named = type === "func_literal" ? bindingOf(node) : node.childForFieldName("name");
    if (!body || !named && (type !== "func_literal" || !source.plan.disposable)) continue;
    const scope: Site["scope"] = [node.startIndex, node.endIndex];
    while (enclosing.length && enclosing.at(-1)!.scope[1] <= scope[0]) enclosing.pop();
    const outer = enclosing.length ? `${enclosing.at(-1)!.name}.` : "";
    const name = (type === "method_declaration" ? receiverOf(node) : outer) +
      (named ? source.text.slice(named.startIndex, named.endIndex) : standingOf(node));
    const inputs = slotsOf(node.childForFieldName("parameters"), source.text);
    const result = node.childForFieldName("result");
    const site: GoSite = {
      name,
      isAnonymous: !named || undefined,
      kind: type === "method_declaration" ? "method" : "function",
      line: (named ?? node).startPosition.row + 1,
      params: inputs.map((input) => input.name ?? "_"),
      scope,
      skip: fileSkip ?? reasonToSkip(node, name, source.text),
      inputs,
      results: slotsOf(result, source.text),
      bareResultEnd: result && result.type !== "parameter_list" ? result.endIndex : undefined,
      bodyAt: body.startIndex + 1,
      isPlainFunction: type === "function_declaration",
    };
    const isProbed = source.plan.disposable && !site.skip;
    sites.push(isProbed ? { ...site, ...detailsOf(node, site, source) } : site);
    if (named) enclosing.push(site);
  }
  const byStart = new Map(
    [...sites, ...lostSites(source, sites)].map((one) => [one.scope[0], one]),
  );
  return [...byStart.values()].sort((a, b) => a.scope[0] - b.scope[0]);
}
