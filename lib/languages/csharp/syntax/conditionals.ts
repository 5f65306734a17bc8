// `#if` may cut through any construct, and wrapped code must build whichever branch is taken. The
// grammar therefore sees no directive. It sees every branch where each holds whole statements or
// members, and otherwise only the first.

/** From `start` up to `end`. */
export type Range = [start: number, end: number];

/** A line that starts, divides or ends a conditional. */
interface Directive {
  word: string;
  start: number;
  end: number;
}

/** The conditionals of a source. */
export interface Conditionals {
  directives: Directive[];
  /** Branches that the grammar does not see. */
  hidden: Range[];
  /** Those of them that no build sees either. */
  dead: Range[];
  /** Some branch holds less than whole statements or members. */
  fragmentary: boolean;
}

const DIRECTIVE = /^[^\S\r\n]*#[ \t]*(if|elif|else|endif)\b/;
const NOT_CODE =
  /\/\/.*|\/\*[^]*?\*\/|("{3,})[^]*?\1|@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|^[^\S\r\n]*#.*/gm;

function spaces(text: string): string {
  return text.includes("\n") ? text.replace(/[^\n]/g, " ") : " ".repeat(text.length);
}

function blanked(text: string, ranges: Range[]): string {
  let result = "";
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (end <= result.length) continue;
    result += text.slice(result.length, start);
    result += spaces(text.slice(result.length, end));
  }
  return result + text.slice(result.length);
}

/** The text with spaces for comments and directives, and zeros for literals. */
export function codeOf(text: string): string {
  return text.replace(
    NOT_CODE,
    (found) => /^["'@]/.test(found) ? "0".repeat(found.length) : " ".repeat(found.length),
  );
}

/** One in a comment or a string of several lines is only text. */
function directivesOf(text: string): Directive[] {
  if (!/#[ \t]*if\b/.test(text)) return [];
  return [...text.matchAll(NOT_CODE)].flatMap(({ 0: found, index }) => {
    const word = DIRECTIVE.exec(found)?.[1];
    return word ? { word, start: index, end: index + found.length } : [];
  });
}

function isWhole(code: string): boolean {
  let depth = 0;
  for (const [bracket] of code.matchAll(/[{(})]/g)) {
    if ((depth += "{(".includes(bracket) ? 1 : -1) < 0) return false;
  }
  const bare = code.trim();
  return depth === 0 && /^$|[;}\]:]/.test(bare.slice(-1)) && !/^(else|finally)\b/.test(bare);
}

function followsWhole(code: string, offset: number): boolean {
  while (offset > 0 && code[offset - 1] <= " ") offset--;
  return offset === 0 || ";{}]:".includes(code[offset - 1]);
}

/** Finds the conditionals of a text, and chooses which branches to hide. */
export function conditionalsOf(text: string): Conditionals {
  const directives = directivesOf(text);
  const hidden: Range[] = [], dead: Range[] = [], open: Directive[][] = [];
  let code = directives.length ? codeOf(text) : "";
  let fragmentary = false;
  for (const directive of directives) {
    if (directive.word === "if") open.push([]);
    open.at(-1)?.push(directive);
    const group = directive.word === "endif" ? open.pop() : undefined;
    if (!group) continue;
    const branches = group.slice(1).map((next, at): Range => [group[at].end, next.start]);
    // What stands under `#if false` need not be C# at all.
    const isDead = /if\s+false\s*(\/\/.*)?$/.test(text.slice(group[0].start, group[0].end));
    const unseen = isDead ? branches.splice(0, 1) : [];
    dead.push(...unseen);
    const whole = followsWhole(code, group[0].start) &&
      branches.every((branch) => isWhole(code.slice(...branch)));
    if (!whole) unseen.push(...branches.slice(1));
    fragmentary ||= !whole;
    hidden.push(...unseen);
    code = blanked(code, unseen);
  }
  return { directives, hidden, dead, fragmentary };
}

/** What the grammar sees of a text. Offsets and lines stay the same. */
export function withoutConditionals(text: string): string {
  const { directives, hidden } = conditionalsOf(text);
  const lines = directives.map(({ start, end }): Range => [start, end]);
  // The grammar wants a line break after a last `#endregion`.
  return blanked(text, [...lines, ...hidden]) + "\n";
}

function directivesIn({ directives }: Conditionals, [start, end]: Range): Directive[] {
  return directives.filter((directive) => start <= directive.start && directive.start < end);
}

/** Whether a range reads the same in every build. */
export function isUnconditional(conditionals: Conditionals, range: Range): boolean {
  return directivesIn(conditionals, range).length === 0;
}

/** Whether both ends of a range are in the same branch, so that no build has one alone. */
export function endsAlike(conditionals: Conditionals, range: Range): boolean {
  let depth = 0;
  for (const { word } of directivesIn(conditionals, range)) {
    if (word !== "if" && depth === 0) return false;
    depth += word === "if" ? 1 : word === "endif" ? -1 : 0;
  }
  return depth === 0;
}

/** Whether a range reads the same in every build, but for attributes. */
export function variesInAttributes(
  conditionals: Conditionals,
  text: string,
  range: Range,
): boolean {
  const within = directivesIn(conditionals, range);
  let depth = 0;
  return endsAlike(conditionals, range) && within.every(({ word, end }, at) => {
    depth += word === "if" ? 1 : word === "endif" ? -1 : 0;
    return depth === 0 ||
      /^\s*(\[\s*\w[^[\]]*\]\s*)*$/.test(codeOf(text.slice(end, within[at + 1].start)));
  });
}

/** The code within a range that the grammar did not see. */
export function hiddenCode({ hidden }: Conditionals, text: string, [start, end]: Range): string {
  return hidden
    .filter((branch) => start <= branch[0] && branch[0] < end)
    .map((branch) => codeOf(text.slice(...branch)))
    .join("\n");
}
