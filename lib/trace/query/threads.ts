import type { Call } from "../index/call.ts";
import type { Selection } from "./filter.ts";
import type { Trace } from "../index/trace.ts";
import type { ThreadStats } from "./replies.ts";

/** How many threads are tallied at once, and so the most that a reply lists. */
const MOST_THREADS = 1000;
/** How many calls' threads are sorted at once when there are more threads than that. */
const BATCH = 1 << 21;

interface Tally {
  thread: number;
  entry: number;
  count: number;
  functions: Set<number>;
  cpus: Set<number>;
  /** Definitions, plus one, that are in `functions` already, by their low bits. */
  recent: Int32Array;
}

/** Counts calls by thread, in the same memory for a million threads as for a thousand. */
export class ThreadTally {
  readonly #tallies = new Map<number, Tally>();
  /** By the low bits of their thread, to spare most calls a look into the map. */
  readonly #recent = new Array<Tally | undefined>(256).fill(undefined);
  #calls = 0;
  #overflowed = false;

  constructor(readonly trace: Trace) {}

  add(call: Call): void {
    const { thread, definition } = call;
    if (thread === 0) return;
    this.#calls++;
    if (this.#overflowed) return;
    let tally = this.#recent[thread & 255];
    if (tally === undefined || tally.thread !== thread) tally = this.#tallyOf(call);
    tally.count++;
    if (call.cpu >= 0) tally.cpus.add(call.cpu);
    if (tally.recent[definition & 255] === definition + 1) return;
    tally.recent[definition & 255] = definition + 1;
    tally.functions.add(this.trace.functionOf(call).number);
  }

  /** The busiest threads and the exact number of all, once the selection's calls were added. */
  async finish(selection: Selection): Promise<{ busiest: ThreadStats[]; count: number }> {
    if (this.#overflowed) {
      const { busiest, count } = await this.#findBusiest(selection);
      const again = new ThreadTally(this.trace);
      await this.trace.eachCompleted((call) => {
        if (busiest.has(call.thread) && selection.matches(call)) again.add(call);
      });
      return { ...await again.finish(selection), count };
    }
    const busiest = [...this.#tallies.values()]
      .sort((one, other) => other.count - one.count || one.entry - other.entry)
      .map((tally) => ({
        thread: this.trace.entryOf(tally).thread,
        count: tally.count,
        functions: tally.functions.size,
        cpus: [...tally.cpus].sort((one, other) => one - other),
      }));
    return { busiest, count: busiest.length };
  }

  #tallyOf({ thread, entry }: Call): Tally {
    let tally = this.#tallies.get(thread);
    if (tally === undefined) {
      const recent = new Int32Array(256);
      tally = { thread, entry, count: 0, functions: new Set(), cpus: new Set(), recent };
      this.#overflowed = this.#tallies.set(thread, tally).size > MOST_THREADS;
    }
    return this.#recent[thread & 255] = tally;
  }

  /** Splits the threads into batches by their hash, and counts each batch by sorting it. */
  async #findBusiest(selection: Selection): Promise<{ busiest: Set<number>; count: number }> {
    const batches = Math.ceil(this.#calls / BATCH);
    // Pages that are never written take no memory.
    const threads = new Float64Array(this.#calls);
    let top: [thread: number, calls: number][] = [];
    let floor = 0;
    let count = 0;
    const trim = (): void => {
      top = top.sort((one, other) => other[1] - one[1]).slice(0, MOST_THREADS);
      floor = top[top.length - 1][1];
    };
    for (let batch = 0; batch < batches; batch++) {
      let length = 0;
      await this.trace.eachCompleted((call) => {
        if (call.thread === 0 || (call.thread >>> 0) % batches !== batch) return;
        if (selection.matches(call)) threads[length++] = call.thread;
      });
      threads.subarray(0, length).sort();
      for (let start = 0, end = 0; start < length; start = end, count++) {
        while (end < length && threads[end] === threads[start]) end++;
        if (end - start <= floor) continue;
        if (top.push([threads[start], end - start]) >= MOST_THREADS * 2) trim();
      }
    }
    trim();
    return { busiest: new Set(top.map(([thread]) => thread)), count };
  }
}
