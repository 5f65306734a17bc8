import { dirname } from "node:path";
import { ifPresent, removeTree } from "../system/files.ts";
import { writeAll } from "../system/streams.ts";
import { appendRecords } from "./trace_log.ts";

const SAMPLE_BYTES = 64;

async function copyRest(from: Deno.FsFile, to: Deno.FsFile): Promise<void> {
  const chunk = new Uint8Array(1 << 20);
  for (let length; (length = from.readSync(chunk));) await writeAll(to, chunk.subarray(0, length));
}

/** A trace held open during a run. It outlives its name, and so does what is written to it. */
export class HeldTrace {
  /** Where the run begins. */
  start: number;
  readonly #path: string;
  readonly #file: Deno.FsFile;
  readonly #opening: object[];
  readonly #sample: string;

  constructor(path: string, opening: object[]) {
    appendRecords(path, []);
    this.#path = path;
    this.#opening = opening;
    this.start = Deno.statSync(path).size;
    appendRecords(path, opening);
    this.#file = Deno.openSync(path);
    this.#sample = this.#readSample();
  }

  #readSample(): string {
    const bytes = new Uint8Array(SAMPLE_BYTES);
    this.#file.seekSync(this.start, Deno.SeekMode.Start);
    return String.fromCharCode(...bytes.subarray(0, this.#file.readSync(bytes) ?? 0));
  }

  /** Puts back this run's part of a trace that was deleted, and says what may be lost. */
  async recover(): Promise<string | undefined> {
    const path = this.#path, { ino, size } = this.#file.statSync();
    if (ifPresent(() => Deno.statSync(path))?.ino === ino) {
      if (this.#readSample().startsWith(this.#sample)) return undefined;
      this.start = 0;
      appendRecords(path, this.#opening);
      return "The trace was emptied during the run, and the calls made until then were lost.";
    }
    const start = this.start;
    this.start = 0;
    // A command may well begin by clearing away earlier runs.
    if (size <= start) return void Deno.mkdirSync(dirname(path), { recursive: true });
    const later = ifPresent(() => Deno.openSync(path));
    removeTree(path);
    Deno.mkdirSync(dirname(path), { recursive: true });
    const whole = Deno.openSync(path, { write: true, createNew: true });
    try {
      this.#file.seekSync(start, Deno.SeekMode.Start);
      await copyRest(this.#file, whole);
      if (later) await copyRest(later, whole);
    } finally {
      later?.close();
      whole.close();
    }
    return "The trace was deleted during the run. It has been put back, without the calls of " +
      "any process that could not open it meanwhile.";
  }

  close(): void {
    this.#file.close();
  }
}
