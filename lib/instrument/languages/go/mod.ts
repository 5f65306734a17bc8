import type { Language } from "../../language.ts";
import { edits } from "./edits.ts";
import { helpers, verify } from "./helper.ts";
import { type GoSite, locate } from "./locate.ts";
import { marks } from "./marks.ts";
import { judge, prepareRun } from "./toolchain.ts";

/** The grammar takes only a type after `new(`; since Go 1.26 it may be a value. */
const NEW_OF_VALUE =
  /\bnew(?=\((?:[-+!&"'`\d]|(?!(?:func|struct|interface|chan)\b)[\w.]+(?:[({]| [-+*/])))/g;

/** Go, 1.21 onward. */
export const language: Language<GoSite> = {
  grammar: () => "go",
  textToParse: ({ text }) => text.replace(NEW_OF_VALUE, "neW"),
  grammarIsReliable: true,
  locate,
  edits,
  marks,
  judge,
  verify,
  helpers,
  prepareRun,
};
