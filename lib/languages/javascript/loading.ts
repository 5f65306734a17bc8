import type { Node } from "web-tree-sitter";
import type { Chosen, Edit, ParsedSource } from "../../instrument/language.ts";
import { asciiLiteral } from "../../instrument/text.ts";
import { isTypeScript } from "./dialect.ts";
import { helperSpecifier } from "./helpers.ts";
import type { FunctionSite } from "./locate.ts";
import { dropsBareImports } from "./project.ts";
import { after, directives, written } from "./syntax.ts";

const COMMONJS = /\brequire\(["'`]|\bmodule\.exports\b|^exports\./m;
/** Comments that describe the statement below them and must stay next to it. */
const ATTACHED = /@(deno-types|ts-types|param|type|returns?|template|deprecated)\b/;
const FILE_PRAGMA = /@(jest-environment|jsx|flow|vitest-environment)/;
/** TypeScript's spelling of CommonJS, beside which `verbatimModuleSyntax` allows no other. */
const ASSIGNED = /^(import\s+[\w$]+\s*=\s*require\b|export\s*=)/;
const TYPE_ONLY = /^(import|export)\s+(type\s+[^\s,]|interface\b|declare\b)/;

/** The imports and exports that outlive the types. Without any, a file may run as CommonJS. */
function moduleStatements({ text, tree }: ParsedSource): string[] {
  return tree.namedChildren
    .filter(({ type }) => type === "import_statement" || type === "export_statement")
    .map((node) => written(node, text)).filter((statement) => !TYPE_ONLY.test(statement));
}

/** Whether an `import` can be added without changing what kind of file the source is. */
export function isModule(source: ParsedSource): boolean {
  return source.extension.startsWith(".m") || moduleStatements(source).length > 0;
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

/** A statement that loads the helper, and the name that it binds, if any. */
interface Load {
  statement: string;
  binding?: string;
}

/** Being the first import, it has run before any function of an import cycle can be called. */
function loadInModule(source: ParsedSource, specifier: string, binding: string): Load {
  const statements = moduleStatements(source);
  if (statements.length > 0 && statements.every((statement) => ASSIGNED.test(statement))) {
    return { statement: `import ${binding}=require(${specifier});`, binding };
  }
  return dropsBareImports(source)
    ? { statement: `import * as ${binding} from ${specifier};`, binding }
    : { statement: `import ${specifier};` };
}

function loadInScript(source: ParsedSource, specifier: string): string {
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

function row({ site, ref, capture }: Chosen<FunctionSite>): string {
  const traits = [
    site.async && "async",
    site.generator && "generator",
    !capture.values && "minimal",
  ]
    .filter(Boolean).join(" ");
  return `["${ref}",${asciiLiteral(site.name)},${site.line},[${site.params.map(asciiLiteral)}]` +
    `${traits && `,"${traits}"`}]`;
}

/** The file's table of functions. It is all hoisted, so it works before the file's first line. */
function table(
  source: ParsedSource,
  chosen: Chosen<FunctionSite>[],
  enter: string,
  binding: string | undefined,
): string {
  const cache = `${enter}_file`;
  const head = isTypeScript(source)
    // A class is the one place for a property that has neither an annotation nor an implicit `any`.
    ? `class ${enter}_any{result;constructor(){this.result=0 as any}}` +
      `declare var __ouroboros:any;var ${cache}:any;` +
      `function ${enter}<R=${enter}_any>(n:number,a?:unknown[]):R&{error:any;done:any;unguarded:any;` +
      `keep<T>(v:T):T;pause<T>(v:T):T;delegate<T>(v:T):T;resume<T>(v:T):T}`
    : `var ${cache};function ${enter}(n,a)`;
  // Vitest runs a `vi.hoisted` callback before any import.
  const early = /\.\s*hoisted\s*[(<]/.test(source.text)
    ? `if(typeof __ouroboros!="function"){${
      loadFromAnywhere(asciiLiteral(helperSpecifier(source)), isTypeScript(source))
    }}`
    : "";
  // Nothing reads the binding, but a compiler or a bundler keeps an import that is mentioned.
  const use = binding ? `,()=>${binding}` : "";
  return `${head}{${early}if(!${cache}&&typeof __ouroboros=="function"){` +
    `${cache}=__ouroboros(${asciiLiteral(source.label)},[${chosen.map(row)}]${use})}` +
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
  const specifier = asciiLiteral(helperSpecifier(source));
  const { statement, binding }: Load = module
    ? loadInModule(source, specifier, `${enter}_helper`)
    : { statement: loadInScript(source, specifier) };
  const load = `${separator}/* eslint-disable */${statement}`;
  const functions = table(source, chosen, enter, binding);
  // The table is long, so it goes out of the way if the file ends in an empty line.
  return source.text.endsWith("\n")
    ? { first: { at, text: load }, last: [{ at: source.text.length, text: functions }] }
    : { first: { at, text: load + functions }, last: [] };
}
