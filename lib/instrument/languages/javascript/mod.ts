import type { Chosen, Edit, Language, ParsedSource } from "../../language.ts";
import { shortHash } from "../../text.ts";
import { wrapBody } from "./body.ts";
import { grammar, isTypeScript } from "./dialect.ts";
import { helpers } from "./helpers.ts";
import { editsOf } from "./insertions.ts";
import { judge, verify } from "./judge.ts";
import { isModule, loadingEdits } from "./loading.ts";
import { type FunctionSite, locate } from "./locate.ts";
import { marks } from "./marks.ts";
import { textToParse } from "./text_to_parse.ts";

function unusedName(wanted: string, text: string): string {
  return text.includes(wanted) ? unusedName(`${wanted}_`, text) : wanted;
}

function edits(source: ParsedSource, chosen: Chosen<FunctionSite>[]): Edit[] {
  const { text, label } = source, module = isModule(source);
  // Scripts share one scope, so each needs a name of its own.
  const enter = unusedName(module ? "__ouro" : `__ouro_${shortHash(label, 4)}`, text);
  const file = { text, typed: isTypeScript(source), enter, record: unusedName("__call", text) };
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
