import { Call, Table, type Visitor } from "./call.ts";
import { readAt } from "../scan/file.ts";
import { pause } from "../scan/pause.ts";

const BLOCK_CALLS = 1 << 12;
const CALLS_BETWEEN_PAUSES = 1 << 10;

/** An append-only list of calls. Past its share of memory it goes to a nameless temporary file. */
export class CallLog {
  length: number = 0;
  /** A block that is in the temporary file is `undefined` here. */
  readonly #blocks: (Table | undefined)[] = [];
  readonly #last = new Call();
  #spill: Deno.FsFile | undefined;
  #canSpill = true;

  /** A block takes 320 KiB. */
  constructor(readonly residentBlocks: number = 64) {}

  /** Makes room for one more call, to be filled in through the returned view. */
  append(): Call {
    const row = this.length++ % BLOCK_CALLS;
    if (row === 0) this.#blocks.push(this.#freeBlock());
    return this.#last.moveTo(this.#blocks[this.#blocks.length - 1]!, row);
  }

  /** Visits the calls from position `from` on, and tells whether the visitor ended the walk. */
  async each(visit: Visitor, signal?: AbortSignal, from: number = 0): Promise<boolean> {
    const call = new Call();
    let loaded: Table | undefined;
    for (let first = from - from % BLOCK_CALLS; first < this.length; first += BLOCK_CALLS) {
      const number = first / BLOCK_CALLS;
      const block = this.#blocks[number] ?? this.#load(number, loaded ??= new Table(BLOCK_CALLS));
      const rows = Math.min(BLOCK_CALLS, this.length - first);
      for (let row = Math.max(0, from - first); row < rows; row += CALLS_BETWEEN_PAUSES) {
        const end = Math.min(rows, row + CALLS_BETWEEN_PAUSES);
        if (visitRows(call, block, first, row, end, visit)) return true;
        await pause(signal);
      }
    }
    return false;
  }

  close(): void {
    this.#spill?.close();
    this.#spill = undefined;
  }

  #freeBlock(): Table {
    const number = this.#blocks.length - 1;
    if (number < this.residentBlocks || !this.#canSpill) return new Table(BLOCK_CALLS);
    const full = this.#blocks[number]!;
    const bytes = new Uint8Array(full.cells.buffer);
    try {
      this.#spill ??= openNameless();
      this.#spill.seekSync((number - this.residentBlocks) * bytes.length, Deno.SeekMode.Start);
      for (let at = 0; at < bytes.length;) at += this.#spill.writeSync(bytes.subarray(at));
    } catch {
      // A full disk is a likely reason to be reading a trace, so memory has to do.
      this.#canSpill = false;
      return new Table(BLOCK_CALLS);
    }
    this.#blocks[number] = undefined;
    return full;
  }

  #load(number: number, into: Table): Table {
    const bytes = new Uint8Array(into.cells.buffer);
    readAt(this.#spill!, bytes, (number - this.residentBlocks) * bytes.length);
    return into;
  }
}

function visitRows(
  call: Call,
  block: Table,
  first: number,
  from: number,
  to: number,
  visit: Visitor,
): boolean {
  for (let row = from; row < to; row++) {
    call.moveTo(block, row);
    call.index = call.exit < 0 ? -1 : first + row;
    if (visit(call) === true) return true;
  }
  return false;
}

function openNameless(): Deno.FsFile {
  const path = Deno.makeTempFileSync({ prefix: "ouroboros-index-" });
  const file = Deno.openSync(path, { read: true, write: true });
  Deno.removeSync(path);
  return file;
}
