import type { Node } from "web-tree-sitter";
import type { FunctionEditor } from "./editor.ts";
import { hasExpectedType } from "../syntax/inference.ts";
import { endOfCode, firstPart, operandOf } from "../syntax/nodes.ts";

// A suspended call is nobody's parent, so the runtime hears of each pause and each resumption:
//
//   const user = await load(id);   becomes   const user = call.resume(await call.pause(load(id)));

const POSTFIX = /^(call|member|subscript|non_null|instantiation)_expression$/;
const LOOSER_THAN_AWAIT = /^(binary|ternary|as|satisfies)_expression$/;

function markAwait(editor: FunctionEditor, expression: Node): void {
  let operand = firstPart(expression)!;
  const start = operand.startIndex;
  while (LOOSER_THAN_AWAIT.test(operand.type)) operand = operand.firstChild!;
  let end = endOfCode(operand);
  if (editor.file.typed && end === expression.endIndex) {
    // The grammar reads `await f<T>(x)` as `(await f)<T>(x)`.
    for (let node = expression.parent!; POSTFIX.test(node.type); node = node.parent!) {
      if (node.startIndex !== expression.startIndex) break;
      end = node.endIndex;
    }
  }
  editor.add(expression.startIndex, end, editor.call("resume"), `)${editor.file.stop(end, "([`")}`);
  editor.add(start, end, editor.call("pause"), ")");
}

function markYield(editor: FunctionEditor, expression: Node): void {
  const delegates = expression.child(1)?.type === "*";
  const operand = delegates ? firstPart(expression) : operandOf(expression);
  const from = expression.startIndex, end = operand ? endOfCode(operand) : from + "yield".length;
  const stop = editor.file.stop(end, "([`+-/"), resume = editor.call("resume");
  // Unless the generator's type is known, TypeScript wants a yield's value unused or given a type.
  const { site } = editor, isUnused = expression.parent!.type === "expression_statement";
  const isKnown = hasExpectedType(site) && !(site.isAnonymous && isUnused);
  if (!editor.file.typed || delegates || isKnown) editor.add(from, end, resume, `)${stop}`);
  else if (isUnused) {
    editor.add(from, end, "", `,${resume}0)${stop}`);
  } else editor.add(from, end, `${resume}(`, `) as unknown as any)${stop}`);
  const pause = editor.call(delegates ? "delegate" : "pause");
  const give = editor.capture.state && !delegates ? editor.call("give") : "";
  const open = pause + give + (operand ? "" : "void 0");
  editor.add(operand?.startIndex ?? end, end, open, give ? "))" : ")");
}

/** `for await` suspends before each round and after the last. */
function markLoop(editor: FunctionEditor, loop: Node): void {
  let labelled = loop;
  while (labelled.parent!.type === "labeled_statement") labelled = labelled.parent!;
  const iterable = loop.childForFieldName("right")!, body = loop.childForFieldName("body")!;
  const resume = `${editor.call("resume")}0)`, end = endOfCode(body);
  editor.add(labelled.startIndex, end, "try{", `}finally{${resume}}`);
  editor.add(iterable.startIndex, iterable.endIndex, editor.call("delegate"), ")");
  const open = `${resume};try{`, close = `}finally{${editor.call("pause")}0)}`;
  if (body.type === "statement_block") editor.add(body.startIndex + 1, end - 1, open, close);
  else editor.add(body.startIndex, end, `{${open}`, `${close}}`);
}

/** Marks a node of an async function or a generator, if the call can stop or go on there. */
export function markSuspension(editor: FunctionEditor, node: Node): void {
  const { async, generator } = editor.site, { type } = node;
  if (type === "await_expression" && async) markAwait(editor, node);
  if (type === "yield_expression" && generator) markYield(editor, node);
  if (type === "for_in_statement" && node.child(1)?.type === "await") markLoop(editor, node);
  // A rejection, or a generator's `throw` or `return`, resumes the call here.
  if (type.endsWith("_clause")) editor.prepend(node, `${editor.call("resume")}0);`);
}
