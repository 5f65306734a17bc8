import type { Call } from "./call.ts";
import { stateOf, valuesOf } from "./details.ts";
import type { Trace } from "./trace.ts";

/** Up to this many calls of one function by one caller are listed, if they differ. */
const MOST_UNFOLDED = 5;

/** A call of a tree, with the like calls that are folded after it. */
export interface Folded {
  call: Call;
  folded: number;
  foldedFailed: number;
}

interface Repeats {
  count: number;
  failed: number;
  earliest: Call[];
  last: Call;
  firstFailed?: Call;
  inFlight?: Call;
}

/** The calls that one call made, with the repeats of each function folded. */
export class Callees {
  count: number = 0;
  readonly #byFunction = new Map<number, Repeats>();

  /** Functions past `most` are only counted. */
  constructor(readonly trace: Trace, readonly most: number) {}

  add(call: Call): void {
    this.count++;
    const { number } = this.trace.functionOf(call);
    let repeats = this.#byFunction.get(number);
    if (repeats === undefined) {
      const isTroubled = call.outcome !== "result" || call.hasFailed;
      if (this.#byFunction.size >= this.most * (isTroubled ? 2 : 1)) return;
      repeats = { count: 0, failed: 0, earliest: [], last: call.copy() };
      this.#byFunction.set(number, repeats);
    }
    if (repeats.count++ < MOST_UNFOLDED) repeats.earliest.push(call.copy());
    if (call.entry > repeats.last.entry) repeats.last.assign(call);
    if (call.hasFailed && repeats.failed++ === 0) repeats.firstFailed = call.copy();
    if (call.outcome === "in_flight") repeats.inFlight ??= call.copy();
  }

  /** In order of start. Of many repeats: the first, the last, one that failed, one in flight. */
  fold(): Folded[] {
    const byStart = (one: Call, other: Call): number => one.entry - other.entry;
    return [...this.#byFunction.values()].flatMap((repeats) => {
      const { count, failed, earliest, last, firstFailed, inFlight } = repeats;
      const [first] = earliest.sort(byStart);
      const chosen = count <= MOST_UNFOLDED ? earliest : [first, last];
      const isSame = count > 2 &&
        chosen.every((call) => this.#textOf(call) === this.#textOf(first));
      const kept = [...(isSame ? [first] : chosen), firstFailed ?? first, inFlight ?? first];
      const calls = [...new Map(kept.map((call) => [call.entry, call])).values()];
      const shownFailed = calls.filter((call) => call.hasFailed).length;
      return calls.map((call, at) => ({
        call,
        folded: at === 0 ? count - calls.length : 0,
        foldedFailed: at === 0 ? failed - shownFailed : 0,
      }));
    }).sort((one, other) => byStart(one.call, other.call));
  }

  #textOf(call: Call): string {
    const { args, kwargs } = this.trace.entryOf(call);
    const state = call.hasState && valuesOf(stateOf(this.trace, call));
    return JSON.stringify([args, kwargs, call.outcome, this.trace.outcomeOf(call), state]);
  }
}
