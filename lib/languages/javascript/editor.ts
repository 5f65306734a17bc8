import type { Node } from "web-tree-sitter";
import type { Bracket } from "./insertions.ts";
import type { FunctionSite } from "./locate.ts";
import { endOfCode } from "./syntax.ts";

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
}

const NEXT_TOKEN = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*([^]?)/y;

/** Collects the insertions into one function. */
export class FunctionEditor {
  readonly brackets: Bracket[] = [];
  /** The methods of the record that the insertions call. */
  readonly methods: Set<string> = new Set();

  constructor(readonly file: FileContext, readonly site: FunctionSite) {}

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
  call(method: "keep" | "pause" | "delegate" | "resume"): string {
    this.methods.add(method);
    return `${this.file.record}.${method}(`;
  }

  /** A semicolon, if a `)` at `end` would join a next line that starts with one of `joiners`. */
  stop(end: number, joiners: string): string {
    NEXT_TOKEN.lastIndex = end;
    const next = NEXT_TOKEN.exec(this.file.text)![1];
    return next && joiners.includes(next) ? ";" : "";
  }
}
