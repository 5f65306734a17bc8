import type { Chosen, Edit, Language, ParsedSource } from "../../instrument/language.ts";
import { shortHash } from "../../instrument/text.ts";
import { wrapBody } from "./body.ts";
import { grammar, isTypeScript } from "./dialect.ts";
import { helpers } from "./helpers.ts";
import { editsOf } from "./insertions.ts";
import { judge, verify } from "./judge.ts";
import { isModule, loadingEdits } from "./loading.ts";
import { type FunctionSite, locate } from "./locate.ts";
import { marks } from "./marks.ts";
import { mayTargetEs5 } from "./project.ts";
import { textToParse } from "./text_to_parse.ts";

function unusedName(wanted: string, text: string): string {
  return text.includes(wanted) ? unusedName(`${wanted}_`, text) : wanted;
}

/** The name of a file's function that begins a call. */
function enterName({ text, label }: ParsedSource, module: boolean): string {
  // A `jest.mock` factory may use no outside name but one that starts with `mock`.
  const prefix = /\.\s*mock\s*[(<]/.test(text) ? "mock" : "";
  // Scripts share one scope, so each needs a name of its own.
  return unusedName(`${prefix}__ouro${module ? "" : `_${shortHash(label, 4)}`}`, text);
}

function edits(source: ParsedSource, chosen: Chosen<FunctionSite>[]): Edit[] {
  const { text } = source, module = isModule(source), typed = isTypeScript(source);
  const enter = enterName(source, module), record = unusedName("__call", text);
  const file = { text, typed, enter, record, es5: typed && mayTargetEs5(source) };
  const { first, last } = loadingEdits(source, chosen, enter, module);
  return [first, ...editsOf(chosen.flatMap((one, index) => wrapBody(file, one, index))), ...last];
}

/** JavaScript and TypeScript, with JSX. */
export const language: Language<FunctionSite> = {
  grammar,
  textToParse,
  locate,
  edits,
  marks,
  judge,
  grammarIsReliable: false,
  verify,
  helpers,
};
