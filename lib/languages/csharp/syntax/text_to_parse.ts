import type { Source } from "../../../instrument/language.ts";
import { codeOf, withoutConditionals } from "./conditionals.ts";
import { blanked } from "../../../instrument/text.ts";

/** Valid C# that the grammar cannot parse, and what it sees at the start of each instead. */
const GAPS: [gap: RegExp, standIn: string][] = [
  [/\ballows\s+ref\s+struct\b/g, "notnull"],
  [/(?<=\b(?:from|join|let)\s+)_\b/g, "x"],
  // `ref *(T*)null`
  [/(?<=\bref\s*)\*(?=\s*\()/g, ""],
  // `*next++ = 1`
  [/(?<=\*\w+)(?:\+\+|--)(?=\s*=)|(?<=\*)(?:\+\+|--)(?=\w)/g, ""],
  // Keywords that serve as names
  [/\b(?=async\s*[),;?:&|]|(?:and|or)\s*=[^=>])\w/g, "x"],
];

const ASSIGNED = /\)(?=\s*(?:[-+*/%&|^]|<<|>>>?|\?\?)?=(?![=>]))/g;
const CALLEE = /(?<=(?:\w|[^=]>)\s*)(?<!\b(?:var|else|do|ref|in|return|await)\s*)\(/y;

function openerOf(code: string, close: number): number {
  let at = close;
  for (let depth = 1; depth > 0 && at > 0;) {
    at--;
    depth += code[at] === ")" ? 1 : code[at] === "(" ? -1 : 0;
  }
  return at;
}

/** The grammar cannot assign to a call, as in `Cell(at) = 1`, so it sees `Cell[at] = 1`. */
function* assignedCalls(code: string): Generator<[number, string]> {
  for (const { index: close } of code.matchAll(ASSIGNED)) {
    const open = CALLEE.lastIndex = openerOf(code, close);
    if (!CALLEE.test(code)) continue;
    const hasArguments = /\S/.test(code.slice(open + 1, close));
    yield [open, hasArguments ? "[" : " "];
    yield [close, hasArguments ? "]" : " "];
  }
}

/** The source with no `#if`, and the grammar's gaps papered over. Offsets stay the same. */
export function textToParse(source: Source): string {
  const text = withoutConditionals(source.text), code = codeOf(text);
  const mends = [...assignedCalls(code)];
  for (const [gap, standIn] of GAPS) {
    for (const { 0: found, index } of code.matchAll(gap)) {
      const rest = text.slice(index + standIn.length, index + found.length);
      mends.push([index, standIn + blanked(rest)]);
    }
  }
  let mended = "";
  for (const [at, standIn] of mends.sort((a, b) => a[0] - b[0])) {
    mended += text.slice(mended.length, at) + standIn;
  }
  return mended + text.slice(mended.length);
}
