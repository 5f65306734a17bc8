import type { Chosen } from "../../../instrument/language.ts";
import { type FileContext, FunctionEditor } from "./editor.ts";
import { excuseDeclarations, rebindFunctions } from "./hoisting.ts";
import type { Bracket } from "./insertions.ts";
import type { FunctionSite } from "../syntax/locate.ts";
import { openTry } from "./narrowing.ts";
import { Probes } from "./probes.ts";
import { copiedType, forgetCancelledResults, hidesResult, markResult } from "./results.ts";
import { markSuspension } from "./suspensions.ts";
import { after, directives, endOfCode, operandOf } from "../syntax/nodes.ts";

// The body stays where it is, so a call has no extra frame and no line moves:
//
//   function add(a, b) { return a + b; }
//
//   function add(a, b) {const __call=typeof __ouro=="function"&&__ouro(0,[a,b])||{};try{
//     return __call.result=a + b; }catch(__error){throw __call.error=__error}finally{__call.done=true}}
//
// The literal after `||` stands in wherever nothing can be recorded. It also lets the function's
// text run by itself, as it must when `toString` sends it to a worker or a browser page.

function entryStatement(
  { file, site, methods, capture }: FunctionEditor,
  row: number,
): string {
  const values = site.parameters.map(({ value }) => value);
  const self = capture.state && site.receiver === "entry" ? ",this" : "";
  const args = !capture.values || (values.length === 0 && !self) ? "" : `,[${values}]${self}`;
  const members = [...methods].map((name) => `${name}:(v${file.typed ? ":0" : ""})=>v`);
  const standIn = `{${[...members, ...capture.flow === "none" ? [] : ["m:[],v:[]"]]}}`;
  const type = file.typed ? copiedType(site, file.text) : undefined;
  const enter = type ? `${file.enter}<{result:${type}}>` : file.enter;
  return `const ${file.record}=typeof ${file.enter}=="function"&&${enter}(${row}${args})||` +
    (file.typed ? `(${standIn} as never);` : `${standIn};`);
}

/** The entry, and the `try` round the body. */
function frame(editor: FunctionEditor, probes: Probes, row: number): Bracket[] {
  const { file: { record }, site: { body, rootSuper }, capture: entry } = editor;
  const begin = entryStatement(editor, row);
  const close = `}catch(__error){throw ${record}.error=__error}finally{${record}.done=true}`;
  if (body.type !== "statement_block") {
    const open = `{${begin}${openTry(editor)}${probes.opening}return `;
    return [{ start: body.startIndex, end: endOfCode(body), open, close: `${close}}`, entry }];
  }
  const end = endOfCode(body) - 1, guard = openTry(editor) + rebindFunctions(editor);
  const directive = directives(body).at(-1);
  const { at: start, separator } = directive
    ? after(directive)
    : { at: body.startIndex + 1, separator: "" };
  if (!rootSuper) {
    return [{ start, end, open: separator + begin + guard + probes.opening, close, entry }];
  }
  const rest = after(rootSuper);
  return [
    {
      start,
      end,
      open: `${separator}${begin}${record}.unguarded=true;${probes.opening}`,
      close: "",
      entry,
    },
    { start: rest.at, end, open: `${rest.separator}${record}.unguarded=false;${guard}`, close },
  ];
}

/** The insertions that record a function, which has this row in its file's table, and its locals. */
export function wrapBody(
  file: FileContext,
  { site, capture }: Chosen<FunctionSite>,
  row: number,
): { brackets: Bracket[]; locals: string[] } {
  const editor = new FunctionEditor(file, site, capture), probes = new Probes(file, site, capture);
  // An async function lasts until the promise that it returns has settled.
  const needsResult = (capture.values || site.async) && !(file.typed && hidesResult(site));
  if (needsResult && site.body.type !== "statement_block") markResult(editor, site.body);
  for (const node of site.inside) {
    const value = needsResult && node.type === "return_statement" && operandOf(node);
    if (value) markResult(editor, value);
    else if (site.async || site.generator) markSuspension(editor, node);
  }
  if (needsResult) forgetCancelledResults(editor);
  if (file.es5) excuseDeclarations(editor);
  const brackets = [...frame(editor, probes, row), ...probes.brackets, ...editor.brackets];
  return { brackets, locals: probes.locals };
}
