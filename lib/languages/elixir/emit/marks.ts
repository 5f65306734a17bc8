import type { Capture } from "../../../instrument/capture.ts";
import type { Marks } from "../../../instrument/language.ts";
import { statementMarks } from "../../../instrument/statement_marks.ts";

// Elixir has no block comments, so a mark is a whole statement that names the helper, put before a
// statement of the user's on the same line:
//
//   use OuroborosRuntime, trace: {"cart.ex", 2, "a b"}; def add(a, b), do: a + b
//
// `mix format` gives it a line of its own and leaves the user's statement as it was.

/** The function that a mark announces. */
export interface About {
  file: string;
  line: number;
  params: string[];
  /** A keyword list; only in a scratch copy. */
  probes?: string;
}

/** An ASCII string literal in which nothing is interpolated. */
export function literal(text: string): string {
  const escaped = text.replace(/[^ -~]|["\\#]/gu, (character) => {
    return `\\u{${character.codePointAt(0)!.toString(16)}}`;
  });
  return `"${escaped}"`;
}

/** What the helper is told of a function: how much to record, and a tuple. */
export function described(capture: Capture, about: About): [word: string, facts: string] {
  const facts = [literal(about.file), about.line, literal(about.params.join(" "))];
  if (about.probes) facts.push(about.probes);
  return [capture.values ? "trace" : "minimal", `{${facts.join(", ")}}`];
}

/** What stands before a function's first clause. */
export function firstClauseMark(module: string, capture: Capture, about: About): string {
  return `use ${module}, ${described(capture, about).join(": ")}; `;
}

/** What stands before each other clause of the function at `line`. */
export function laterClauseMark(module: string, line: number): string {
  return `use ${module}, clause: ${line}; `;
}

/** What loads the helper at `path`, unless a build has compiled it as the module `built`. */
export function loaderMark(path: string, built?: string): string {
  const load = `Code.require_file(${literal(path)}, __DIR__); `;
  return built ? `with {:error, _} <- Code.ensure_compiled(${built}), do: ${load}` : load;
}

const MODULE = String.raw`OuroborosRuntime(?:\.\w+)*`;
const STRING = String.raw`"(?:[^"\\#\n]|\\u\{\w+\})*"`;
const ABOUT = String.raw`(?<entry>trace|(?<minimal>minimal)): \{ ${STRING} , [\d_]+ , ${STRING} \}`;
const USE = String.raw`use\s+${MODULE} , (?:${ABOUT}|clause: [\d_]+)`;
const UNLESS_BUILT = String.raw`with \{:error, _\} <- Code\.ensure_compiled\( ${MODULE} \) , do: `;
const LOAD = String.raw`Code\.require_file\( "(?:[\w.]+/)*ouroboros_runtime\.exs?" , __DIR__ \)`;
// A space in the patterns above stands for any white space that a formatter may put there.
const WHOLE = `(?:${USE}|(?:${UNLESS_BUILT})?${LOAD})`.replaceAll(" ", String.raw`\s*`);
const MARK = new RegExp(
  String.raw`\b(?:${WHOLE}(?:;[ \t]*(?:\r?\n\s*)?|[ \t]*\r?\n\s*)|(?<damaged>use\W+${MODULE}\b))`,
  "g",
);

/** A mark that was commented out with its line is still ours; prose that names the helper is not. */
function mayBeComment(text: string, offset: number): boolean {
  return text.slice(text.lastIndexOf("\n", offset) + 1, offset).includes("#");
}

/** Elixir's marks. */
export const marks: Marks = statementMarks({
  sign: /OuroborosRuntime|ouroboros_runtime/,
  pattern: MARK,
  nameOf: () => "a `use OuroborosRuntime` statement",
  isProse: (text, { 0: whole, index }) => !whole.includes(";") && mayBeComment(text, index),
});
