import { splitValues } from "../../lib/trace/index/arguments.ts";
import type { Item } from "./questions.ts";

/** `wrong` is an answer given as if known; `unknown` is "I don't know", or no answer. */
export type Verdict = "right" | "wrong" | "unknown";

const DONT_KNOW =
  /^[?\s]*$|^unknown\W*$|\b(don'?t|do not) know|\bnot sure|\b(can'?t|cannot) (tell|say|(be )?determine)/i;
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split(" ");
const TIMES_WORDS = ["never", "once", "twice"];
const SPELLINGS = new Map([["True", "true"], ["False", "false"], ["None", "null"], [
  "nil",
  "null",
]]);
/** A quoted string; a field's or type's name, which says nothing more; a bracket; a bare word. */
const TOKEN =
  /"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([A-Za-z_][\w.]*(?:\s*=|:\s|(?=[({])))|[()[\]{}]|[^\s,()[\]{}]+/g;

/** Makes a grader that is told a question's number and an answer, and nothing of arm or model. */
export function graderFor(key: Item[]): (number: number, answer: string) => Verdict {
  return (number, answer) => {
    const said = answer.replace(/`|\*\*/g, "").replaceAll("’", "'").trim().replace(/\.$/, "");
    const item = key[number];
    if (DONT_KNOW.test(said) && !isSameValue(item.answer, said)) return "unknown";
    return isRight(item, said) ? "right" : "wrong";
  };
}

function isRight({ question, answer, params = [] }: Item, said: string): boolean {
  switch (question.kind) {
    case "count": {
      const words = said.toLowerCase().replace(/(?<=\d),(?=\d{3}\b)/g, "").match(/-?[\w.]+/g) ?? [];
      const numbers = words.flatMap((word) => {
        const spelled = Math.max(NUMBER_WORDS.indexOf(word), TIMES_WORDS.indexOf(word));
        return spelled >= 0 ? [spelled] : /^-?[\d.]+$/.test(word) ? [Number(word)] : [];
      });
      const isHedged = /\b(at (least|most)|(more|less|fewer) than|about|not)\b/i.test(said);
      return !isHedged && numbers.length > 0 && numbers.every((one) => one === Number(answer));
    }
    case "called":
      return (answer === "yes" ? /^(yes|true)\b/i : /^(no|false|never)([,.;:!]|$)/i).test(said);
    case "raised": {
      const name = said.replace(
        /^(.*\bin )?(the )?(function |method )?|(\(.*\)|\/\d+)?( function)?$/gi,
        "",
      );
      const dotted = (text: string): string =>
        `.${text.replaceAll("::", ".").replace(/\/\d+$/, "")}`;
      return dotted(answer).endsWith(dotted(name));
    }
    case "returned":
      return [said, said.replace(/^.*?\breturn(ed|s) /i, "")]
        .some((form) => isSameValue(answer, inOrder(form, answer)));
    case "arguments": {
      const bare = said.replace(/^the arguments .*?\b(are|were):? /i, "")
        .replace(/^[\w.:]*\((.*)\)$|^\[(.*)\]$/s, "$1$2");
      return [said, bare].some((form) => isSameValue(answer, inOrder(form, answer, params)));
    }
  }
}

/** Puts values that are all given by name in the order of the parameters, or of the truth's fields. */
function inOrder(said: string, truth: string, params: string[] = []): string {
  const names = [...params, ...truth.match(/\w+(?==)/g) ?? []];
  const [, open = "", inside = said, close = ""] = /^([\w.]*[({])(.*)([)}])$/s.exec(said) ?? [];
  const values = splitValues(inside);
  const place = (value: string): number => names.indexOf(/^(\w+)\s*[=:]/.exec(value)?.[1] ?? "");
  if (values.some((value) => place(value) < 0)) return said;
  return open + values.sort((one, other) => place(one) - place(other)).join(", ") + close;
}

function isSameValue(truth: string, said: string): boolean {
  const expected = tokens(truth);
  const isUnquoted = expected.length === 1 && expected[0] === said;
  return isUnquoted || JSON.stringify(expected) === JSON.stringify(tokens(said));
}

function tokens(text: string): string[] {
  return [...text.matchAll(TOKEN)].flatMap(([token, double, single, label]) => {
    if (label) return [];
    if (/^-?\d+\.\d+$/.test(token)) return [String(Number(token))];
    if (/^[()[\]{}]$/.test(token)) return ["([{".includes(token) ? "(" : ")"];
    return [double ?? single ?? SPELLINGS.get(token) ?? token.replace(/^:(?=\w)/, "")];
  });
}
