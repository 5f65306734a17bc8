import { pacer } from "../../system/pacing.ts";

const pace = pacer();

/** Lets the event loop run if it has waited long, and throws if the work was cancelled. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  await pace();
  signal?.throwIfAborted();
}
