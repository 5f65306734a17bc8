// A file's table of functions, and the function that begins their calls.
import type { Node } from "web-tree-sitter";
import type { Chosen } from "../../../instrument/language.ts";
import { asciiLiteral } from "../../../instrument/text.ts";
import type { FunctionSite } from "../syntax/locate.ts";
import type { FileContext } from "./editor.ts";
import { hidesResult } from "./results.ts";

/** What `yield*` passes on is not seen, so a count would be wrong. */
function delegates(node: Node): boolean {
  return node.type === "yield_expression" && node.child(1)?.type === "*";
}

/** What the runtime is told of a function, which has these locals if it has probes. */
export function rowOf(
  { typed }: FileContext,
  { site, ref, capture }: Chosen<FunctionSite>,
  locals: string[],
): string {
  const { values, state, flow, watch } = capture;
  const traits = Object.entries({
    async: site.async,
    generator: site.generator,
    minimal: !values,
    unread: typed && hidesResult(site),
    state,
    this: state && site.receiver,
    new: state && site.kind === "constructor",
    yields: state && site.generator && !site.inside.some(delegates),
    lines: flow === "lines",
  }).flatMap(([trait, holds]) => holds ? [trait] : []).join(" ");
  const span = site.definition.endPosition.row + 2 - site.line;
  const probes = flow === "none" && !watch.length
    ? ""
    : `,{span:${span},locals:[${locals.map(asciiLiteral)}],watch:[${watch.map(asciiLiteral)}]}`;
  return `["${ref}",${asciiLiteral(site.name)},${site.line},[${site.params.map(asciiLiteral)}]` +
    `${traits || probes ? `,"${traits}"` : ""}${probes}]`;
}

/** Declares the function that begins a call, up to its body, and the variable `cache`. */
export function enterHead({ typed, enter, disposable }: FileContext, cache: string): string {
  if (!typed) return `var ${cache};function ${enter}(n,a${disposable ? ",s" : ""})`;
  const probes =
    "at:any;line:any;m:any;rounds:any;yes:any;no:any;v:any;self:any;watch:any;give<T>(v:T):T;";
  // A class is the one place for a property that has neither an annotation nor an implicit `any`.
  return `class ${enter}_any{result;constructor(){this.result=0 as any}}` +
    `${disposable ? "" : "declare var __ouroboros:any;"}var ${cache}:any;` +
    `function ${enter}<R=${enter}_any>(n:number,a?:unknown[]${disposable ? ",s?:unknown" : ""}):` +
    `R&{error:any;done:any;unguarded:any;${disposable ? probes : ""}` +
    `keep<T>(v:T):T;pause<T>(v:T):T;delegate<T>(v:T):T;resume<T>(v:T):T}`;
}
