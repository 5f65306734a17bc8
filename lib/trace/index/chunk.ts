// Turns a stretch of a trace into rows and notes, knowing nothing of what came before. So any thread
// can do it, and TraceIndex merges the results in order.
import { Clock } from "../scan/clock.ts";
import { LONGEST_LINE, readAt } from "../scan/file.ts";
import { Field, Line, NEWLINE, type Parsed } from "../scan/line.ts";
import { Call, CELLS, Flag, OUTCOMES, Table } from "./call.ts";
import { OpenCalls } from "./open_calls.ts";
import { signEntry, signExit } from "./signature.ts";

/** The last line of a stretch nearly always ends within this many bytes after it. */
const OVERLAP = 8192;
/** Callers that are missing from a file whose head was cut off are among the first. */
export const MOST_ABSENT_CALLERS = 10_000;
const [RESULT, RAISED, UNKNOWN] = (["result", "raised", "unknown"] as const)
  .map((outcome) => OUTCOMES.indexOf(outcome));
/** Keys that the index never looks at, and that are costly to pass between threads. */
const BULKY_KEYS = ["v", "hits", "fns", "text", "wrapped", "unwrapped", "out", "err"];
const STATE_FIELDS = [Field.s, Field.ch, Field.cf, Field.y, Field.w, Field.lv, Field.e]
  .reduce((mask: number, field) => mask | 1 << field, 0);

/** The lines that begin from one offset to before another, in a file that is read up to `size`. */
export interface Stretch {
  from: number;
  to: number;
  size: number;
  /** A line is known to begin at `from`. */
  isAligned: boolean;
  /** Whether to give calls their signatures. */
  isSigned: boolean;
}

/** What a stretch holds. */
export interface Chunk {
  /**
   * A table of calls in order of completion. An `out` whose `in` came earlier has `entry` equal to
   * `exit`, and an `in` without its `out` has no `exit`.
   */
  cells: Float64Array<ArrayBuffer>;
  /** What the rows' `definition` numbers mean, and their `test` numbers from 1. Either may repeat. */
  definitions: [name: string, reference: string][];
  tests: number[];
  /** The records that are not calls. */
  notes: [offset: number, record: Parsed][];
  lateCalls: [offset: number, process: string, definition: number][];
  /** Keys of callers that were not open in this stretch. */
  absentCallers: Set<number>;
  /** Where the line after its last begins; 0 if it has no line. */
  end: number;
  lines: number;
  malformed: number;
  /** Among its own lines, from 1. */
  firstMalformedLine: number;
  overlong: number;
  /** Set if the file ends in its last line, without a newline. */
  lastLine?: "torn" | "whole";
}

/** Reads stretches of traces, reusing its memory. */
export class ChunkReader {
  #buffer = new Uint8Array();
  #table!: Table;
  #rows = 0;
  #chunk!: Chunk;
  readonly #open = new OpenCalls();
  #isSigned = false;
  /** A hash and a number for each recent definition, by the hash's low bits. */
  readonly #definitions = new Float64Array(1 << 13);
  readonly #line = new Line();
  readonly #clock = new Clock();
  readonly #view = new Call();

