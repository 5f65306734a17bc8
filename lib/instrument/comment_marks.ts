import { Refusal, refusals } from "../refusal.ts";
import { CALLS, type Capture, MINIMAL } from "./capture.ts";
import type { Edit, Mark, Marks } from "./language.ts";
import { lineAt, shortHash } from "./text.ts";

// An edit stands between two block comments. The first says what it is, and holds any token that it
// replaced; the second holds a checksum of both, which shows whether anyone has touched it.
//
//   return a + b;   becomes   return /*<o*/keep(/*7fq>*/a + b/*<o*/)/*0xk>*/;

const CAPTURES: Record<string, Capture> = { "ouro": CALLS, "ouro-min": MINIMAL };
const COMMENT = /\/\*<(ouro-min|ouro|o)(_?)(?::([\w%]+))?\*\/|\/\*([0-9a-z]{3})>\*\//g;

function checksum(original: string, inserted: string): string {
  // Git may convert line endings on checkout.
  return shortHash(original + inserted.replaceAll("\r", ""), 3);
}

function escapeToken(token: string): string {
  return token.replace(/\W/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function unescapeToken(escaped: string): string {
  return escaped.replace(/%(.{4})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

function unpaired(text: string, offset: number): Refusal {
  return refusals.markUnpaired(lineAt(text, offset));
}

function enclose(edit: Edit, plain: string): string {
  const original = plain.slice(edit.at, edit.at + (edit.remove ?? 0));
  const tag = !edit.entry ? "o" : edit.entry.values ? "ouro" : "ouro-min";
  const kept = original ? `:${escapeToken(original)}` : "";
  // Straight after a slash the comment would read as `//`; `_` says that the space is ours.
  const opening = plain[edit.at - 1] === "/" ? ` /*<${tag}_${kept}*/` : `/*<${tag}${kept}*/`;
  return `${opening}${edit.text}/*${checksum(original, edit.text)}>*/`;
}

function find(text: string, quoted: (offset: number) => boolean): Mark[] {
  if (!text.includes("/*<o")) return [];
  const marks: Mark[] = [];
  let opening: RegExpExecArray | undefined;
  for (const comment of text.matchAll(COMMENT)) {
    if (quoted(comment.index)) continue;
    const closes = comment[4] !== undefined;
    if (closes !== (opening !== undefined)) throw unpaired(text, (opening ?? comment).index);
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
      entry: CAPTURES[tag],
      intact: checksum(original, inserted) === comment[4],
    });
    opening = undefined;
  }
  if (opening) throw unpaired(text, opening.index);
  return marks;
}

/** The marks of every language that has block comments. */
export const commentMarks: Marks = { enclose, find };
