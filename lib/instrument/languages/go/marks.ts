import { commentMarks } from "../../comment_marks.ts";
import type { Edit, Mark, Marks } from "../../language.ts";

// Editors run gofmt on every save. It changes only the spacing and semicolons of our edits, so the
// checksum leaves those out, and a formatted mark is still known to be ours.

const CLOSING_LENGTH = "/*xyz>*/".length;

function squeezed(text: string): string {
  return text.replace(/[\s;]/g, "");
}

function enclose(edit: Edit, plain: string): string {
  const short = squeezed(edit.text);
  const marked = commentMarks.enclose({ ...edit, text: short }, plain);
  return marked.slice(0, -short.length - CLOSING_LENGTH) + edit.text +
    marked.slice(-CLOSING_LENGTH);
}

function insertedText({ start, end }: Mark, text: string): string {
  return text.slice(text.indexOf("*/", start) + 2, end - CLOSING_LENGTH);
}

function isIntact(mark: Mark, text: string): boolean {
  const edit = { at: 0, remove: mark.original.length, text: insertedText(mark, text) };
  return text.endsWith(enclose(edit, mark.original).slice(-CLOSING_LENGTH), mark.end);
}

/** Widens a mark over the spacing that gofmt put round it, and a semicolon that it moved out. */
function withPadding(mark: Mark, text: string, floor: number): Mark {
  let { start, end } = mark;
  if (start > floor && text[start - 1] === " ") start--;
  const before = text[start - 1], after = text.slice(end, end + 2);
  if (after[0] === ";" && /^\s*(defer|__\w+\.?Test\()/.test(insertedText(mark, text))) end++;
  else if (after === " }" && before === "{") end++;
  else if (after[0] === " " && !mark.original && /[(\t]/.test(before)) end++;
  else if (after === "\n" && text.endsWith("\n\n", start)) [start, end] = [start - 1, end + 1];
  return { ...mark, start, end };
}

function find(text: string, quoted: (offset: number) => boolean): Mark[] {
  const found = commentMarks.find(text, quoted)
    .map((mark) => ({ ...mark, intact: isIntact(mark, text) }));
  // We write the import after a semicolon, and gofmt gives it a line of its own.
  if (!found.length || !/^\s+import /.test(insertedText(found[0], text))) return found;
  let floor = 0;
  return found.map((mark) => {
    const wider = withPadding(mark, text, floor);
    floor = wider.end;
    return wider;
  });
}

/** Comment marks that stay intact under gofmt. */
export const marks: Marks = { enclose, find };
