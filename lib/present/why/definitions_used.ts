// The short constants, types and helpers that some lines refer to, found in the text of their file.
import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";

const MOST_LINES = 7, LONGEST_LINE = 200;
const MODIFIERS = String.raw`(?:(?:export|static|private|public|final|async|typedef|readonly) )*`;
const KEYWORD = String.raw`(?:defp?|func(?: \(.*?\))?|function|class|type|struct|enum|#define)`;
/** Each has the defined name as its group. */
const OPENINGS = [
  String.raw`^\s*${MODIFIERS}${KEYWORD} +(\w+)`,
  String.raw`^(?:export )?(?:const |let |var )?([A-Za-z_$][\w$]*)(?::[^=]+| [\w.*[\]]+)? *= `,
  String
    .raw`^\s*${MODIFIERS}(?:static|const) [\w<>[\]*]+ (?:[\w<>[\]*]+ )*\**(\w+)(?:\[\w*\])? *[=(]`,
].map((pattern) => new RegExp(pattern));
const GROUP = /^(const|var) \($/, IN_GROUP = /^\t(\w+)\b.*= /;
const PROSE = /^\s*(\/\/|\/\*|\*( |\/|$)|#( |$)|$)/;
const IMPORT = /\b(require|import)\(/;

/** A definition, ready to print. */
export interface DefinitionText {
  name: string;
  /** From 1. */
  line: number;
  text: string;
}

function indentOf(text: string): number {
  return text.search(/\S/);
}

/** The lines of code of the definition that opens at an index. */
function extentOf(lines: string[], start: number): number[] {
  const margin = indentOf(lines[start]), own = [start];
  let isInDocstring = false;
  for (let at = start + 1; at < lines.length && own.length <= MOST_LINES; at++) {
    const text = lines[at], quotes = /^\s*r?"""/.test(text) || isInDocstring;
    if (quotes) isInDocstring = isInDocstring !== (text.split('"""').length === 2);
    if (quotes || PROSE.test(text)) continue;
    const isBracket = indentOf(text) === margin && /^\s*([)\]}{]|end$)/.test(text);
    if (indentOf(text) <= margin && !isBracket) break;
    own.push(at);
  }
  return own;
}

/** Where each name is defined, by index. */
function openingsIn(lines: string[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  let isInGroup = false;
  lines.forEach((text, at) => {
    if (indentOf(text) === 0) isInGroup = GROUP.test(text);
    const name = (isInGroup ? [IN_GROUP] : OPENINGS)
      .map((opening) => opening.exec(text.slice(0, LONGEST_LINE))?.[1]).find(Boolean);
    if (name && !IMPORT.test(text)) places.set(name, [...places.get(name) ?? [], at]);
  });
  return places;
}

/** Of `names`, in their order, those that a file defines once and in a few lines. */
export function definitionsUsed(file: string, names: Iterable<string>): DefinitionText[] {
  const lines = file.split(/\r?\n/), places = openingsIn(lines);
  return [...names].flatMap((name) => {
    const [start, other] = places.get(name) ?? [];
    const own = start === undefined || other !== undefined ? [] : extentOf(lines, start);
    if (!own.length || own.length > MOST_LINES) return [];
    const shown = own.map((at) => {
      const code = lines[at].slice(indentOf(lines[start])).replaceAll("\t", "  ").trimEnd();
      return `${at + 1}  ${clip(printable(code), LONGEST_LINE)}`;
    });
    return [{ name, line: start + 1, text: shown.join("\n") }];
  });
}
