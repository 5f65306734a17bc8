// int Add(int a, int b) { return a + b; }
//
// int Add(int a, int b) {
//   var __o = OuroborosRuntime.Call.To("…").Keep(a).Keep(b).Enter(); var __r = default(int);
//   try { return __r = a + b; }
//   catch (global::System.Exception __e) when (__o.Saw(__e)) { throw; }
//   finally { __o.Keep(__r).Exit(); }
// }
//
// The assignment keeps a result's target type and null state. The filter never matches, so the
// callers' filters and the `finally` blocks run in the order they did.

import type { Node } from "web-tree-sitter";
import { hasProbes } from "../../../instrument/capture.ts";
import type { Chosen, Edit, ParsedSource } from "../../../instrument/language.ts";
import { asciiLiteral } from "../../../instrument/text.ts";
import type { CSharpFacts } from "../project/facts.ts";
import { settleTypes } from "../syntax/known_types.ts";
import { hasOwnType } from "../syntax/lambdas.ts";
import { parts } from "../syntax/locals.ts";
import type { CSharpSite } from "../syntax/locate.ts";
import type { Parameter } from "../syntax/signature.ts";
import { isLock, type ValueType } from "../syntax/types.ts";
import { flowEdits, probeLetters, stateSteps, watchText } from "./probes.ts";
import { runtimeNamespace } from "./runtime.ts";

/** The variables of one function. A local function's differ, since C# 7 forbids shadowing. */
interface Names {
  call: string;
  result: string;
  exception: string;
  done: string;
}

/** What goes round a body, and round each value that it returns. */
interface Frame {
  opening: string;
  closing: string;
  beforeValue?: string;
  afterValue?: string;
}

/** The lambda by which the compiler chooses an overload that fits a type. */
function identity({ text }: ValueType, site: CSharpSite, call: string): string {
  // .NET 8's compiler crashes when it caches a lambda that takes a ref struct of a method's type
  // parameter. One that captures a variable is not cached, unless it stands in a loop.
  const captures = (site.signature.isGeneric || site.depth > 0) && text.includes("<");
  return `(${text} __) => ${captures ? `${call}.On ? __ : __` : "__"}`;
}

/** Hands a value to the call: `.Keep(a)`. One that ends in a semicolon ends the chain. */
function keep(parameter: Parameter, site: CSharpSite, call: string): string {
  const { name, type } = parameter, { access } = type;
  const byReference = parameter.byReference || isLock(type);
  if (access === "unreadable") return ".Skip()";
  if (access === "dynamic") return `.Keep(${name} as object)`;
  if (access === "ordinary") return byReference ? `.KeepRef(in ${name})` : `.Keep(${name})`;
  const method = byReference && access !== "span" ? "Via" : "Of";
  return `.${method}(${identity(type, site, call)}).Invoke(${name});`;
}

function chain(call: string, steps: string[]): string {
  return steps.map((step) => step.endsWith(";") ? `${step} ${call}` : step).join("");
}

/** A chain of calls, which ends in `last`. The watches are evaluated just before that. */
function ending(
  { capture }: Chosen<CSharpSite>,
  call: string,
  steps: string[],
  last: string,
): string {
  const watches = watchText(capture, call);
  if (!watches) return `${call}${chain(call, steps)}${last}`;
  const statements = steps.map((step) => `${call}${step.replace(/;$/, "")}; `);
  return `${statements.join("")}${watches}${call}${last}`;
}

function entry(
  source: ParsedSource<CSharpFacts>,
  chosen: Chosen<CSharpSite>,
  call: string,
): string {
  const { site, capture, ref } = chosen;
  const lastLine = site.body.endPosition.row + 1;
  const probes = hasProbes(capture) ? `,${lastLine},${probeLetters(site, capture)}` : "";
  const head = (capture.values ? ref : `-${ref}`) + probes;
  const fields = [head, site.name, site.line, site.params, source.label].join(";");
  const kept = !capture.values ? [] : site.signature.parameters;
  const steps = [...kept.map((parameter) => keep(parameter, site, call)), ...stateSteps(chosen)[0]];
  const start = `var ${call} = ${runtimeNamespace(source)}.Call.To(${asciiLiteral(fields)})`;
  const rest = ending(chosen, call, steps, ".Enter()");
  return rest.includes(";") ? `${start}; ${rest}` : start + rest.slice(call.length);
}

