import { inTurn } from "./pacing.ts";

/** Runs `work` while no other process or request holds the same lock file. A kill releases it. */
export function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  return inTurn(path, async () => {
    const file = Deno.openSync(path, { write: true, create: true });
    try {
      await file.lock(true);
      return await work();
    } finally {
      file.close();
    }
  });
}
