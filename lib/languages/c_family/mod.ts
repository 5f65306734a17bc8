import { dirname, join } from "node:path";

import type { Language } from "../../instrument/language.ts";
import { prepareRun } from "./project/copied_headers.ts";
import { edits } from "./emit/edits.ts";
import { type HelperName, helperTexts } from "./emit/runtime.ts";
import { judge } from "./toolchain/judge.ts";
import { type FunctionSite, locate } from "./syntax/locate.ts";
import { quotedIn } from "./syntax/tokens.ts";
import { tolerantMarks } from "../../instrument/comment_marks.ts";
import { verify } from "./toolchain/verify.ts";

/** C or C++. They differ only in the helper that a wrapped file includes. */
export function cFamily(helper: HelperName): Language<FunctionSite> {
  return {
    grammar: ({ extension }) => extension === ".c" ? "c" : "cpp",
    // Functions are found among tokens, so no tree is needed until a formatter has been at a file.
    textToParse: () => "",
    grammarIsReliable: false,
    locate,
    edits: (source, chosen) => edits(source, chosen, helper),
    // A formatter may split a string, and comparing trees says little about unpreprocessed C.
    marks: tolerantMarks({ layout: /[\s"]/g, quotedIn }),
    judge,
    verify,
    prepareRun,
    helpers: ({ path }) =>
      helperTexts().toSorted(([name]) => name === helper ? -1 : 1)
        .map(([name, text]) => ({
          path: join(dirname(path!), name),
          text,
          serves: dirname(path!),
        })),
  };
}
