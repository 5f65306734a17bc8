import type { Capture } from "../../../instrument/capture.ts";
import type { Edit } from "../../../instrument/language.ts";

/** Text for both sides of a range. */
export interface Bracket {
  start: number;
  end: number;
  open: string;
  close: string;
  entry?: Capture;
  /** `open` stands in for the range, which is one token. */
  replaces?: boolean;
}

/** The edits of brackets that nest. Of two with one range, the one given first is the outer. */
export function editsOf(brackets: Bracket[]): Edit[] {
  const edits: Edit[] = [];
  const open: Bracket[] = [];
  const closeUpTo = (offset: number): void => {
    while (open.length > 0 && open.at(-1)!.end <= offset) {
      const { end, close } = open.pop()!;
      if (close) edits.push({ at: end, text: close });
    }
  };
  for (const bracket of brackets.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    // An empty bracket at the very end of another lies inside it.
    closeUpTo(bracket.start === bracket.end ? bracket.start - 1 : bracket.start);
    const { start: at, end, open: text, entry, replaces } = bracket;
    if (text) edits.push({ at, text, entry, remove: replaces ? end - at : 0 });
    open.push(bracket);
  }
  closeUpTo(Infinity);
  return edits;
}
