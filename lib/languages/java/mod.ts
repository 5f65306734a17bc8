import type { Language } from "../../instrument/language.ts";
import { edits } from "./edits.ts";
import { helpers } from "./helper.ts";
import { judge } from "./judge.ts";
import { type JavaSite, locate } from "./locate.ts";
import { marks } from "./marks.ts";
import { prepareRun } from "./run.ts";
import { textToParse } from "./text_to_parse.ts";

/** Java: methods and constructors, in any kind of class. */
export const language: Language<JavaSite> = {
  grammar: () => "java",
  textToParse,
  locate,
  edits,
  marks,
  judge,
  grammarIsReliable: true,
  helpers,
  prepareRun,
};
