// Where line probes go. A language only spells them. With `lines`:
//
//   if (n > 1) total += n;
//   step(7); if (n > 1) {branch(7,true); step(7); total += n; values(total);} else {branch(7,false);}
import type { Capture } from "./capture.ts";
import type { Edit } from "./language.ts";
import type { Block, Statement } from "./statements.ts";

/** The text of each probe: whole statements, with no line break. */
export interface ProbeSpelling {
  /** The statement at this line is about to run. */
  step(line: number): string;
  /** How the condition at this line came out. */
  branch(line: number, taken: boolean): string;
  /** What these locals, at least one, hold now. */
  values(locals: string[]): string;
  /** What goes between a statement and a probe after it, where semicolons are optional. */
  separator?: string;
  /** For open blocks: the head of a statement that runs these probes first, and what negates a condition. */
  open?: { head(probes: string): string; negation: [before: string, after: string] };
}

/** The edits that probe a body, in the order in which they must stand where offsets are equal. */
export function probeEdits(body: Block, { flow }: Capture, spelling: ProbeSpelling): Edit[] {
  const edits: Edit[] = [], separator = spelling.separator ?? "";
  const put = (at: number, text: string): void => {
    if (edits.at(-1)?.at === at) edits.at(-1)!.text += text;
    else if (text) edits.push({ at, text });
  };
  const values = ({ locals }: Statement): string =>
    flow === "lines" && locals.length ? spelling.values(locals) : "";

  function openingOf(statement: Statement, index: number): string {
    const { kind, line } = statement;
    if (kind === "branch") return spelling.branch(line, index === 0);
    return kind === "loop" && flow === "lines" ? spelling.step(line) + values(statement) : "";
  }

  function probeBlock({ start, end, isBare, isOpen, statements }: Block, opening: string): void {
    if (isOpen) {
      const [only] = statements, step = only.start === undefined ? "" : spelling.step(only.line);
      put(start, spelling.open!.head(opening + step));
      return probeInside(only);
    }
    put(start, (isBare ? "{" : "") + opening);
    statements.forEach(probeStatement);
    if (isBare) put(end, "}");
  }

  function probeInside(statement: Statement): void {
    const { end, kind, blocks, condition } = statement;
    const lacksElse = kind === "branch" && blocks.length === 1;
    // No `else` can follow an open block, so that block becomes the `else`.
    condition?.forEach((at, side) => put(at, spelling.open!.negation[side]));
    if (condition) put(blocks[0].start, `{${openingOf(statement, 1)}} else `);
    blocks.forEach((block, index) => probeBlock(block, openingOf(statement, index)));
    if (lacksElse && !condition) put(end, ` else {${openingOf(statement, 1)}}`);
  }

  function probeStatement(statement: Statement): void {
    const { start, end, line, kind } = statement;
    if (start !== undefined) put(start, spelling.step(line));
    probeInside(statement);
    if (kind === "simple" && values(statement)) put(end, separator + values(statement));
  }

  if (flow !== "none") body.statements.forEach(probeStatement);
  return edits;
}
