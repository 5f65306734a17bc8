/** How a call ended, in the order of their codes. */
export const OUTCOMES = ["in_flight", "result", "raised", "unknown"] as const;

/** One of {@link OUTCOMES}. */
export type Outcome = typeof OUTCOMES[number];

/** A call takes this many 8-byte cells of a table. */
export const CELLS = 10;

/** Bits of a call's flags, above the two of its outcome. */
export const Flag = {
  late: 4,
  respelled: 8,
  skip: 16,
  returnedFailure: 32,
  hasState: 64,
  /** In a chunk: a later entry took its id, or its caller is yet to be found by nesting. */
  replaced: 128,
  nested: 256,
} as const;

const FLAG_BITS = 9;

/** A block of calls. The eighth and ninth cells of each hold 32-bit words. */
export class Table {
  readonly cells: Float64Array<ArrayBuffer>;
  readonly words: Int32Array;
  readonly capacity: number;

  /** Of so many calls, or in these cells. */
  constructor(size: number | Float64Array<ArrayBuffer>) {
    this.cells = typeof size === "number" ? new Float64Array(size * CELLS) : size;
    this.capacity = this.cells.length / CELLS;
    this.words = new Int32Array(this.cells.buffer);
  }
}

/**
 * A movable view of one call in a table. It holds numbers only: the text stays in the trace, at
 * `entry` and `exit`. A visitor that keeps a call must `copy` it.
 */
export class Call {
  /** Order of completion, from 0; -1 for a call in flight. */
  index: number = -1;
  #cells: Float64Array;
  #words: Int32Array;
  #at = 0;

  constructor(table: Table = new Table(1)) {
    this.#cells = table.cells;
    this.#words = table.words;
  }

  moveTo(table: Table, row: number): this {
    this.#cells = table.cells;
    this.#words = table.words;
    this.#at = row * CELLS;
    return this;
  }

  /** The hash of its id. */
  get key(): number {
    return this.#cells[this.#at];
  }
  /** The caller's key; 0 for a root. */
  get parent(): number {
    return this.#cells[this.#at + 1];
  }
  /** The hash of its thread; 0 if unknown. */
  get thread(): number {
    return this.#cells[this.#at + 2];
  }
  /** Microseconds, or NaN. */
  get started(): number {
    return this.#cells[this.#at + 3];
  }
  /** The offset of its `in`, or of its `out` if it has none. It orders calls by their start. */
  get entry(): number {
    return this.#cells[this.#at + 4];
  }
  /** The offset of its `out`; -1 in flight. */
  get exit(): number {
    return this.#cells[this.#at + 5];
  }
  /** Seconds, or NaN. */
  get duration(): number {
    return this.#cells[this.#at + 6];
  }
  /** The number of its definition. */
  get definition(): number {
    return this.#words[this.#at * 2 + 14];
  }
  /** The number of its test; 0 if it has none. */
  get test(): number {
    return this.#words[this.#at * 2 + 16];
  }
  get outcome(): Outcome {
    return OUTCOMES[this.#words[this.#at * 2 + 15] & 3];
  }
  /** Whether it was past the limit on calls, and written after it began. */
  get late(): boolean {
    return this.has(Flag.late);
  }
  /** Whether a search of the file's bytes could miss one of its values. */
  get isRespelled(): boolean {
    return this.has(Flag.respelled);
  }
  /** Whether what it raised is a test runner's way to skip a test. */
  get isSkip(): boolean {
    return this.has(Flag.skip);
  }
  /** Whether it raised an exception or returned a failure. A skip is neither. */
  get hasFailed(): boolean {
    const flags = this.#words[this.#at * 2 + 15];
    return (flags & (Flag.skip | 3)) === 2 || (flags & Flag.returnedFailure) !== 0;
  }
  /** Whether it has a receiver, a change, a yield, a watch or locals. */
  get hasState(): boolean {
    return this.has(Flag.hasState);
  }
  /** -1 if unknown. */
  get cpu(): number {
    return this.#words[this.#at * 2 + 15] >> FLAG_BITS;
  }
  /** The hash of its values, if it was signed. */
  get values(): number {
    return this.#cells[this.#at + 9];
  }
  /** If it was signed, the shape of its arguments in 15 bits, and above them that of its outcome. */
  get shapes(): number {
    return this.#words[this.#at * 2 + 17];
  }

  has(flag: number): boolean {
    return (this.#words[this.#at * 2 + 15] & flag) !== 0;
  }

  /** Sets who the call is and where it stands. */
  place(key: number, parent: number, thread: number, started: number, entry: number): void {
    const cells = this.#cells;
    const at = this.#at;
    cells[at] = key;
    cells[at + 1] = parent;
    cells[at + 2] = thread;
    cells[at + 3] = started;
    cells[at + 4] = entry;
    cells[at + 5] = -1;
    cells[at + 6] = NaN;
    cells[at + 9] = this.#words[at * 2 + 17] = 0;
  }

  /** Sets the rest of what its entry says. */
  describe(definition: number, cpu: number, late: boolean, test: number): void {
    this.renumber(definition, test);
    this.#words[this.#at * 2 + 15] = cpu << FLAG_BITS | (late ? Flag.late : 0);
  }

  renumber(definition: number, test: number): void {
    this.#words[this.#at * 2 + 14] = definition;
    this.#words[this.#at * 2 + 16] = test;
  }

  /** Sets a caller that was found by nesting. */
  nestUnder(parent: number): void {
    this.#cells[this.#at + 1] = parent;
    this.#cells[this.#at + 6] = NaN;
  }

  /** Adds to its signature. */
  sign(values: number, shapes: number): void {
    this.#cells[this.#at + 9] += values;
    this.#words[this.#at * 2 + 17] |= shapes;
  }

  /** Takes over how it ended from an `out` that was read without its `in`. */
  completeAs(exit: Call): void {
    const flags = exit.#words[exit.#at * 2 + 15] & (1 << FLAG_BITS) - 1;
    this.complete(exit.exit, exit.duration, flags);
    this.sign(exit.values, exit.shapes);
  }

  /** Sets how it ended; `outcome` is a position in {@link OUTCOMES}, with any flags. */
  complete(exit: number, duration: number, outcome: number): void {
    this.#cells[this.#at + 5] = exit;
    this.#cells[this.#at + 6] = duration;
    this.#words[this.#at * 2 + 15] |= outcome;
  }

  mark(flag: number): void {
    this.#words[this.#at * 2 + 15] |= flag;
  }

  /** Takes over all of another call. */
  assign(other: Call): this {
    // As words, since copying a cell that holds two could change the bits of a NaN.
    const source = other.#words, target = this.#words, from = other.#at * 2, to = this.#at * 2;
    for (let word = 0; word < CELLS * 2; word++) target[to + word] = source[from + word];
    this.index = other.index;
    return this;
  }

  copy(): Call {
    return new Call().assign(this);
  }
}

/** Looks at one call; `true` ends the walk. */
export type Visitor = (call: Call) => boolean | void;
