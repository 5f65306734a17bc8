import { unrecordableFunctions } from "./gaps.ts";
import { withTrace } from "../index/open.ts";

/** Why the last run of a trace entered no wrapped function: a runtime's own word, or `guess`. */
export function whyNoCall(path: string, guess: string): Promise<string | undefined> {
  return withTrace(path, undefined, async (trace) => {
    const span = trace.span("last");
    let found = false;
    await trace.eachCall(span, () => found = true);
    if (found) return undefined;
    const [gap] = unrecordableFunctions(trace, span);
    return gap ? `${gap.reason}.` : guess;
  });
}
