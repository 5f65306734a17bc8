import { CALLS, MINIMAL } from "../../../instrument/capture.ts";
import { refusals } from "../../../refusal.ts";
import type { Chosen, Mark, Marks } from "../../../instrument/language.ts";
import { asciiLiteral, lineAt, matchAt } from "../../../instrument/text.ts";
import { hasFalseBackslashes, withLegacyTextMasked } from "../syntax/declared_encoding.ts";
import { stringTest } from "../syntax/strings.ts";

// Python has no block comments, so our edits are known by their own text: a header once a file,
//
//   global __ouro__  # ...
//   try: ...
//
// and a marker above each function. Both are matched token by token, in any layout and quoting, so
// a formatter does them no harm, and whatever matches holds nothing of the user's.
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
const MARKER = new RegExp(
  String.raw`@__ouro__\(\s*${STRING},\s*\d+,\s*${STRING}` +
    String.raw`(?:,\s*static=True)?(,\s*minimal=True)?,?\s*\)`,
  "y",
);
// After a header its line goes; after a marker, also the indent that it shares with the `def`.
const AFTER_HEADER = new RegExp(String.raw`[ \t]*(?:${NEWLINE}|$|(?=#))`, "y");
const AFTER_MARKER = new RegExp(String.raw`[ \t]*(?:${NEWLINE}+[ \t\f]*|(?=#))`, "y");
const OPENING = /^([ \t\f]*)(?:global __ouro__|@__ouro__)\b/gm;

function markAt(text: string, start: number): Mark {
  const isMarker = text[start] === "@";
  const found = matchAt(isMarker ? MARKER : HEADER, text, start);
  const end = start + (found?.[0].length ?? 0);
  const after = found && matchAt(isMarker ? AFTER_MARKER : AFTER_HEADER, text, end);
  if (!after) {
    throw refusals.markEdited(
      lineAt(text, start),
      `the Ouroboros ${isMarker ? "marker" : "header"} there`,
    );
  }
  const entry = isMarker ? (found[1] ? MINIMAL : CALLS) : undefined;
  return { start, end: end + after[0].length, original: "", entry, intact: true };
}

/** How many folders above a wrapped text its header looks for the helper. */
export function helperLevels(text: string): number | undefined {
  const at = text.search(/^global __ouro__/m);
  const found = at < 0 ? null : matchAt(HEADER, text, at);
  return found ? found[1].length / "/..".length - 1 : undefined;
}

/** Python's marks. */
export const marks: Marks = {
  enclose: (edit) => edit.text,
  find(text, quoted) {
    if (!text.includes("__ouro__")) return [];
    if (hasFalseBackslashes(text)) {
      quoted = stringTest(withLegacyTextMasked({ text, encoding: "latin1" }));
    }
    return [...text.matchAll(OPENING)]
      .map((opening) => opening.index + opening[1].length)
      .filter((start) => !quoted(start))
      .map((start) => markAt(text, start));
  },
};
