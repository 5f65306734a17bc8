import type { Site } from "./language.ts";

/** What is recorded of each call of one function. Its name, caller and duration always are. */
export interface Capture {
  /** Arguments and the outcome. */
  values: boolean;
  /** The receiver, identities, what changed and what was yielded. */
  state: boolean;
  /** `blocks` flags the statements that ran and keeps the current line; `lines` adds each step. */
  flow: "none" | "blocks" | "lines";
  /** Expressions to record at entry and exit. */
  watch: string[];
}

/** What to record in a project's sources. */
export interface CapturePlan {
  /**
   * The sources are a scratch copy, which is never unwrapped. Only there may a capture go beyond
   * `values`, or be of an anonymous function.
   */
  disposable: boolean;
  /** Nothing leaves the function as it is. `file` is the source's label. */
  captureOf(site: Pick<Site, "name" | "line" | "isAnonymous">, file: string): Capture | undefined;
}

/** Arguments and outcomes: all that code wrapped in place can record. */
export const CALLS: Capture = { values: true, state: false, flow: "none", watch: [] };

/** Names, nesting and durations. */
export const MINIMAL: Capture = { ...CALLS, values: false };

/** A plan for sources that the user keeps. */
export function lastingPlan(
  capture: Capture | undefined,
  isChosen: (site: Pick<Site, "name">) => boolean = () => true,
): CapturePlan {
  return { disposable: false, captureOf: (site) => isChosen(site) ? capture : undefined };
}

/** The plan that changes nothing, with which a source is surveyed or unwrapped. */
export const AS_IT_IS: CapturePlan = lastingPlan(undefined);

/** Whether a capture needs more than the edits that wrapping in place makes. */
export function hasProbes({ state, flow, watch }: Capture): boolean {
  return state || flow !== "none" || watch.length > 0;
}
