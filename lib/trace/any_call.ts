import { withTrace } from "./open.ts";

/** Whether the last run of a trace entered any wrapped function. */
export function recordedAnyCall(path: string): Promise<boolean> {
  return withTrace(path, undefined, async (trace) => {
    let found = false;
    await trace.eachCall(trace.span("last"), () => found = true);
    return found;
  });
}
