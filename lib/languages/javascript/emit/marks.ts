import { type CommentMark, tolerantMarks } from "../../../instrument/comment_marks.ts";
import type { Mark, Marks } from "../../../instrument/language.ts";
import { matchAt } from "../../../instrument/text.ts";

// A formatter moves punctuation across our comments, here drawn as « and », in both directions:
//
//   return «(call.result =» a + b);   the `(` has its partner outside
//   return «call.keep(» a, «);»       the `,` is ours and the `;` is not
//
// Each piece goes back to its owner here. The engine still proves the outcome before it is used.

const MARKS_AND_SPACE = /(?:\s|\/\*<o\*\/[^/]*\/\*\w{3}>\*\/)*/y;
const POSTFIX = /\s*(\?\.|\.)|[ !]*[[(.]/y;

/** Takes in `punctuation` if it is the last thing before the mark. */
function reclaim(text: string, mark: Mark, punctuation: string, previous: Mark): void {
  const between = text.slice(previous.end, mark.start).trimEnd();
  if (between.endsWith(punctuation)) mark.start = previous.end + between.length - 1;
  else if (!between) previous.original = previous.original.replace(punctuation, "");
}

/** Whether the first thing after a mark that is the user's own is an object literal. */
function objectFollows(text: string, mark: Mark): boolean {
  return text[mark.end + matchAt(MARKS_AND_SPACE, text, mark.end)![0].length] === "{";
}

function mend(marks: CommentMark[], text: string): void {
  if (marks.every((mark) => mark.intact)) return;
  /** The entries that are open: whether each gave braces to an arrow, and needs parentheses back. */
  const bodies: { concise: boolean; object: boolean }[] = [];
  /** The calls of ours that are open. */
  const calls: CommentMark[] = [];
  marks.forEach((mark, index) => {
    const code = mark.inserted.trim();
    if (mark.entry) {
      const concise = code.endsWith("return");
      const object = concise && !mark.intact && objectFollows(text, mark);
      bodies.push({ concise, object });
      if (object) mark.original = "(";
      return;
    }
    const body = /^\W*catch\b[^]*\.done\b/.test(code) ? bodies.pop() : undefined;
    if (/\.\w+\((\s*void 0)?$/.test(code)) calls.push(mark);
    const opening = /^[,\s]*\)/.test(code) ? calls.pop() : undefined;
    // `(await x).y` needs no parentheses of its own while it is inside ours, so it loses them.
    if (opening?.inserted.includes(".resume(") && matchAt(POSTFIX, text, mark.end)?.[0]) {
      opening.original += "(";
      mark.original = ")";
      opening.intact = false;
    }
    if (mark.intact) return;
    if (/^\(\s*\w/.test(code)) mark.original = "(";
    if (body?.concise) reclaim(text, mark, ";", marks[index - 1]);
    if (body?.object) mark.original = ")";
    if (code.startsWith(")")) reclaim(text, mark, ",", marks[index - 1]);
    const trailing = body?.concise ? /([,;])$/ : /^[,\s]*\)([\s),;]*)$/;
    mark.original += trailing.exec(code)?.[1] ?? "";
  });
}

/** Comment marks that allow for what Prettier and `deno fmt` do to them. */
export const marks: Marks = tolerantMarks({ mend });
