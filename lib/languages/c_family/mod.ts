import { dirname, join } from "node:path";

import type { Language } from "../../instrument/language.ts";
import { finishRun, prepareRun } from "./toolchain/run.ts";
import { edits } from "./emit/edits.ts";
import { type HelperName, helperTexts, runHelpers } from "./emit/runtime.ts";
import { judge } from "./toolchain/judge.ts";
import { type FunctionSite, locate } from "./syntax/locate.ts";
import { quotedIn } from "./syntax/tokens.ts";
import { tolerantMarks } from "../../instrument/comment_marks.ts";
import { verify } from "./toolchain/verify.ts";

/** A formatter may split a string, and comparing trees says little about unpreprocessed C. */
const marks = tolerantMarks({ layout: /[\s"]/g, quotedIn });

/** C or C++. They differ only in the helper that a wrapped file includes. */
export function cFamily(helper: HelperName): Language<FunctionSite> {
  return {
    grammar: ({ extension }) => extension === ".c" ? "c" : "cpp",
    // Functions are found among tokens, so no tree is needed until a formatter has been at a file.
    textToParse: () => "",
    grammarIsReliable: false,
    locate,
    edits: (source, chosen) =>
      edits(source, chosen, helper).map((edit) =>
        source.plan.disposable ? { ...edit, isUnmarked: true } : edit
      ),
    editsEverySource: true,
    // A copy is never unwrapped, and clang's -Wdocumentation takes a mark for a misspelled comment.
    marks: {
      ...marks,
      enclose: (edit, plain) =>
        "isUnmarked" in edit
          ? ` ${edit.text}`.replace(/[^\n]$/, "$& ")
          : marks.enclose(edit, plain),
    },
    judge,
    verify,
    prepareRun,
    finishRun,
    helpers: ({ path, plan, root }) =>
      Object.entries(plan.disposable ? runHelpers(root ?? dirname(path!)) : helperTexts(false))
        .toSorted(([name]) => name === helper ? -1 : 1)
        .map(([name, text]) => ({
          path: join(dirname(path!), name),
          text,
          serves: dirname(path!),
        })),
  };
}
