import type { SourceText } from "../../../instrument/language.ts";
import { blanked } from "../../../instrument/text.ts";

const QUALIFIED_RECORD = /(?<![\w$.])[A-Za-z_$][\w$.]*(?=(?:<[^()]*>)?\()/g;
const EARLIER_UNNAMED = /(?<=^case\s+)(?:[\w$.]+(?:<[^()]*?>)?(?:\s+_|\([\s\w$,.]*\))\s*,\s*)+/;

/** For `Shape.Circle(var r)`, `final Circle c` and `case Circle _, Square _`. */
function plainPattern(pattern: string): string {
  return pattern
    .replace(QUALIFIED_RECORD, (name) => name.replaceAll(".", "_"))
    .replace(/\bfinal\b/g, blanked)
    .replace(EARLIER_UNNAMED, blanked);
}

/** Valid Java that the grammar cannot parse, each with a stand-in of the same length. */
const GAPS: [gap: RegExp, standIn: (found: string) => string][] = [
  // Comments and literals come first, so that nothing inside them is taken for code.
  [
    /\/\/.*|\/\*[^]*?\*\/|"""(?:\\[^]|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'\\?.[^'\n]{0,8}'/,
    (kept) => kept,
  ],
  [/\bimport\s+module(?=\s+[\w$])/, (words) => words.replace("module", blanked)],
  // Statements may come before `super(…)`, which then has to pass for a method.
  [/\b(?:this|super)(?=\s*\()(?<![$>]\s*\w+)/, (word) => `$${word.slice(1)}`],
  [
    /\b(?:case|instanceof)\s+(?=final\s|[\w$.]+(?:<[^();]*>)?(?:\(|\s+_))[\s\w$.,<>?()[\]]*/,
    plainPattern,
  ],
  // `String @Nullable ... names`
  [/(?:@[\w$.]+(?:\([^()]*\))?\s*){1,4}(?=\.\.\.)/, blanked],
  // A Unicode escape in a name
  [/\\(?=u+(?!00[0-3])[0-9a-fA-F]{4})/, () => "$"],
  // The Ctrl-Z that may end a file
  [/\cZ$/, blanked],
];

const ANY_GAP = new RegExp(GAPS.map(([gap]) => `(${gap.source})`).join("|"), "g");

/** The source with the grammar's gaps papered over. Names are always read from the real text. */
export function textToParse({ text }: SourceText): string {
  // A carriage return alone ends a line too.
  return text.replace(/\r(?!\n)/g, "\n").replace(
    ANY_GAP,
    (found, ...groups) => GAPS[groups.indexOf(found)][1](found),
  );
}
