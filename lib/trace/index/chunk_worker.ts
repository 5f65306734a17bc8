// A thread that reads stretches of a trace for chunk_pool.ts. If it fails, the pool reads them itself.
import { type Chunk, ChunkReader } from "./chunk.ts";
import type { Answer, Request } from "./chunk_pool.ts";

const scope = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
const reader = new ChunkReader();

scope.onmessage = ({ data }: MessageEvent<Request>): void => {
  const { number, stretch, path, inode, spare } = data;
  let file: Deno.FsFile | undefined, chunk: Chunk | undefined;
  try {
    file = Deno.openSync(path);
    if (file.statSync().ino === inode) chunk = reader.read(file, stretch, spare);
  } catch {
    // The pool meets the same fault, if it is one, and can explain it.
  }
  file?.close();
  scope.postMessage({ number, chunk } satisfies Answer, chunk ? [chunk.cells.buffer] : []);
};
scope.postMessage({} satisfies Answer);