/** The expressions that a lambda returns. */
function resultsOf({ body, lambda, returns }: CSharpSite): Node[] {
  return body.type === "block" ? returns.flatMap(parts) : lambda!.gives ? [body] : [];
}

function isThrow(body: Node): boolean {
  return body.lastChild!.type === "throw_expression";
}

function functionFrame(chosen: Chosen<CSharpSite>, names: Names): Frame {
  const { site, capture } = chosen, { call, result: name, exception } = names;
  const filter =
    `} catch (global::System.Exception ${exception}) when (${call}.Saw(${exception})) { throw; }`;
  const frame = (declaration: string, ...steps: string[]): Frame => ({
    opening: `;${declaration} try {`,
    closing: `${filter} finally { ${
      ending(chosen, call, [...steps, ...stateSteps(chosen)[1]], ".Exit()")
    }; }`,
  });
  const { result: type, returnsReference, lendsReferences, neverReturns } = site.signature;
  // Nullable analysis takes whatever follows a `finally` to be reachable.
  if (neverReturns) {
    return { opening: `;${type ? ` ${call}.Skip();` : ""} using (${call}) try {`, closing: filter };
  }
  if (site.lambda) return frame(resultsOf(site).length ? ` ${call}.Skip();` : "");
  if (!type || !capture.values) return frame("");

  const gives = site.body.type === "block" ? site.returns.length > 0 : !isThrow(site.body);
  const mayBeRefStruct = /^(span|unknown|parameter)$/.test(type.access);
  if (!gives || returnsReference || type.access === "unreadable" || site.hiddenReturn) {
    return frame("", ".Skip()");
  }
  // A variable would start as null, and these are handed on as a type that may not be null.
  const isStrict = type.access === "parameter" || (type.access === "unknown" && isLock(type));
  if ((mayBeRefStruct && lendsReferences) || (isStrict && !site.conditional)) {
    if (site.conditional || type.access === "span") return frame("", ".Skip()");
    const passing = ` var ${name} = ${call}.Back(${identity(type, site, call)});`;
    return { ...frame(passing), beforeValue: ` ${name}.Invoke(`, afterValue: ")" };
  }
  const kept = keep({ name, type, byReference: false }, site, call);
  return {
    ...frame(` var ${name} = default(${type.text});`, kept),
    beforeValue: ` ${name} =`,
  };
}

// The `goto` gives the label a way in even after an endless loop, and leaves through the program's
// own `finally` blocks, which may yet throw.
function iteratorFrame(chosen: Chosen<CSharpSite>, { call, done }: Names): Frame {
  return {
    opening: `.Iterate(); try { if (!${call}.On) goto ${done}; {`,
    closing: `} ${done}: ${call}.Done(); } finally { ${ending(chosen, call, [], ".Exit()")}; }`,
  };
}

function yieldEdits(statement: Node, item: string | undefined, { call, done }: Names): Edit[] {
  const keyword = statement.children.find((child) => /^(return|break)$/.test(child!.type))!;
  const { startIndex: start, endIndex: end } = statement;
  if (keyword.type === "break") {
    return [{ at: start, text: `{ if (${call}.On) goto ${done}; ` }, { at: end, text: " }" }];
  }
  // Braces would end the scope of a variable that the statement declares, so only where needed.
  let whole = statement;
  while (whole.parent!.type === "labeled_statement") whole = whole.parent!;
  const braced = !/^(block|switch_section)$/.test(whole.parent!.type);
  return [
    ...braced ? [{ at: start, text: "{ " }] : [],
    { at: keyword.endIndex, text: item ? ` ${call}.Yield<${item}>(` : ` ${call}.YieldObject(` },
    { at: end - 1, text: ")" },
    { at: end, text: ` ${call}.Resume();${braced ? " }" : ""}` },
  ];
}

