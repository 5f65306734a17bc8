import type { Chosen, Marks } from "../../../instrument/language.ts";
import { asciiLiteral, matchAt } from "../../../instrument/text.ts";
import { hasFalseBackslashes, withLegacyTextMasked } from "../syntax/declared_encoding.ts";
import { stringTest } from "../syntax/strings.ts";
import { statementMarks } from "../../../instrument/statement_marks.ts";

// Python has no block comments, so our edits are known by their own text: a header once a file,
//
//   global __ouro__  # ...
//   try: ...
//
// and a marker above each function. Both are matched token by token, in any layout and quoting.
//
//   def add(a, b):   becomes   @__ouro__("add", 1, "0b7hh2zc")
//                              def add(a, b):

const NOTE = "# Added by Ouroboros; `ouroboros unwrap` takes it out.";

function headerLines(helperFolder: string, label: string): string[] {
  return [
    `global __ouro__  ${NOTE}`,
    `__import__("sys").path.append(`,
    `    __import__("os").path.realpath(globals().get("__file__", "-") + ${helperFolder})`,
    `)`,
    `try:`,
    `    __ouro__ = __import__("ouroboros_runtime").marker(${label})`,
    `except ImportError:`,
    `    __ouro__ = lambda *_, **__: lambda function: function  # noqa: E731`,
    `__import__("sys").path.pop()`,
  ];
}

/** Python reads `\ud83d\udc0d` as two characters, where JSON reads one. */
function literal(text: string): string {
  const astral = (pair: string): string =>
    `\\U${pair.codePointAt(0)!.toString(16).padStart(8, "0")}`;
  const parts = [...text].map((one) =>
    one.length > 1 ? astral(one) : asciiLiteral(one).slice(1, -1)
  );
  return `"${parts.join("")}"`;
}

/** The statements that load the helper, which is `levels` folders above the file's own. */
export function header(label: string, levels: number, newline: string): string {
  const lines = headerLines(literal("/..".repeat(levels + 1)), literal(label));
  return lines.join(newline) + newline;
}

/** The decorator of one function. */
export function marker({ site, capture, ref }: Chosen, isStatic: boolean): string {
  const options = (isStatic ? ", static=True" : "") +
    (!capture.values ? ", minimal=True" : "");
  return `@__ouro__(${literal(site.name)}, ${site.line}, "${ref}"${options})`;
}

const STRING = String.raw`(?:"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\\\r\n]|\\.)*')`;
const NEWLINE = String.raw`(?:\r\n|\r|\n)`;

// Formatters add and drop these, and they hold nothing that could be lost.
const LAYOUT = String.raw`[\s(),]*`;

function tokenPattern(token: string): string {
  if (token === "LEVELS") return String.raw`${LAYOUT}["']((?:/\.\.)+)["']`;
  if (token === "LABEL") return LAYOUT + STRING;
  const escaped = LAYOUT + token.replace(/[^\w\s"]/g, "\\$&").replaceAll('"', `["']`);
  return token.startsWith("#") ? `(?:${escaped})?` : escaped;
}

const HEADER_TOKENS = headerLines("LEVELS", "LABEL").join("\n").match(/#.*|"[^"]*"|\w+|[^\s(),]/g)!;
const HEADER = new RegExp(HEADER_TOKENS.map(tokenPattern).join("") + String.raw`\(\)`, "y");
const MARKER = String.raw`(?<entry>@__ouro__)\(\s*${STRING},\s*\d+,\s*${STRING}` +
  String.raw`(?:,\s*static=True)?(?<minimal>,\s*minimal=True)?,?\s*\)`;
const OPENING = String.raw`(?:global __ouro__|@__ouro__)\b`;
// After a header its line goes; after a marker, also the indent that it shares with the `def`.
const WHOLE = String.raw`${HEADER.source}[ \t]*(?:${NEWLINE}|$|(?=#))|` +
  String.raw`${MARKER}[ \t]*(?:${NEWLINE}+[ \t\f]*|(?=#))`;

/** How many folders above a wrapped text its header looks for the helper. */
export function helperLevels(text: string): number | undefined {
  const at = text.search(/^global __ouro__/m);
  const found = at < 0 ? null : matchAt(HEADER, text, at);
  return found ? found[1].length / "/..".length - 1 : undefined;
}

/** Python's marks. */
export const marks: Marks = statementMarks({
  sign: /__ouro__/,
  pattern: new RegExp(
    String.raw`(?=${OPENING})(?<=^[ \t\f]*)(?:${WHOLE}|(?<damaged>${OPENING}))`,
    "gm",
  ),
  nameOf: (damaged) => `the Ouroboros ${damaged[0] === "@" ? "marker" : "header"} there`,
  quotedIn: (text) =>
    hasFalseBackslashes(text)
      ? stringTest(withLegacyTextMasked({ text, encoding: "latin1" }))
      : undefined,
});
