import { type CommentMark, tolerantMarks } from "../../../instrument/comment_marks.ts";
import type { Mark, Marks } from "../../../instrument/language.ts";

// Editors run gofmt on every save. It changes only the spacing and semicolons of our edits, so the
// checksum leaves those out, and a formatted mark is still known to be ours. They run goimports
// too, which moves imports and leaves comments behind, so ours have none and are known by their names.

/** gofmt may move a comma of the user's across either comment. No edit starts or ends with one. */
function returnCommas(marks: CommentMark[]): void {
  for (const mark of marks) {
    const before = !mark.inserted.startsWith(",") ? "" : mark.original ? ", " : ",";
    mark.original = before + mark.original + (/[^],\s*$/.test(mark.inserted) ? "," : "");
  }
}

const comments = tolerantMarks({ layout: /^,|,\s*$|[\s;]/g, mend: returnCommas });

/** Widens a mark over the spacing that gofmt put round it, and a semicolon that it moved out. */
function withPadding(mark: CommentMark, text: string, floor: number): Mark {
  let { start, end } = mark;
  if (start > floor && text[start - 1] === " ") start--;
  const before = text[start - 1], after = text.slice(end, end + 2);
  if (after[0] === ";" && /^\s*(defer|__\w+\.?Test\()/.test(mark.inserted)) end++;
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

/** The marks, widened so that stripping them also undoes what gofmt did because of them. */
function unformatted(found: CommentMark[], text: string): Mark[] {
  const padded: Mark[] = [];
  for (const mark of found) {
    const last = padded.at(-1), wider = withPadding(mark, text, last?.end ?? 0);
    if (last?.entry && !mark.inserted.trim()) rejoin(last, wider, text);
    padded.push(wider);
  }
  return padded;
}

/** Our imports: as we wrote them, on lines of their own, or merged into the user's list. */
function findImports(text: string, quoted: (offset: number) => boolean): Mark[] {
  const embedded = /^func (__\w{3})In\(/m.exec(text)?.[1];
  const spec = `__o "[^"\\n]+/_ouroboros_runtime"` + (embedded ? `|${embedded}\\w+ "[\\w/]+"` : "");
  const pattern = new RegExp(`(; import |\\n+import |\\n+\\t)(?:${spec})`, "g");
  return [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: lead, index }) => {
    if (quoted(index + lead.length)) return [];
    const end = index + whole.length;
    const opensGroup = lead === "\n\n\t" && text.startsWith("\n\t", end);
    return [{ start: index + Number(opensGroup), end, original: "", intact: true }];
  });
}

function find(text: string, quoted: (offset: number) => boolean): Mark[] {
  if (!text.includes("/*<o") && !text.includes("/_ouroboros_runtime")) return [];
  const imports = findImports(text, quoted);
  const found = comments.find(text, quoted);
  const isFormatted = imports.some(({ start }) => text[start] !== ";");
  return [...imports, ...isFormatted ? unformatted(found, text) : found]
    .sort((a, b) => a.start - b.start);
}

/** Comment marks that stay intact under gofmt. */
export const marks: Marks = {
  enclose: (edit, plain) =>
    edit.text.startsWith("; import ") ? edit.text : comments.enclose(edit, plain),
  find,
};