function statementEdits(site: CSharpSite, frame: Frame, names: Names): Edit[] {
  if (site.yields.length) {
    return site.yields.flatMap((statement) => yieldEdits(statement, site.signature.item, names));
  }
  const edits: Edit[] = site.catches.map((clause) => ({
    at: clause.childForFieldName("body")!.startIndex + 1,
    text: `${names.call}.Caught();`,
  }));
  for (const result of site.lambda?.gives ? resultsOf(site) : []) {
    if (!hasOwnType(result, site.params)) continue;
    edits.push({ at: result.startIndex, text: ` ${names.call}.Give(` });
    edits.push({ at: result.endIndex, text: ")" });
  }
  for (const statement of frame.beforeValue ? site.returns : []) {
    edits.push({ at: statement.startIndex + "return".length, text: frame.beforeValue! });
    if (frame.afterValue) edits.push({ at: statement.endIndex - 1, text: frame.afterValue });
  }
  return edits;
}

function siteEdits(source: ParsedSource<CSharpFacts>, chosen: Chosen<CSharpSite>): Edit[] {
  const { site, capture } = chosen;
  const [call, result, exception, done] = [..."ored"].map((id) => `__${id}${site.depth || ""}`);
  const names = { call, result, exception, done };
  const frame = site.yields.length ? iteratorFrame(chosen, names) : functionFrame(chosen, names);
  const opening = entry(source, chosen, call) + frame.opening;
  const [start, end] = site.scope;
  const inner = statementEdits(site, frame, names);
  if (site.body.type === "block") {
    // A brace that opens round a `yield` goes inside the probe before it.
    const opens = ({ text }: Edit): boolean => text.startsWith("{ ");
    return [
      { at: start + 1, text: opening, entry: capture },
      ...inner.filter((edit) => !opens(edit)),
      ...flowEdits(source, chosen, call),
      ...inner.filter(opens),
      { at: end - 1, text: frame.closing },
    ];
  }
  const step = capture.flow === "none" ? "" : `${call}.At(${site.statementLines![0]});`;
  if (site.lambda) {
    const text = `{ ${opening}${step}${site.lambda.gives ? " return " : ""}`;
    return [{ at: start, text, entry: capture }, ...inner, {
      at: end,
      text: `;${frame.closing} }`,
    }];
  }
  const [before, after] = site.isProperty ? ["{ get { ", " } }"] : ["{ ", " }"];
  const gives = site.signature.result && !isThrow(site.body);
  const value = gives ? ` return${frame.beforeValue ?? ""} ` : "";
  return [
    { at: start, remove: "=>".length, text: before + opening + step + value, entry: capture },
    ...frame.afterValue ? [{ at: end - 1, text: frame.afterValue }] : [],
    { at: end, text: frame.closing + after },
  ];
}

function typesOf({ site: { signature, flow } }: Chosen<CSharpSite>): ValueType[] {
  const typed = [...signature.parameters, ...signature.outputs, ...flow?.locals ?? []];
  return [signature.result, ...typed.map(({ type }) => type)].flatMap((type) => type ?? []);
}

/** The edits that wrap the chosen functions. */
export function edits(source: ParsedSource<CSharpFacts>, chosen: Chosen<CSharpSite>[]): Edit[] {
  settleTypes(source, chosen.flatMap(typesOf));
  const bySite = chosen.map((one) => siteEdits(source, one));
  // Where a local function ends just as its surrounding function does, the inner one closes first.
  const openings = bySite.map(([opening]) => opening);
  return [...openings, ...bySite.reverse().flatMap((all) => all.slice(1))];
}
