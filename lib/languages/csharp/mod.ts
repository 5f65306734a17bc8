import { commentMarks } from "../../instrument/comment_marks.ts";
import type { Language } from "../../instrument/language.ts";
import { edits } from "./edits.ts";
import { judge } from "./judge.ts";
import { type CSharpSite, locate } from "./locate.ts";
import { helpers, verify } from "./projects.ts";
import { prepareRun } from "./run.ts";
import { textToParse } from "./text_to_parse.ts";

/** C#, as .NET 8 compiles it. */
export const language: Language<CSharpSite> = {
  grammar: () => "csharp",
  textToParse,
  locate,
  edits,
  marks: commentMarks,
  judge,
  // Which branches of an `#if` fit together is a guess, so a valid file can fail to parse.
  grammarIsReliable: false,
  verify,
  helpers,
  prepareRun,
};
