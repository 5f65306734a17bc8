import type { Node, Parser, Tree } from "web-tree-sitter";
import { parserFor } from "../../grammars/load.ts";
import { Refusal, refusals } from "../refusal.ts";
import { AS_IT_IS } from "./capture.ts";
import type { Language, Mark, Source, SourceText } from "./language.ts";
import { applyEdits, type Entry, type PlainSource, planEdits } from "./plan.ts";
import { sameShape } from "./shape.ts";
import { lineAt } from "./text.ts";

const LITERAL_TEXT = /string|quoted_content|jsx_text|regex_pattern/;

/** The marks of a text. A string that quotes wrapped code is the user's own, and has none. */
function findMarks(language: Language, parser: Parser, source: SourceText): Mark[] {
  const { text } = source;
  let tree: Tree | undefined, mendedTree: Tree | undefined, mended: string | undefined;
  // After an error the grammar may take code for a string, so the mended text is asked if it can be.
  const treeFor = (offset: number): Tree => {
    tree ??= parser.parse(text)!;
    mended ??= tree.rootNode.hasError ? language.textToParse?.(source) ?? "" : "";
    return mended[offset] === text[offset] ? mendedTree ??= parser.parse(mended)! : tree;
  };
  const nodeAt = (offset: number): Node =>
    treeFor(offset).rootNode.descendantForIndex(offset, offset + 1)!;
  const inString = (offset: number): boolean => LITERAL_TEXT.test(nodeAt(offset).type);
  const inComment = (offset: number): boolean =>
    nodeAt(offset).type.includes("comment") && nodeAt(offset).startIndex < offset;
  try {
    return language.marks.find(text, inString);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // Wrapped code that was commented out has whole marks; a comment that mentions one does not.
    return language.marks.find(text, (offset) => inString(offset) || inComment(offset));
  } finally {
    tree?.delete();
    mendedTree?.delete();
  }
}

function strip(text: string, marks: Mark[]): { text: string; entries: Entry[]; offsets: number[] } {
  const entries: Entry[] = [], offsets: number[] = [];
  let plain = "", copied = 0;
  for (const mark of marks) {
    plain += text.slice(copied, mark.start);
    offsets.push(plain.length);
    if (mark.entry) entries.push({ at: plain.length, capture: mark.entry });
    plain += mark.original;
    copied = mark.end;
  }
  return { text: plain + text.slice(copied), entries, offsets };
}

/** For each offset, how many letters and digits precede it: a place that formatting cannot move. */
function lettersBefore(text: string): Uint32Array {
  const counts = new Uint32Array(text.length + 1);
  for (let at = 0; at < text.length; at++) {
    counts[at + 1] = counts[at] + Number(/\w/.test(text[at]));
  }
  return counts;
}

/**
 * Whether wrapping `plain` again, at the same places, gives the program that we were handed. If so,
 * stripping took out our edits and nothing else.
 */
async function rewrapsAlike(
  language: Language,
  wrapped: Source,
  plain: PlainSource,
  offsets: number[],
): Promise<boolean> {
  const place = lettersBefore(plain.text);
  const marked = new Set(offsets.map((offset) => place[offset]));
  const { edits } = await planEdits(language, { ...plain, plan: AS_IT_IS });
  const kept = edits.filter((edit) => marked.has(place[edit.at]));
  const parser = await parserFor(language.grammar(plain));
  return sameShape(parser, wrapped.text, applyEdits(plain.text, kept, language.marks));
}

/** Whether a source holds any of our edits. Marks that cannot be paired count. */
export async function isWrapped(language: Language, source: SourceText): Promise<boolean> {
  try {
    return findMarks(language, await parserFor(language.grammar(source)), source).length > 0;
  } catch (error) {
    if (error instanceof Refusal) return true;
    throw error;
  }
}

/** Takes our edits out of a source, keeping the user's. Refuses if the two cannot be told apart. */
export async function reverse(language: Language, source: Source): Promise<PlainSource> {
  const marks = findMarks(language, await parserFor(language.grammar(source)), source);
  const { text, entries, offsets } = strip(source.text, marks);
  const plain = { ...source, text, entries };
  const touched = marks.find((mark) => !mark.intact);
  if (touched && !(await rewrapsAlike(language, source, plain, offsets))) {
    throw refusals.markNotProved(lineAt(source.text, touched.start));
  }
  return plain;
}
