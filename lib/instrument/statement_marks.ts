// A language without block comments knows our edits by their own text. Its pattern matches them in
// any layout and leaves no room for text of the user's, so whatever matches is intact.
import { refusals } from "../refusal.ts";
import { CALLS, MINIMAL } from "./capture.ts";
import type { Marks } from "./language.ts";
import { lineAt } from "./text.ts";

/** How a language's edits read. This is a stored format. */
export interface Statements {
  /** Every text with a mark has this, which is quick to look for. */
  sign: RegExp;
  /**
   * One edit, with the flag `g`. Its group `entry` takes part in a function's entry, `minimal` too
   * if that records no values, and `damaged` in what only begins as an edit does.
   */
  pattern: RegExp;
  /** What a refusal calls the edit that begins with these words. */
  nameOf(damaged: string): string;
  /** Whether a match is the user's own text, though it stands in no string. */
  isProse?(text: string, found: RegExpExecArray): boolean;
  /** Tells strings from code, in a text whose syntax tree cannot. */
  quotedIn?(text: string): ((offset: number) => boolean) | undefined;
}

/** The marks of a language whose edits are whole statements. */
export function statementMarks({ sign, pattern, nameOf, isProse, quotedIn }: Statements): Marks {
  return {
    enclose: (edit) => edit.text,
    find(text, quoted) {
      if (!sign.test(text)) return [];
      quoted = quotedIn?.(text) ?? quoted;
      return [...text.matchAll(pattern)]
        .filter((found) => !quoted(found.index) && !isProse?.(text, found))
        .map(({ 0: whole, index: start, groups: { entry, minimal, damaged } = {} }) => {
          if (damaged) throw refusals.markEdited(lineAt(text, start), nameOf(damaged));
          const capture = entry ? minimal ? MINIMAL : CALLS : undefined;
          return { start, end: start + whole.length, original: "", entry: capture, intact: true };
        });
    },
  };
}
