import { inTurn } from "./pacing.ts";

const PATIENCE_MS = 500;

/** Runs `work` while no other process or request holds the same lock file. A kill releases it. */
export function withLock<T>(
  path: string,
  work: () => Promise<T>,
  onWait: () => void = () => {},
): Promise<T> {
  const timer = setTimeout(onWait, PATIENCE_MS);
  return inTurn(path, async () => {
    const file = Deno.openSync(path, { write: true, create: true });
    try {
      await file.lock(true);
      clearTimeout(timer);
      return await work();
    } finally {
      file.close();
    }
  }).finally(() => clearTimeout(timer));
}
