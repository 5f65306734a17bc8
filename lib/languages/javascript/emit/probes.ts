import type { Capture } from "../../../instrument/capture.ts";
import type { Block, Range, Statement } from "../syntax/flow.ts";
import type { FunctionSite } from "../syntax/locate.ts";
import type { FileContext } from "./editor.ts";
import type { Bracket } from "./insertions.ts";

// Probes are assignments, which the literal that stands in for a record takes as well:
//
//   if (n > 1) total += n;
//   call.at=7; if (n > 1) {call.yes=7; total += n; call.v[0]=total;} else {call.no=7;}
//
// Those are setters, and V8 inlines none across realms. So unless lines are recorded, a probe sets
// the call's line and one of the line's three marks itself: `call.line=7,call.m[6]=1;`.

const MARKS = ["at", "yes", "no"] as const;
/** In one of this many rounds a loop calls the runtime, in case that it never ends. */
const ROUNDS = 1 << 22;

/** Such a function may check that a local is collected, and the record would keep it alive. */
const WATCHES_LIFETIMES = /\b(WeakRef|FinalizationRegistry|deref\(|gc\()/;

/** The probes of one function. */
export class Probes {
  readonly brackets: Bracket[] = [];
  /** What comes first inside the `try` round the body. */
  readonly opening: string;
  readonly #slots = new Map<string, number>();
  readonly #readsLocals: boolean;

  constructor(readonly file: FileContext, readonly site: FunctionSite, readonly capture: Capture) {
    const { flow, watch } = capture, { body, statements } = site;
    this.#readsLocals = flow !== "none" &&
      !WATCHES_LIFETIMES.test(file.text.slice(body.startIndex, body.endIndex));
    const self = site.receiver === "entry" ? ["this"] : [];
    this.opening =
      (watch.length ? this.#set("watch", `[${watch.map((one) => `()=>(${one})`)}]`) : "") +
      (flow === "lines" ? this.#read([...self, ...site.variables]) : "");
    if (flow === "none") return;
    if (body.type === "statement_block") statements.forEach((one) => this.#probe(one, 0));
    else {
      this.opening += `${this.#mark("at", statements[0].line)};`;
      this.#probeChoices(statements[0]);
    }
  }

  /** The names of the locals, by their place in the record. */
  get locals(): string[] {
    return [...this.#slots.keys()];
  }

  #set(key: string, value: string | number): string {
    return `${this.file.record}.${key}=${value};`;
  }

  /** An expression. */
  #mark(kind: typeof MARKS[number], line: number): string {
    const { record } = this.file;
    if (this.capture.flow === "lines") return `${record}.${kind}=${line}`;
    const mark = `${record}.m[${(line - this.site.line) * MARKS.length + MARKS.indexOf(kind)}]=1`;
    return kind === "at" ? `${record}.line=${line},${mark}` : mark;
  }

  #round(line: number): string {
    const seldom = `if(!(++${this.file.record}.rounds&${ROUNDS - 1}))`;
    const lines = this.capture.flow === "lines";
    return lines ? this.#set("at", line) : this.#set("line", line) + seldom + this.#set("at", line);
  }

  #read(names: string[]): string {
    return !this.#readsLocals ? "" : names.map((name) => {
      if (!this.#slots.has(name)) this.#slots.set(name, this.#slots.size);
      // Without the `!`, TypeScript wants proof that it has been assigned.
      return this.#set(`v[${this.#slots.get(name)}]`, name + (this.file.typed ? "!" : ""));
    }).join("");
  }

  #add([start, end]: Range, open: string, close: string): void {
    if (open || close) this.brackets.push({ start, end, open, close });
  }

  #precede(range: Range, expression: string): void {
    const close = `)${this.file.stop(range[1], "([`+-/")}`;
    this.#add(range, `(${expression},`, close);
  }

  #probeChoices({ choices }: Statement): void {
    for (const { line, arms } of choices) {
      arms.forEach((arm, index) => this.#precede(arm, this.#mark(index ? "no" : "yes", line)));
    }
  }

  #probeBlock({ range, isBare, statements }: Block, opening: string, headerLine: number): void {
    this.#add(range, (isBare ? "{" : "") + opening, isBare ? "}" : "");
    statements.forEach((statement, index) => this.#probe(statement, index ? 0 : headerLine));
  }

  /** A block's first statement is no step of its own on the line of the block's header. */
  #probe(statement: Statement, headerLine: number): void {
    const { range, line, kind, before, after, blocks, repeated } = statement;
    const hasLines = this.capture.flow === "lines";
    const built = kind === "super" && this.site.receiver === "super";
    const self = built ? this.#set("self", "this") + this.#read(hasLines ? ["this"] : []) : "";
    const step = line === headerLine ? "" : `${this.#mark("at", line)};`;
    const open = this.#read(before) + step, last = self + this.#read(after);
    const lacksElse = kind === "branch" && blocks.length === 1;
    this.#add(range, open, lacksElse ? ` else {${this.#mark("no", line)};}` : last && `;${last}`);
    this.#probeChoices(statement);
    for (const test of repeated) this.#precede(test, `${this.file.record}.line=${line}`);
    blocks.forEach((block, index) => {
      const way = kind === "branch" ? `${this.#mark(index ? "no" : "yes", line)};` : "";
      this.#probeBlock(block, kind === "loop" ? this.#round(line) : way, line);
    });
  }
}
