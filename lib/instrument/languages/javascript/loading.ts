import type { Node } from "web-tree-sitter";
import type { Chosen, Edit, ParsedSource } from "../../language.ts";
import { asciiLiteral } from "../../text.ts";
import { isTypeScript } from "./dialect.ts";
import { helperSpecifier } from "./helpers.ts";
import type { FunctionSite } from "./locate.ts";
import { after, directives, written } from "./syntax.ts";

const COMMONJS = /\brequire\(["'`]|\bmodule\.exports\b|^exports\./m;
/** Comments that describe the statement below them and must stay next to it. */
const ATTACHED = /@(deno-types|ts-types|param|type|returns?|template|deprecated)\b/;
const FILE_PRAGMA = /@(jest-environment|jsx|flow|vitest-environment)/;
const TYPE_ONLY = /^(import|export)\s+(type\s+[^\s,]|interface\b|declare\b)/;

/** Whether an `import` can be added without changing what kind of file the source is. */
export function isModule({ extension, text, tree }: ParsedSource): boolean {
  if (extension.startsWith(".m")) return true;
  // A file that only imports types may still run as CommonJS once they are stripped.
  return tree.namedChildren.some((node) =>
    (node.type === "import_statement" || node.type === "export_statement") &&
    !TYPE_ONLY.test(written(node, text))
  );
}

/**
 * Loads the helper from a file that might be run as a module, as CommonJS or as a classic script,
 * so that neither `import` nor `import.meta` can be written. The stack tells where the file is.
 */
function loadFromAnywhere(specifier: string, typed: boolean): string {
  const any = typed ? " as any" : "";
  return `try{const {process:p,Deno:d,Error:E,URL:U}=globalThis${any},` +
    `u=E().stack.match(/(file:|\\/|\\w:\\\\).*(?=:\\d+:\\d+)/)[0];` +
    `if(!d||d.permissions.querySync({name:"read",path:new U(${specifier},u)}).state=="granted"){` +
    `p.getBuiltinModule("module").createRequire(u)(${specifier})}}catch(_){}`;
}

function loadStatement(source: ParsedSource, module: boolean): string {
  const specifier = asciiLiteral(helperSpecifier(source));
  // Being the first import, it has run before any function of an import cycle can be called.
  if (module) return `import ${specifier};`;
  const typed = isTypeScript(source);
  if (typed || /\bfunction\s+require\b/.test(source.text)) {
    return loadFromAnywhere(specifier, typed);
  }
  const certain = source.extension === ".cjs" || COMMONJS.test(source.text);
  return `try{require(${specifier})}catch(_){${certain ? "" : loadFromAnywhere(specifier, false)}}`;
}

/** The first place for a statement: past the shebang, the file's pragmas and its directives. */
function top(tree: Node): { at: number; separator: string } {
  const prologue = directives(tree);
  if (prologue.length > 0) return after(prologue.at(-1)!);
  let first = tree.firstChild!;
  while (/comment$|^hash_bang_line$/.test(first.type)) first = first.nextSibling!;
  const above = first.previousSibling;
  const attached = above && ATTACHED.test(above.text) && !FILE_PRAGMA.test(above.text);
  return { at: (attached ? above : first).startIndex, separator: "" };
}

function row({ site, ref, detail }: Chosen<FunctionSite>): string {
  const traits = [
    site.async && "async",
    site.generator && "generator",
    detail === "minimal" && detail,
  ]
    .filter(Boolean).join(" ");
  return `["${ref}",${asciiLiteral(site.name)},${site.line},[${site.params.map(asciiLiteral)}]` +
    `${traits && `,"${traits}"`}]`;
}

/** The file's table of functions. It is all hoisted, so it works before the file's first line. */
function table(source: ParsedSource, chosen: Chosen<FunctionSite>[], enter: string): string {
  const cache = `${enter}_file`;
  const head = isTypeScript(source)
    // A class is the one place for a property that has neither an annotation nor an implicit `any`.
    ? `class ${enter}_any{result;constructor(){this.result=0 as any}}` +
      `declare var __ouroboros:any;var ${cache}:any;` +
      `function ${enter}<R=${enter}_any>(n:number,a?:unknown[]):R&{error:any;done:any;unguarded:any;` +
      `keep<T>(v:T):T;pause<T>(v:T):T;delegate<T>(v:T):T;resume<T>(v:T):T}`
    : `var ${cache};function ${enter}(n,a)`;
  return `${head}{if(!${cache}&&typeof __ouroboros=="function"){` +
    `${cache}=__ouroboros(${asciiLiteral(source.label)},[${chosen.map(row)}])}` +
    `return ${cache}&&${cache}(n,a)}`;
}

/** The edits that go before and after all others: they load the helper and define `enter`. */
export function loadingEdits(
  source: ParsedSource,
  chosen: Chosen<FunctionSite>[],
  enter: string,
  module: boolean,
): { first: Edit; last: Edit[] } {
  const { at, separator } = top(source.tree);
  const load = `${separator}/* eslint-disable */${loadStatement(source, module)}`;
  const functions = table(source, chosen, enter);
  // The table is long, so it goes out of the way if the file ends in an empty line.
  return source.text.endsWith("\n")
    ? { first: { at, text: load }, last: [{ at: source.text.length, text: functions }] }
    : { first: { at, text: load + functions }, last: [] };
}
