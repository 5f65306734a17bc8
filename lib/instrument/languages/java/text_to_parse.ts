import type { Source } from "../../language.ts";

const NAME = String.raw`[\w$]+`;
const UNNAMED_PATTERN = String.raw`[\w$.]+(?:<[^<>;]*>)?(?:\s+_|\([\s\w$,.]*\))`;

function blank(text: string): string {
  return text.replace(/[^\r\n]/g, " ");
}

/** Valid Java that the grammar cannot parse, each with a stand-in of the same length. */
const GAPS: [RegExp, (found: string) => string][] = [
  // `import module java.base;`
  [/(?<=\bimport\s+)module(?=\s+[\w$])/g, blank],
  // Statements may come before `super(…)`, which then has to pass for a method.
  [/\b(?<![$>]\s*)(?:this|super)(?=\s*\()/g, (word) => `$${word.slice(1)}`],
  // `case Shape.Circle(var r)`, and such a pattern inside another
  [
    /(?<=\b(?:case|instanceof)\s+)[A-Za-z_$][\w$.]*(?:<[^();]*>)?\([\s\w$.,<>?()[\]]*/g,
    (pattern) =>
      pattern.replace(/[\w$.]+(?=(?:<[^();]*>)?\()/g, (name) => name.replaceAll(".", "_")),
  ],
  // `case final Circle c`, `Circle(final int r)`
  [new RegExp(String.raw`\bfinal(?<=(?:\bcase\s|[(,])\s*final)(?=\s+${NAME})`, "g"), blank],
  // `case Circle _, Square _ ->`
  [
    new RegExp(String.raw`(?<=\bcase\s+)(?:${UNNAMED_PATTERN}\s*,\s*)+(?=${UNNAMED_PATTERN})`, "g"),
    blank,
  ],
  // `String @Nullable ... names`
  [/(?:@[\w$.]+(?:\([^()"]*\))?\s*)+(?=\.\.\.)/g, blank],
  // A Unicode escape in a name
  [/\\u(?<=[\w$ ]\\u)(?=(?!00[0-9])[0-9a-fA-F]{4})/g, () => "$u"],
  // The Ctrl-Z that may end a file
  // deno-lint-ignore no-control-regex
  [/\x1a$/g, blank],
];

/** The source with the grammar's gaps papered over. Names are always read from the real text. */
export function textToParse({ text }: Source): string {
  return GAPS.reduce((patched, [gap, standIn]) => patched.replace(gap, standIn), text);
}
