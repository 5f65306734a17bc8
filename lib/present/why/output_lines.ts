// The few lines of a command's output, or of a runner's message, that tell what went wrong.
import { stripVTControlCharacters } from "node:util";
import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";

const ERROR =
  /\b(error|fatal|failed|failure|panic|exception|undefined reference)\b|Error\b|^\S+\.\w+:\d+:\d+: (?!warning|note)/i;
const CRASH =
  /\bSIG(SEGV|ABRT|BUS|FPE|ILL|KILL|TRAP)\b|seg(mentation )?fault|\baborted\b|core dumped|Sanitizer/i;
const COUNTS_NONE = /\b0 (errors?|fail\w*)\b|\b(errors?|fail\w*):? 0\b|-W(no-)?error/i;
const LONGEST_LINE = 300;

/** The lines of a text that hold anything, safe to print. */
export function linesOf(text: string, longest: number = LONGEST_LINE): string[] {
  return stripVTControlCharacters(text).split(/\r?\n|\r/).filter((line) => line.trim())
    .map((line) => clip(printable(line.replaceAll("\t", "  ").trimEnd()), longest));
}

/** The first errors of an output, each with the two lines below it; without any, its last lines. */
export function firstErrors(output: string, most: number): string[] {
  const lines = [...new Set(linesOf(output))];
  const isError = lines.map((line) =>
    (ERROR.test(line) || CRASH.test(line)) && !COUNTS_NONE.test(line)
  );
  if (lines.length <= most || !isError.includes(true)) return lines.slice(-most);
  const isNear = (at: number): boolean => isError.slice(Math.max(0, at - 2), at + 1).includes(true);
  return lines.filter((_, at) => isNear(at)).slice(0, most);
}
