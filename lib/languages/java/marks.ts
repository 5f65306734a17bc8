import { commentMarks } from "../../instrument/comment_marks.ts";
import type { Marks } from "../../instrument/language.ts";

// Eclipse's formatter, which some builds run, pads a comment and may spread it over three lines.
const PADDED = /\/\*\s[\s*]*(<(?:ouro-min|ouro|o)_?|[0-9a-z]{3}>)\s+\*\//g;

/** The text with each marker as it was written. The padding moves inside the mark. */
function unpadded(text: string): string {
  return text.replace(PADDED, (found, words: string) => {
    const marker = `/*${words}*/`;
    return words.startsWith("<") ? marker.padEnd(found.length) : marker.padStart(found.length);
  });
}

/** The usual marks, found even after a formatter has been at their comments. */
export const marks: Marks = {
  enclose: commentMarks.enclose,
  find: (text, quoted) => commentMarks.find(unpadded(text), quoted),
};
