import type { Call } from "../index/call.ts";

/** Keeps copies of the few calls with the highest scores, out of any number. */
export class BestCalls {
  readonly #held: { score: number; call: Call }[] = [];
  #floor = -Infinity;
  #free = 0;

  constructor(readonly most: number) {}

  offer(call: Call, score: number): void {
    if (!(score > this.#floor)) return;
    if (this.#held.length < this.most * 2) {
      this.#held.push({ score, call: call.copy() });
      return;
    }
    // The lower half is free after a sort, and is written over rather than allocated again.
    if (this.#free === 0) {
      this.#held.sort((one, other) => other.score - one.score);
      this.#floor = this.#held[this.most - 1].score;
      this.#free = this.most;
    }
    const slot = this.#held[this.most * 2 - this.#free--];
    slot.score = score;
    slot.call.assign(call);
  }

  /** Highest score first. */
  calls(): Call[] {
    return [...this.#held].sort((one, other) => other.score - one.score)
      .slice(0, this.most).map(({ call }) => call);
  }
}
