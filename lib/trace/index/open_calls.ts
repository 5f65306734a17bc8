import { Call, CELLS, Table, type Visitor } from "./call.ts";
import { pause } from "../scan/pause.ts";

const BLOCK_BITS = 10;
const ROW_MASK = (1 << BLOCK_BITS) - 1;

/** The calls that have begun and not ended, by key, at about 90 bytes each. */
export class OpenCalls {
  size: number = 0;
  readonly #blocks: Table[] = [];
  readonly #freeRows: number[] = [];
  readonly #view = new Call();
  /** A hash table with linear probing. A slot holds a row number plus one, or 0. */
  #slots = new Int32Array(1 << 10);

  /** The open call with this key. The view is good until the next use of the table. */
  get(key: number): Call | undefined {
    const held = this.#slots[this.#find(key)];
    return held === 0 ? undefined : this.#viewOf(held - 1);
  }

  has(key: number): boolean {
    return this.#slots[this.#find(key)] !== 0;
  }

  /** Removes every call, after it has been visited. */
  drain(visit: (call: Call) => void): void {
    for (const held of this.#slots) if (held !== 0) visit(this.#viewOf(held - 1));
    this.#slots.fill(0);
    this.size = this.#freeRows.length = 0;
  }

  /** Makes room for a call whose key is not open, to be filled in through the returned view. */
  add(key: number): Call {
    if (this.size * 2 >= this.#slots.length) this.#grow();
    const row = this.#freeRows.pop() ?? this.size;
    if (row >> BLOCK_BITS === this.#blocks.length) this.#blocks.push(new Table(ROW_MASK + 1));
    this.#slots[this.#find(key)] = row + 1;
    this.size++;
    return this.#viewOf(row);
  }

  /** Removes a call, and returns a view of it that is good until the next use of the table. */
  take(key: number): Call | undefined {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let hole = this.#find(key);
    const row = slots[hole] - 1;
    if (row < 0) return undefined;
    // Later members of the cluster move up, or a search would stop at the hole.
    for (let at = hole + 1 & mask; slots[at] !== 0; at = at + 1 & mask) {
      const home = this.#keyOf(slots[at] - 1) & mask;
      if ((at - home & mask) < (at - hole & mask)) continue;
      slots[hole] = slots[at];
      hole = at;
    }
    slots[hole] = 0;
    this.#freeRows.push(row);
    this.size--;
    return this.#viewOf(row);
  }

  /** Visits the calls in no particular order. */
  async each(visit: Visitor, signal?: AbortSignal): Promise<void> {
    const call = new Call();
    const free = new Set(this.#freeRows);
    for (let row = 0; row < this.size + free.size; row++) {
      if ((row & ROW_MASK) === 0) await pause(signal);
      if (free.has(row)) continue;
      if (visit(call.moveTo(this.#blocks[row >> BLOCK_BITS], row & ROW_MASK)) === true) return;
    }
  }

  #find(key: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let at = key & mask;
    while (slots[at] !== 0 && this.#keyOf(slots[at] - 1) !== key) at = at + 1 & mask;
    return at;
  }

  #keyOf(row: number): number {
    return this.#blocks[row >> BLOCK_BITS].cells[(row & ROW_MASK) * CELLS];
  }

  #viewOf(row: number): Call {
    return this.#view.moveTo(this.#blocks[row >> BLOCK_BITS], row & ROW_MASK);
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    for (const held of old) if (held !== 0) this.#slots[this.#find(this.#keyOf(held - 1))] = held;
  }
}