  /** `spare` is the memory of a chunk that has been merged. */
  read(file: Deno.FsFile, stretch: Stretch, spare?: ArrayBuffer): Chunk {
    const { from, to, size, isAligned, isSigned } = stretch;
    this.#table = new Table(spare ? new Float64Array(spare) : 1 << 8);
    const lists = { definitions: [], tests: [], notes: [], lateCalls: [] };
    const counts = { end: 0, lines: 0, malformed: 0, firstMalformedLine: 0, overlong: 0 };
    const chunk: Chunk = {
      cells: new Float64Array(),
      absentCallers: new Set(),
      ...lists,
      ...counts,
    };
    [this.#chunk, this.#rows, this.#isSigned] = [chunk, 0, isSigned];
    this.#definitions.fill(0);
    const base = isAligned ? from : from - 1;
    const bytes = this.#load(file, base, Math.min(to + OVERLAP, size) - base);
    const first = isAligned ? 0 : bytes.indexOf(NEWLINE) + 1 || Infinity;
    const limit = Math.min(to - base, bytes.lastIndexOf(NEWLINE) + 1);
    const next = base + (first < limit ? this.#takeLines(bytes, first, limit, base) : first);
    if (next < Math.min(to, size)) this.#takeLongLine(file, next, size);
    this.#open.drain((call) => void this.#append().assign(call));
    chunk.cells = this.#table.cells.subarray(0, this.#rows * CELLS);
    return chunk;
  }

  /** The bytes stand in a buffer with room for one more. */
  #load(file: Deno.FsFile, offset: number, length: number): Uint8Array {
    if (this.#buffer.length <= length) this.#buffer = new Uint8Array(length + 1);
    return this.#buffer.subarray(0, readAt(file, this.#buffer.subarray(0, length), offset));
  }

  #takeLines(bytes: Uint8Array, at: number, limit: number, base: number): number {
    const line = this.#line, chunk = this.#chunk;
    while (at < limit) {
      const offset = base + at;
      at = line.read(bytes, at);
      chunk.lines++;
      if (line.kind === "in") this.#enter(line, offset);
      else if (line.kind === "out") this.#leave(line, offset);
      else if (line.kind === "other") this.#note(line.other, offset);
      else if (line.kind === "malformed") this.#countMalformed();
    }
    chunk.end = base + at;
    return at;
  }

  /** A line that runs far past its stretch, or that the file ends in. */
  #takeLongLine(file: Deno.FsFile, offset: number, size: number): void {
    const chunk = this.#chunk;
    let [end, isEnded] = [offset, false];
    while (!isEnded && end < size) {
      const bytes = this.#load(file, end, Math.min(size - end, 1 << 20));
      if (bytes.length === 0) break;
      isEnded = bytes.includes(NEWLINE);
      end += isEnded ? bytes.indexOf(NEWLINE) + 1 : bytes.length;
    }
    const isOverlong = end - offset > LONGEST_LINE;
    const { length } = this.#load(file, offset, isOverlong ? 12 : end - offset);
    const bytes = this.#buffer;
    bytes[length] = NEWLINE;
    if (!isEnded) {
      this.#line.read(bytes, 0);
      if (this.#line.kind === "blank" && !isOverlong) return;
      chunk.lastLine = isOverlong || this.#line.kind === "malformed" ? "torn" : "whole";
      if (chunk.lastLine === "torn") return;
    }
    if (isOverlong) {
      // The earlier tool puts a command's whole output into the record that ends its run.
      const endsRun = /^\{"p": ?"exec"/.test(String.fromCharCode(...bytes.subarray(0, 12)));
      if (endsRun) chunk.notes.push([offset, { p: "exec", isOverlong }]);
      chunk.lines++;
      chunk.overlong++;
      this.#countMalformed();
    } else this.#takeLines(bytes, 0, 1, offset);
    chunk.end = end;
  }

  #enter(line: Line, offset: number): void {
    const open = this.#open, chunk = this.#chunk;
    const id = line.hash(Field.id), parent = line.hash(Field.pa);
    if (parent !== 0 && !open.has(parent) && chunk.absentCallers.size < MOST_ABSENT_CALLERS) {
      chunk.absentCallers.add(parent);
    }
    if (id !== 0 && open.has(id)) this.#append().assign(open.take(id)!).mark(Flag.replaced);
    // The earlier tool's callers follow from the order of entries, so its entries keep their place.
    const isNested = id === 0 || !line.has(Field.f);
    const call = isNested ? this.#append() : open.add(id);
    const definition = this.#definitionOf(line), key = id || -offset - 1;
    call.place(
      key,
      parent === key ? 0 : parent,
      line.hash(Field.th),
      this.#clock.read(line),
      offset,
    );
    call.describe(definition, line.cpu, line.late, line.has(Field.te) ? this.#testOf(line) : 0);
    // Until it is merged, such an entry holds its depth as its duration.
    if (isNested) call.complete(-1, line.depth, Flag.nested);
    call.mark(flagsOf(line));
    if (this.#isSigned) signEntry(call, line);
    if (line.late) {
      const text = line.text(Field.id);
      chunk.lateCalls.push([offset, text.slice(0, text.lastIndexOf("-")), definition]);
    }
  }

  #leave(line: Line, offset: number): void {
    const key = line.hash(Field.id);
    const entered = this.#open.take(key), call = this.#append();
    if (entered !== undefined) call.assign(entered);
    else {
      call.place(key || -offset - 1, 0, line.hash(Field.th), NaN, offset);
      call.describe(this.#definitionOf(line), line.cpu, false, 0);
    }
    const outcome = line.has(Field.x) ? RAISED : line.has(Field.r) ? RESULT : UNKNOWN;
    call.complete(offset, line.duration, outcome | flagsOf(line));
    if (this.#isSigned) signExit(call, line);
  }

  #note(record: Parsed, offset: number): void {
    for (const key of BULKY_KEYS) if (key in record) record[key] = undefined;
    this.#chunk.notes.push([offset, record]);
  }

  #append(): Call {
    if (this.#rows === this.#table.capacity) {
      const { cells } = this.#table;
      this.#table = new Table(this.#rows * 2);
      this.#table.cells.set(cells);
    }
    return this.#view.moveTo(this.#table, this.#rows++);
  }

  #definitionOf(line: Line): number {
    const known = this.#definitions, hash = line.hash(Field.fn, line.hash(Field.f, 1));
    const slot = hash & known.length - 2;
    if (known[slot] === hash) return known[slot + 1] | 0;
    known[slot] = hash;
    return known[slot + 1] =
      this.#chunk.definitions.push([line.text(Field.fn), line.text(Field.f)]) - 1;
  }

  /** Calls of one test mostly follow each other, so only the last is remembered. */
  #testOf(line: Line): number {
    const { tests } = this.#chunk, key = line.hash(Field.te);
    return tests.at(-1) === key ? tests.length : tests.push(key);
  }

  #countMalformed(): void {
    if (this.#chunk.malformed++ === 0) this.#chunk.firstMalformedLine = this.#chunk.lines;
  }
}

function flagsOf(line: Line): number {
  return (line.isRespelled ? Flag.respelled : 0) | (line.skip ? Flag.skip : 0) |
    (line.has(Field.e) ? Flag.returnedFailure : 0) |
    (line.hasAny(STATE_FIELDS) ? Flag.hasState : 0);
}
