import type { Language } from "../../instrument/language.ts";
import { edits } from "./edits.ts";
import { helpers, verify } from "./helper.ts";
import { type GoSite, locate } from "./locate.ts";
import { marks } from "./marks.ts";
import { textToParse } from "./text_to_parse.ts";
import { judge, prepareRun } from "./toolchain.ts";

/** Go, 1.21 onward. */
export const language: Language<GoSite> = {
  grammar: () => "go",
  textToParse,
  grammarIsReliable: true,
  locate,
  edits,
  marks,
  judge,
  verify,
  helpers,
  prepareRun,
};
