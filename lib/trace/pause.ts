const LONGEST_STRETCH_MS = 40;
let resumed = 0;

/** Lets the event loop run if it has waited long, and throws if the work was cancelled. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  if (performance.now() - resumed > LONGEST_STRETCH_MS) {
    await new Promise((resolve) => setTimeout(resolve, 0));
    resumed = performance.now();
  }
  signal?.throwIfAborted();
}
