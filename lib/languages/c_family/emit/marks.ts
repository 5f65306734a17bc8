// The usual comment marks, with a checksum that ignores layout. The engine's other proof that only a
// formatter touched an edit compares syntax trees, which say little about unpreprocessed C.
import { commentMarks } from "../../../instrument/comment_marks.ts";
import type { Marks } from "../../../instrument/language.ts";
import { quotedIn } from "../syntax/tokens.ts";

/** The comment that closes an edit. A formatter may split a string, so quotes do not count. */
function closing(inserted: string): string {
  const enclosed = commentMarks.enclose({ at: 0, text: inserted.replace(/[\s"]/g, "") }, "");
  return enclosed.slice(enclosed.lastIndexOf("/*"));
}

/** The marks of C and C++, whose edits only ever insert. */
export const marks: Marks = {
  enclose(edit, plain) {
    const enclosed = commentMarks.enclose(edit, plain);
    return enclosed.slice(0, enclosed.lastIndexOf("/*")) + closing(edit.text);
  },
  find: (text) =>
    commentMarks.find(text, quotedIn(text)).map((mark) => {
      const from = text.indexOf("*/", mark.start) + 2, to = text.lastIndexOf("/*", mark.end - 2);
      return { ...mark, intact: text.slice(to, mark.end) === closing(text.slice(from, to)) };
    }),
};
