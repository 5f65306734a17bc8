import { Buffer } from "node:buffer";

/** The bytes of a file that a bundle carries as gzip in base64. */
export async function unpack(packed: Promise<{ default: string }>): Promise<Uint8Array> {
  const gzip = new Blob([Buffer.from((await packed).default, "base64")]).stream();
  const plain = new Response(gzip.pipeThrough(new DecompressionStream("gzip")));
  return new Uint8Array(await plain.arrayBuffer());
}
