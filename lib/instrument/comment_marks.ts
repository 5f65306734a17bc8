import { refusals } from "../refusal.ts";
import { CALLS, type Capture, MINIMAL } from "./capture.ts";
import type { Edit, Mark, Marks } from "./language.ts";
import { lineAt, shortHash } from "./text.ts";

// An edit stands between two block comments. The first says what it is, and holds any token that it
// replaced; the second holds a checksum of both, which shows whether anyone has touched it.
//
//   return a + b;   becomes   return /*<o*/keep(/*7fq>*/a + b/*<o*/)/*0xk>*/;

const CAPTURES: Record<string, Capture> = { "ouro": CALLS, "ouro-min": MINIMAL };
const COMMENT = /\/\*<(ouro-min|ouro|o)(_?)(?::([\w%]+))?\*\/|\/\*([0-9a-z]{3})>\*\//g;
const PADDED = /\/\*\s[\s*]*(<(?:ouro-min|ouro|o)_?|[0-9a-z]{3}>)\s+\*\//g;

/** A mark, with the text between its two comments. */
export interface CommentMark extends Mark {
  inserted: string;
}

/** What a language's formatters do to marks. `layout` is part of the stored format. */
export interface Tolerance {
  /** What they add and drop in an edit, and the checksum therefore leaves out. It has the flag `g`. */
  layout?: RegExp;
  /** They put spaces and line breaks inside the comments themselves. */
  padsComments?: boolean;
  /** Tells strings from code, where the syntax tree cannot. */
  quotedIn?(text: string): (offset: number) => boolean;
  /** Gives back to its owner whatever they moved across a comment. */
  mend?(marks: CommentMark[], text: string): void;
}

// Git may convert line endings on checkout.
function checksum(original: string, inserted: string, { layout = /\r/g }: Tolerance): string {
  return shortHash(original + inserted.replace(layout, ""), 3);
}

/** The text with each comment as it was written. The padding moves inside the mark. */
function unpadded(text: string): string {
  return text.replace(PADDED, (found, words: string) => {
    const comment = `/*${words}*/`;
    return words.startsWith("<") ? comment.padEnd(found.length) : comment.padStart(found.length);
  });
}

function escapeToken(token: string): string {
  return token.replace(/\W/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function unescapeToken(escaped: string): string {
  return escaped.replace(/%(.{4})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

function enclose(edit: Edit, plain: string, tolerance: Tolerance): string {
  const original = plain.slice(edit.at, edit.at + (edit.remove ?? 0));
  const tag = !edit.entry ? "o" : edit.entry.values ? "ouro" : "ouro-min";
  const kept = original ? `:${escapeToken(original)}` : "";
  // Straight after a slash the comment would read as `//`; `_` says that the space is ours.
  const opening = plain[edit.at - 1] === "/" ? ` /*<${tag}_${kept}*/` : `/*<${tag}${kept}*/`;
  return `${opening}${edit.text}/*${checksum(original, edit.text, tolerance)}>*/`;
}

function find(
  text: string,
  quoted: (offset: number) => boolean,
  tolerance: Tolerance,
): CommentMark[] {
  if (tolerance.padsComments) text = unpadded(text);
  if (!text.includes("/*<o")) return [];
  quoted = tolerance.quotedIn?.(text) ?? quoted;
  const marks: CommentMark[] = [];
  let opening: RegExpExecArray | undefined;
  for (const comment of text.matchAll(COMMENT)) {
    if (quoted(comment.index)) continue;
    const closes = comment[4] !== undefined;
    if (closes !== (opening !== undefined)) {
      throw refusals.markUnpaired(lineAt(text, (opening ?? comment).index));
    }
    if (!opening) {
      opening = comment;
      continue;
    }
    const [whole, tag, spaced, kept] = opening;
    const original = unescapeToken(kept ?? "");
    const inserted = text.slice(opening.index + whole.length, comment.index);
    marks.push({
      start: opening.index - (spaced && text[opening.index - 1] === " " ? 1 : 0),
      end: comment.index + comment[0].length,
      original,
      inserted,
      entry: CAPTURES[tag],
      intact: checksum(original, inserted, tolerance) === comment[4],
    });
    opening = undefined;
  }
  if (opening) throw refusals.markUnpaired(lineAt(text, opening.index));
  tolerance.mend?.(marks, text);
  return marks;
}

/** The marks of a language that has block comments, and formatters that disturb them. */
export function tolerantMarks(tolerance: Tolerance): Marks<CommentMark> {
  return {
    enclose: (edit, plain) => enclose(edit, plain, tolerance),
    find: (text, quoted) => find(text, quoted, tolerance),
  };
}

/** The marks of a language whose formatters need no allowance. */
export const commentMarks: Marks = tolerantMarks({});
