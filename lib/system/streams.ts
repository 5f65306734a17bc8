import { fstatSync } from "node:fs";

/** Writes all of `content`. Gives false if the reader has gone, as after `| head`. */
export async function writeAll(
  stream: { write(bytes: Uint8Array): Promise<number> },
  content: string | Uint8Array,
): Promise<boolean> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  try {
    for (let done = 0; done < bytes.length;) done += await stream.write(bytes.subarray(done));
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.BrokenPipe) return false;
    throw error;
  }
}

/** Whether our two output streams lead to one place, as after `2>&1`. */
export function streamsAreOne(): boolean {
  try {
    const [out, err] = [fstatSync(1), fstatSync(2)];
    return !!out.ino && out.ino === err.ino && out.dev === err.dev &&
      !(out.isCharacterDevice() && !Deno.stdout.isTerminal());
  } catch {
    return false;
  }
}
