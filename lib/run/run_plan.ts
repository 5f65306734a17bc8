// What `run` records of each function, from what was asked.
import { CALLS, type Capture, type CapturePlan, MINIMAL } from "../instrument/capture.ts";
import { namesFunction } from "../instrument/names.ts";
import { refusals } from "../refusal.ts";

/** Which functions to record, and how closely. */
export interface Recording {
  functions?: string[];
  minimal?: boolean;
  /** Arguments and outcomes alone, as wrapping in place records them. */
  callsOnly?: boolean;
  /** Names of functions whose every step is recorded; `*` is all of them. */
  lines?: string[];
  /** The same, by place. */
  linesAt?: { file: string; line: number }[];
  /** Each is `NAME:EXPRESSION`. */
  watch?: string[];
}

/** The two halves of a `--watch`. A name may hold `::`, so the colon that parts them stands alone. */
export function splitWatch(watch: string): { name: string; expression: string } {
  const [, name, expression] = /^((?:[^:]|::)+):(.*\S.*)$/.exec(watch) ?? [];
  if (!name) throw refusals.malformedWatch(watch);
  return { name: name.trim(), expression: expression.trim() };
}

/** The plan for a scratch copy. */
export function runPlan(recording: Recording): CapturePlan {
  const { functions = [], minimal, callsOnly, lines = [], linesAt = [] } = recording;
  const watches = (recording.watch ?? []).map(splitWatch);
  const usual: Capture = minimal
    ? MINIMAL
    : callsOnly
    ? CALLS
    : { ...CALLS, state: true, flow: "blocks" };
  return {
    disposable: true,
    captureOf({ name, line, isAnonymous }, file): Capture | undefined {
      const isNamed = (asked: string): boolean => asked === "*" || namesFunction(asked, name);
      const watch = watches.filter((each) => isNamed(each.name)).map((each) => each.expression);
      const hasLines = lines.some(isNamed) ||
        linesAt.some((place) => place.line === line && place.file === file);
      if (hasLines) return { values: true, state: true, flow: "lines", watch };
      if (watch.length) return { ...usual, values: true, watch };
      if (isAnonymous && callsOnly) return undefined;
      return !functions.length || functions.some(isNamed) ? usual : undefined;
    },
  };
}
