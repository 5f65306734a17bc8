import { Buffer } from "node:buffer";
import { HeadAndTail } from "../system/head_and_tail.ts";
import { writeAll } from "../system/streams.ts";

/** How many characters of each stream are kept. */
const KEPT_CHARACTERS = 16_000;

/** A path to show as another wherever it appears. */
export type Rename = [from: string, to: string];

/** Replaces bytes in a stream. Only an ending that could start a match is held back. */
function renamer([from, to]: Rename): (chunk?: Uint8Array) => Uint8Array {
  const [wanted, shown] = [from, to].map((text) => Buffer.from(text).toString("latin1"));
  let held = "";
  return (chunk) => {
    const parts = (held + Buffer.from(chunk ?? []).toString("latin1")).split(wanted);
    const last = parts.pop()!;
    let keep = chunk ? Math.min(last.length, wanted.length - 1) : 0;
    while (keep && !last.endsWith(wanted.slice(0, keep))) keep--;
    held = last.slice(last.length - keep);
    return Buffer.from([...parts, last.slice(0, last.length - keep)].join(shown), "latin1");
  };
}

/** Reads one output stream of a command to its end, keeping its head and tail. */
export class OutputPump {
  readonly kept: HeadAndTail = new HeadAndTail(KEPT_CHARACTERS);
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #done: Promise<void>;
  #waitingSince?: number;

  constructor(
    stream: ReadableStream<Uint8Array>,
    echo?: { write(bytes: Uint8Array): Promise<number> },
    rename?: Rename,
  ) {
    this.#reader = stream.getReader();
    this.#done = this.#pump(echo, rename && renamer(rename));
  }

  async #pump(
    echo?: { write(bytes: Uint8Array): Promise<number> },
    rename?: (chunk?: Uint8Array) => Uint8Array,
  ): Promise<void> {
    const decoder = new TextDecoder();
    for (let more = true; more;) {
      this.#waitingSince = performance.now();
      const { value } = await this.#reader.read();
      this.#waitingSince = undefined;
      more = value !== undefined;
      const bytes = rename ? rename(value) : value ?? new Uint8Array();
      this.kept.add(decoder.decode(bytes, { stream: more }));
      // If our reader has gone, the command should find out as it would in a pipeline.
      if (echo && !(await writeAll(echo, bytes))) return await this.#reader.cancel();
    }
  }

  /** Waits for the rest, once the command is dead. A stray holder of the pipe gets a second. */
  async drain(): Promise<void> {
    const diedAt = performance.now();
    const timer = setInterval(() => {
      const idleSince = Math.max(diedAt, this.#waitingSince ?? Infinity);
      if (performance.now() - idleSince > 1000) this.#reader.cancel();
    }, 250);
    await this.#done.finally(() => clearInterval(timer));
  }
}
