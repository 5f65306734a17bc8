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

/** gofmt may move a comma of the user's across either comment. No edit starts or ends with one. */
function checked(mark: Mark, text: string): Mark {
  const [, before, ours, after] = /^(,?)([^]*?)(,?)\s*$/.exec(insertedText(mark, text))!;
  const again = enclose({ at: 0, remove: mark.original.length, text: ours }, mark.original);
  return {
    ...mark,
    original: (before && mark.original ? ", " : before) + mark.original + after,
    intact: text.endsWith(again.slice(-CLOSING_LENGTH), mark.end),
  };
}

/** Widens a mark over the spacing that gofmt put round it, and a semicolon that it moved out. */
function withPadding(mark: Mark, text: string, floor: number): Mark {
  let { start, end } = mark;
  if (start > floor && text[start - 1] === " ") start--;
  const before = text[start - 1], after = text.slice(end, end + 2);
  if (after[0] === ";" && /^\s*(defer|__\w+\.?Test\()/.test(insertedText(mark, text))) end++;
  else if (after[0] === " " && !mark.original && /[(\t]/.test(before)) end++;
  else if (after === "\n" && text.endsWith("\n\n", start)) [start, end] = [start - 1, end + 1];
  return { ...mark, start, end };
}

/** Puts a body back on one line, if it still fits, by widening the marks at its two ends. */
function rejoin(entry: Mark, closing: Mark, text: string): void {
  const body = /^(\s*)(.*?)(\s*)$/.exec(text.slice(entry.end, closing.start));
  const gap = /^\s*(?=\})/.exec(text.slice(closing.end, closing.end + 80));
  if (!body || !gap || body[2].includes("//")) return;
  entry.end += body[1].length;
  closing.start -= body[3].length;
  closing.end += gap[0].length;
  if (body[2]) entry.original = closing.original = " ";
}

function find(text: string, quoted: (offset: number) => boolean): Mark[] {
  const found = commentMarks.find(text, quoted).map((mark) => checked(mark, text));
  // We write the import after a semicolon, and gofmt gives it a line of its own.
  if (!found.length || !/^\s+import /.test(insertedText(found[0], text))) return found;
  const padded: Mark[] = [];
  for (const mark of found) {
    const last = padded.at(-1), wider = withPadding(mark, text, last?.end ?? 0);
    if (last?.entry && !insertedText(mark, text).trim()) rejoin(last, wider, text);
    padded.push(wider);
  }
  return padded;
}

/** Comment marks that stay intact under gofmt. */
export const marks: Marks = { enclose, find };
