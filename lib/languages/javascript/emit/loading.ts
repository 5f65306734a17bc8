import type { Node } from "web-tree-sitter";
import type { Edit, ParsedSource } from "../../../instrument/language.ts";
import { asciiLiteral } from "../../../instrument/text.ts";
import type { Facts } from "../facts.ts";
import { isTypeScript } from "../syntax/dialect.ts";
import { after, directives, written } from "../syntax/nodes.ts";
import type { FileContext } from "./editor.ts";
import { helperSpecifier } from "./helpers.ts";
import { runtimePathFor } from "./runtime.ts";
import { enterHead } from "./table.ts";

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
function loadInModule(source: ParsedSource<Facts>, specifier: string, binding: string): Load {
  const statements = moduleStatements(source);
  if (statements.length > 0 && statements.every((statement) => ASSIGNED.test(statement))) {
    return { statement: `import ${binding}=require(${specifier});`, binding };
  }
  return source.facts.dropsBareImports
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

/** A first statement, and the body of the function that begins a call. It is all hoisted. */
interface Loading {
  statement: string;
  body: string;
}

function loadHelper(
  source: ParsedSource<Facts>,
  { enter, typed }: FileContext,
  table: string,
  cache: string,
): Loading {
  const specifier = asciiLiteral(helperSpecifier(source));
  const { statement, binding }: Load = isModule(source)
    ? loadInModule(source, specifier, `${enter}_helper`)
    : { statement: loadInScript(source, specifier) };
  // Vitest runs a `vi.hoisted` callback before any import.
  const early = /\.\s*hoisted\s*[(<]/.test(source.text)
    ? `if(typeof __ouroboros!="function"){${loadFromAnywhere(specifier, typed)}}`
    : "";
  // Nothing reads the binding, but a compiler or a bundler keeps an import that is mentioned.
  const use = binding ? `,()=>${binding}` : "";
  const body = `${early}if(!${cache}&&typeof __ouroboros=="function"){` +
    `${cache}=__ouroboros(${table}${use})}return ${cache}&&${cache}(n,a)`;
  return { statement, body };
}

/** Evaluated in the process's own realm, where no test runner stands between it and `require`. */
const REQUIRE =
  "f=>process.getBuiltinModule?process.getBuiltinModule('module').createRequire(f)(f)" +
  ":process.mainModule.require(f)";

/**
 * Under `run` nothing is imported, so a file can be bundled, moved or evaluated, and still finds the
 * runtime. A sandbox of `node:vm` that has no `process` is an object of the realm that has.
 */
function loadForRun(
  root: string,
  { enter, typed }: FileContext,
  table: string,
  cache: string,
): Loading {
  const load =
    `const g=globalThis${typed ? " as any" : ""},f=${asciiLiteral(runtimePathFor(root))};` +
    `let r=g.__ouroboros_run;if(!r&&(!g.Deno||g.Deno.permissions.querySync({name:"read",path:f}).state=="granted")){` +
    `const p=g.process||g.constructor.constructor("return process")();` +
    `r=(p.getBuiltinModule?p.getBuiltinModule("vm"):p.mainModule.require("vm")).runInThisContext("${REQUIRE}")(f)}` +
    `${cache}=r(${table},g,${enter})`;
  const body =
    `if(${cache}===void 0){${cache}=0;try{${load}}catch(_){}}return ${cache}&&${cache}(n,a,s)`;
  // The runtime must be there before the file declares a test.
  return { statement: `${enter}(-1);`, body };
}

/** The edits that go before and after all others: they load the runtime and define `enter`. */
export function loadingEdits(
  source: ParsedSource<Facts>,
  file: FileContext,
  rows: string[],
): { first: Edit; last: Edit[] } {
  const { at, separator } = top(source.tree), cache = `${file.enter}_file`;
  const table = `${asciiLiteral(source.label)},[${rows}]`;
  const { statement, body } = file.disposable
    ? loadForRun(source.root!, file, table, cache)
    : loadHelper(source, file, table, cache);
  const load = `${separator}/* eslint-disable */${statement}`;
  const functions = `${enterHead(file, cache)}{${body}}`;
  // The table is long, so it goes out of the way if the file ends in an empty line.
  return source.text.endsWith("\n")
    ? { first: { at, text: load }, last: [{ at: source.text.length, text: functions }] }
    : { first: { at, text: load + functions }, last: [] };
}
