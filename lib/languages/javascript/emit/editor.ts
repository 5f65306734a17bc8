import type { Node } from "web-tree-sitter";
import type { Capture } from "../../../instrument/capture.ts";
import type { Source } from "../../../instrument/language.ts";
import { matchAt, shortHash } from "../../../instrument/text.ts";
import type { Facts } from "../facts.ts";
import { isTypeScript } from "../syntax/dialect.ts";
import type { Bracket } from "./insertions.ts";
import type { FunctionSite } from "../syntax/locate.ts";
import { endOfCode } from "../syntax/nodes.ts";

/** What the edits of one file have in common. */
export interface FileContext {
  text: string;
  typed: boolean;
  /** TypeScript may be compiling it to ES5. */
  es5: boolean;
  /** The file's function that begins a call. Like `record`, it is a name that the source lacks. */
  enter: string;
  /** The variable that holds a call's record. */
  record: string;
  /** It is in `run`'s copy. */
  disposable: boolean;
  /** A semicolon, if a `)` at `end` would join a next line that starts with one of `joiners`. */
  stop(end: number, joiners: string): string;
}

const NEXT_TOKEN = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*([^]?)/y;

function unusedName(wanted: string, text: string): string {
  return text.includes(wanted) ? unusedName(`${wanted}_`, text) : wanted;
}

/** The context of a source, which is a module or else may share its scope with other scripts. */
export function contextOf(source: Source<Facts>, isModule: boolean): FileContext {
  const { text, label, facts, plan } = source;
  // A `jest.mock` factory may use no outside name but one that starts with `mock`.
  const prefix = /\.\s*mock\s*[(<]/.test(text) ? "mock" : "";
  return {
    text,
    typed: isTypeScript(source),
    es5: facts.mayTargetEs5,
    enter: unusedName(`${prefix}__ouro${isModule ? "" : `_${shortHash(label, 4)}`}`, text),
    record: unusedName("__call", text),
    disposable: plan.disposable,
    stop(end, joiners): string {
      const next = matchAt(NEXT_TOKEN, text, end)![1];
      return next && joiners.includes(next) ? ";" : "";
    },
  };
}

/** Collects the insertions into one function. */
export class FunctionEditor {
  readonly brackets: Bracket[] = [];
  /** The methods of the record that the insertions call. */
  readonly methods: Set<string> = new Set();

  constructor(readonly file: FileContext, readonly site: FunctionSite, readonly capture: Capture) {}

  /** Puts text round a range. */
  add(start: number, end: number, open: string, close: string): void {
    this.brackets.push({ start, end, open, close });
  }

  /** Puts a statement first in a `catch` or `finally` clause. */
  prepend(clause: Node, statement: string): void {
    const block = clause.childForFieldName("body")!;
    this.add(block.startIndex + 1, endOfCode(block) - 1, statement, "");
  }

  /** A call of one of the record's methods, up to its opening parenthesis. */
  call(method: "keep" | "pause" | "delegate" | "resume" | "give"): string {
    this.methods.add(method);
    return `${this.file.record}.${method}(`;
  }
}
