// A thread that reads stretches of a trace for chunk_pool.ts. If it fails, the pool reads them itself.
import { type Chunk, ChunkReader } from "./chunk.ts";
import type { Answer, Request } from "./chunk_pool.ts";

const scope = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
const reader = new ChunkReader();

scope.onmessage = ({ data: { number, stretch, path, inode } }: MessageEvent<Request>): void => {
  let file: Deno.FsFile | undefined, chunk: Chunk | undefined;
  try {
    file = Deno.openSync(path);
    if (file.statSync().ino === inode) chunk = reader.read(file, stretch);
  } catch {
    // The pool meets the same fault, if it is one, and can explain it.
  }
  file?.close();
  const moved = chunk ? [chunk.cells.buffer as ArrayBuffer] : [];
  scope.postMessage({ number, chunk } satisfies Answer, moved);
};
scope.postMessage({} satisfies Answer);
