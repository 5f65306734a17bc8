import type { Node } from "web-tree-sitter";
import type { Chosen } from "../../language.ts";
import { asciiLiteral } from "../../text.ts";
import { clashingFunctions } from "./hoisting.ts";
import type { Bracket } from "./insertions.ts";
import type { FunctionSite } from "./locate.ts";
import { keepsByCall } from "./returns.ts";
import { after, endOfCode, firstPart, startsIn } from "./syntax.ts";

// The body stays where it is, so a call has no extra frame and no line moves:
//
//   function add(a, b) { return a + b; }
//
//   function add(a, b) {const __call=typeof __ouro=="function"&&__ouro(0,[a,b])||{};try{
//     return __call.result=a + b; }catch(__error){throw __call.error=__error}finally{__call.done=true}}
//
// The literal after `||` stands in wherever nothing can be recorded. It also lets the function's
// text run by itself, as it must when `toString` sends it to a worker or a browser page.

/** What the edits of one file have in common. */
export interface FileContext {
  text: string;
  typed: boolean;
  /** Identifiers that the source does not use. */
  names: { enter: string; call: string; error: string };
}

const POSTFIX = /^(call|member|subscript|non_null|instantiation)_expression$/;
const LOOSER_THAN_AWAIT = /^(binary|ternary|as|satisfies)_expression$/;
const NEXT_TOKEN = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*([^]?)/y;

/** The operand of an `await`. The grammar reads `await f<T>(x)` as `(await f)<T>(x)`. */
function awaited(expression: Node, typed: boolean): [start: number, end: number] {
  let operand = firstPart(expression)!;
  const start = operand.startIndex;
  while (LOOSER_THAN_AWAIT.test(operand.type)) operand = operand.firstChild!;
  let end = operand.endIndex;
  if (!typed || end < expression.endIndex) return [start, end];
  for (let node = expression.parent!; POSTFIX.test(node.type); node = node.parent!) {
    if (node.startIndex !== expression.startIndex) break;
    end = node.endIndex;
  }
  return [start, end];
}

/** Collects the brackets of one function. */
class BodyWrapper {
  readonly brackets: Bracket[] = [];
  /** The methods of the call object that the stand-in must have. */
  private readonly methods = new Set<string>();
  private readonly site: FunctionSite;
  private readonly call: string;
  private readonly byCall: (result: Node) => boolean;

  constructor(private file: FileContext, private chosen: Chosen<FunctionSite>, index: number) {
    this.site = chosen.site;
    this.call = file.names.call;
    this.byCall = file.typed ? keepsByCall(this.site) : () => false;
    const { body, inside } = this.site;
    if (body.type !== "statement_block") this.result(body);
    for (const node of inside) this.visit(node);
    this.forgetAbandonedResults();
    this.brackets.unshift(...this.frame(index));
  }

  private add(start: number, end: number, open: string, close: string): void {
    this.brackets.push({ start, end, open, close });
  }

  private method(name: string): string {
    this.methods.add(name);
    return `${this.call}.${name}(`;
  }

  /** A closing parenthesis, which must not join the next line where a semicolon was left out. */
  private closing(end: number, continuations: string): string {
    NEXT_TOKEN.lastIndex = end;
    const next = NEXT_TOKEN.exec(this.file.text)![1];
    return next && continuations.includes(next) ? ");" : ")";
  }

  private atStartOf(clause: Node, statement: string): void {
    const block = clause.childForFieldName("body")!;
    this.add(block.startIndex + 1, block.endIndex - 1, statement, "");
  }

  private visit(node: Node): void {
    const suspends = this.site.async || this.site.generator;
    switch (node.type) {
      case "return_statement": {
        const value = firstPart(node);
        return value && this.result(value);
      }
      case "await_expression":
        return this.site.async ? this.awaiting(node) : undefined;
      case "yield_expression":
        return this.site.generator ? this.yielding(node) : undefined;
      case "for_in_statement":
        return this.site.async && node.child(1)?.type === "await" ? this.loop(node) : undefined;
      case "catch_clause":
      case "finally_clause":
        // A rejection, or a generator's `throw` or `return`, resumes the call here.
        return suspends ? this.atStartOf(node, `${this.method("resume")}0);`) : undefined;
    }
  }

  private result(value: Node): void {
    if (this.chosen.detail === "minimal" && !this.site.async) return;
    const { startIndex: start, endIndex: end } = value;
    if (this.byCall(value)) {
      const closing = value.id === this.site.body.id ? ")" : this.closing(end, "([`+-/");
      this.add(start, end, this.method("keep"), closing);
    } else this.add(start, end, `${this.call}.result=`, "");
    // An async generator awaits what it returns.
    if (this.site.async && this.site.generator) this.add(start, end, this.method("pause"), ")");
    if (value.type === "sequence_expression") this.add(start, end, "(", ")");
  }

  private suspension(from: number, start: number, end: number, pause: string, next: string): void {
    this.add(from, end, this.method("resume"), this.closing(end, next));
    this.add(start, end, this.method(pause) + (start === end ? "void 0" : ""), ")");
  }

