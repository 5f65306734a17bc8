// Landlock binds a thread and cannot be undone, so each command gets a thread of its own to be
// started from. This is that thread.
import { restrictThisThread, type Rules } from "./landlock_kernel.ts";
import { type Launch, spawn, type Spawned } from "./spawn.ts";

/** One of a command's output streams. */
export type StreamName = "stdout" | "stderr";

/** What the main thread can ask. Each question gets one answer, under the same id. */
export interface Questions {
  start: { ask: { launch: Launch; rules: Rules }; answer: number };
  status: { ask: null; answer: Awaited<Spawned["status"]> };
  read: { ask: StreamName; answer: Uint8Array | undefined };
  cancel: { ask: StreamName; answer: void };
}

let child: Spawned;
let readers: Record<StreamName, ReadableStreamDefaultReader<Uint8Array>>;

const handlers: { [K in keyof Questions]: (ask: Questions[K]["ask"]) => unknown } = {
  start({ launch, rules }) {
    restrictThisThread(rules);
    child = spawn(launch);
    readers = { stdout: child.stdout.getReader(), stderr: child.stderr.getReader() };
    return child.pid;
  },
  status: () => child.status,
  read: async (stream) => (await readers[stream].read()).value,
  cancel: (stream) => readers[stream].cancel(),
};

const scope = self as unknown as Worker;
scope.onmessage = async ({ data: { id, kind, ask } }) => {
  try {
    scope.postMessage({ id, answer: await handlers[kind as keyof Questions](ask as never) });
  } catch (error) {
    scope.postMessage({ id, error: (error as Error).message });
  }
};
