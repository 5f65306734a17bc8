import type { Chosen, Edit, Language, ParsedSource } from "../../instrument/language.ts";
import { textToParse } from "./grammar_text.ts";
import { helpers, levelsToHelper } from "./helper.ts";
import { judge } from "./judge.ts";
import { headerOffset, locate, type PythonSite } from "./locate.ts";
import { header, marker, marks } from "./marks.ts";
import { prepareRun } from "./run.ts";

function edits(source: ParsedSource, chosen: Chosen<PythonSite>[]): Edit[] {
  // Under `run` the text stays as it is, and functions are changed as their code loads.
  if (source.plan.disposable) return [];
  const newline = /\r\n|\r|\n/.exec(source.text)?.[0] ?? "\n";
  return [
    { at: headerOffset(source), text: header(source.label, levelsToHelper(source), newline) },
    ...chosen.map((one) => ({
      at: one.site.at,
      text: marker(one, one.site.isStatic) + newline + one.site.indent,
      entry: one.capture,
    })),
  ];
}

/** Python: a marker decorator above each function, which the helper turns into recording code. */
export const language: Language<PythonSite> = {
  grammar: () => "python",
  textToParse,
  locate,
  edits,
  marks,
  judge,
  grammarIsReliable: true,
  helpers,
  prepareRun,
};