  private awaiting(node: Node): void {
    const [start, end] = awaited(node, this.file.typed);
    this.suspension(node.startIndex, start, end, "pause", "([`");
  }

  private yielding(node: Node): void {
    const operand = firstPart(node);
    const end = operand?.endIndex ?? node.startIndex + "yield".length;
    const pause = node.child(1)?.type === "*" ? "delegate" : "pause";
    this.suspension(node.startIndex, operand?.startIndex ?? end, end, pause, "([`+-/");
  }

  /** `for await` suspends before each round and after the last. */
  private loop(node: Node): void {
    let labelled = node;
    while (labelled.parent!.type === "labeled_statement") labelled = labelled.parent!;
    const iterable = node.childForFieldName("right")!, body = node.childForFieldName("body")!;
    const resume = `${this.method("resume")}0)`, end = endOfCode(body);
    this.add(labelled.startIndex, end, "try{", `}finally{${resume}}`);
    this.add(iterable.startIndex, iterable.endIndex, this.method("delegate"), ")");
    this.add(body.startIndex, end, `{${resume};try{`, `}finally{${this.method("pause")}0)}}`);
  }

  /** A `finally` can cancel a `return`: by a bare `return`, by a jump, or by an error that is caught. */
  private forgetAbandonedResults(): void {
    const { inside } = this.site;
    const finalizers = inside.filter((node) => node.type === "finally_clause");
    if (finalizers.length === 0) return;
    const forget = `${this.call}.result=void 0;`;
    const within = (node: Node): boolean => finalizers.some((clause) => startsIn(node, clause));
    const exits = inside
      .filter((node) => node.type === "return_statement" && !firstPart(node) && within(node));
    const jumps = finalizers.flatMap((clause) =>
      clause.descendantsOfType(["break_statement", "continue_statement"])
        .filter((jump) => leaves(jump, clause))
    );
    for (const exit of [...exits, ...jumps]) {
      this.add(exit.startIndex, endOfCode(exit), `{${forget}`, "}");
    }
    for (const node of inside) {
      if (node.type === "catch_clause" && !within(node)) this.atStartOf(node, forget);
    }
  }

  /** Renames each clashing declaration, and gives the statements that bind its name as before. */
  private rebindFunctions(): string {
    return clashingFunctions(this.site).map((name, index) => {
      const { startIndex: start, endIndex: end } = name, alias = `${name.text}${this.call}${index}`;
      this.brackets.push({ start, end, open: alias, close: "", replaces: true });
      return `var ${name.text}=({}).constructor.defineProperty(${alias},"name",` +
        `{value:${asciiLiteral(name.text)}});`;
    }).join("");
  }

  private entry(index: number): string {
    const { typed, names: { enter } } = this.file;
    const values = this.site.parameters.map(({ value }) => value);
    const args = this.chosen.detail === "minimal" || values.length === 0 ? "" : `,[${values}]`;
    const methods = [...this.methods].map((name) => `${name}:${typed ? "(v:0)" : "v"}=>v`);
    return `const ${this.call}=typeof ${enter}=="function"&&${enter}(${index}${args})||` +
      `{${methods}}${typed ? " as never" : ""};`;
  }

  /** The entry and the `try` round the body. */
  private frame(index: number): Bracket[] {
    const { call, site: { body, directives, rootSuper } } = this, { error } = this.file.names;
    const entry = this.chosen.detail;
    const close = `}catch(${error}){throw ${call}.error=${error}}finally{${call}.done=true}`;
    if (body.type !== "statement_block") {
      const open = `{${this.entry(index)}try{return `;
      return [{ start: body.startIndex, end: body.endIndex, open, close: `${close}}`, entry }];
    }
    const end = body.endIndex - 1, guard = `try{${this.rebindFunctions()}`;
    const { at: start, separator } = directives.length > 0
      ? after(directives.at(-1)!)
      : { at: body.startIndex + 1, separator: "" };
    const open = separator + this.entry(index);
    if (!rootSuper) return [{ start, end, open: open + guard, close, entry }];
    const rest = after(rootSuper);
    return [
      { start, end, open: `${open}${call}.unguarded=true;`, close: "", entry },
      { start: rest.at, end, open: `${rest.separator}${call}.unguarded=false;${guard}`, close },
    ];
  }
}

/** Whether a `break` or `continue` goes to a statement outside a `finally` clause. */
function leaves(jump: Node, clause: Node): boolean {
  const label = jump.childForFieldName("label")?.text;
  const target = jump.type === "break_statement"
    ? /^(for|for_in|while|do|switch)_statement$/
    : /^(for|for_in|while|do)_statement$/;
  for (let node = jump.parent!; node.id !== clause.id; node = node.parent!) {
    if (label ? node.childForFieldName("label")?.text === label : target.test(node.type)) {
      return false;
    }
  }
  return true;
}

/** The insertions that record a function, which is row `index` of its file's table. */
export function wrapBody(
  file: FileContext,
  chosen: Chosen<FunctionSite>,
  index: number,
): Bracket[] {
  return new BodyWrapper(file, chosen, index).brackets;
}
