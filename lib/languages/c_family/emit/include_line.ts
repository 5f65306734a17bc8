import type { Edit } from "../../../instrument/language.ts";
import { lineEnding } from "../../../instrument/text.ts";
import type { Dialect } from "../syntax/locate.ts";
import { type Lexed, type Line, skipGroup } from "../syntax/tokens.ts";

/** The lines before `first` that stand outside every declaration and that all up to `last` see. */
function linesInReach({ tokens, lines }: Lexed, [first, last]: number[]): Line[] {
  let next = 0, enclosedTo = -1;
  return lines.filter(({ at, branch }) => {
    if (at > first || branch.end < last) return false;
    for (; tokens[next].at < at; next++) enclosedTo = Math.max(enclosedTo, skipGroup(tokens, next));
    return next > enclosedTo && (next === 0 || tokens[next - 1].text === ";");
  });
}

/**
 * Includes the helper on a line that has no code, so that no line moves; failing that, a `#line`
 * puts the numbers right. In C++ it brings in
 * standard headers, so it follows the file's first include and its feature macros.
 */
export function includeEdit(
  text: string,
  file: Lexed,
  dialect: Dialect,
  users: [first: number, last: number],
  helper: string,
): Edit {
  const { tokens, lines } = file;
  const opening = lines.filter((line) => line.at < tokens[0].at);
  const settings = dialect === "c" ? [] : [
    opening.find((line) => /^\s*include/.test(line.directive ?? "")),
    opening.findLast((line) =>
      /^\s*(define\s+_\w+\s|define\s+_\w+$|include.*config)/.test(line.directive ?? "")
    ),
  ];
  const earliest = Math.max(-1, ...settings.map((line) => line?.at ?? -1));
  const reach = linesInReach(file, users).filter((line) => line.at > earliest);
  const free = reach.filter((line) => line.directive === undefined);
  const include = `#include "${helper}"`;
  const chosen = free.find((line) => line.blank) ?? free[0];
  if (chosen) return { at: chosen.at, text: include };

  // The added lines would go uncorrected in an arm that is skipped, or after the file's own #line.
  const renumbered = opening.some((line) => /^\s*(line\b|\d)/.test(line.directive ?? ""));
  const { at, line } = renumbered || tokens[0].branch.start > 0 ? { at: 0, line: 1 } : tokens[0];
  const newline = lineEnding(text);
  return { at, text: `${include}${newline}#line ${line}${newline}` };
}
