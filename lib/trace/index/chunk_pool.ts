import { setImmediate } from "node:timers";
import { pause } from "../scan/pause.ts";
import { type Chunk, ChunkReader, type Stretch } from "./chunk.ts";

/** Each further thread takes about 25 MB. */
const MOST_THREADS = 4;
/** A worker has this many stretches waiting, since it hears from the pool only between two of ours. */
const QUEUED = 4;
/** How many stretches may be read before their turn. */
const MOST_AHEAD = 20;

/** How a file is divided for reading. */
export interface Division {
  chunkBytes: number;
  /** How many threads read besides this one. */
  workers: number;
}

/** What a worker is asked. */
export interface Request {
  number: number;
  stretch: Stretch;
  path: string;
  inode: number | null;
  spare?: ArrayBuffer;
}

/** What it answers. An empty answer says that it has started, and one without a chunk that it failed. */
export interface Answer {
  number?: number;
  chunk?: Chunk;
}

/** A thread is worth its start for every 32 MiB. */
export function divisionFor(bytes: number): Division {
  const threads = Math.min(navigator.hardwareConcurrency, MOST_THREADS, bytes / 2 ** 25 + 1);
  return { chunkBytes: 1 << 20, workers: Math.floor(threads) - 1 };
}

/** The chunks of a part of a file, in order, each good until the next. This thread reads whatever no worker has taken. */
export async function* chunksOf(
  { file, path }: { file: Deno.FsFile; path: string },
  whole: Pick<Stretch, "from" | "size" | "isSigned">,
  { chunkBytes, workers: wanted }: Division,
  signal?: AbortSignal,
): AsyncGenerator<Chunk> {
  const count = Math.ceil((whole.size - whole.from) / chunkBytes);
  const stretchOf = (number: number): Stretch => {
    const from = whole.from + number * chunkBytes;
    return { ...whole, from, to: from + chunkBytes, isAligned: number === 0 };
  };
  const reader = new ChunkReader(), inode = file.statSync().ino;
  const done = new Map<number, Chunk>(), spares: ArrayBuffer[] = [];
  /** The stretches that each worker has in hand, once it has started. */
  const queues = new Map<Worker, Set<number>>();
  let [turn, next] = [0, 0];
  let wake = (): void => {};
  const isNextDue = (): boolean => next < Math.min(count, turn + MOST_AHEAD);
  const handOut = (): void => {
    for (const [worker, queue] of queues) {
      // Near the end queues are short, so that all threads finish together.
      while (isNextDue() && queue.size < Math.min(QUEUED, (count - next) / (queues.size + 1))) {
        const request: Request = {
          number: next,
          stretch: stretchOf(next),
          path,
          inode,
          spare: spares.pop(),
        };
        worker.postMessage(request, request.spare ? [request.spare] : []);
        queue.add(next++);
      }
    }
  };
  const workers = Array.from({ length: wanted }, startWorker).filter((one) => one !== undefined);
  for (const worker of workers) {
    worker.onmessage = ({ data: { number, chunk } }: MessageEvent<Answer>): void => {
      if (number === undefined) queues.set(worker, new Set());
      else if (chunk === undefined) queues.delete(worker);
      else if (queues.get(worker)?.delete(number)) done.set(number, chunk);
      handOut();
      wake();
    };
    worker.onerror = worker.onmessageerror = (event: Event): void => {
      event.preventDefault();
      queues.delete(worker);
      wake();
    };
  }
  try {
    while (turn < count) {
      if (done.has(turn)) {
        yield done.get(turn)!;
        spares.push(done.get(turn)!.cells.buffer);
        done.delete(turn++);
        continue;
      }
      const isTaken = [...queues.values()].some((queue) => queue.has(turn));
      const number = turn < next && !isTaken ? turn : isNextDue() ? next++ : undefined;
      if (number !== undefined) {
        done.set(number, reader.read(file, stretchOf(number), spares.pop()));
      }
      if (workers.length > 0) {
        await new Promise<void>((resume) => {
          wake = resume;
          if (number !== undefined) setImmediate(resume);
        });
        handOut();
      }
      await pause(signal);
    }
  } finally {
    for (const worker of workers) worker.terminate();
  }
}

function startWorker(): Worker | undefined {
  try {
    return new Worker(new URL("./chunk_worker.ts", import.meta.url), { type: "module" });
  } catch {
    return undefined;
  }
}
