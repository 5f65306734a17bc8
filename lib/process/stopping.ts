import type { CommandRequest } from "./run_command.ts";
import type { Watchdog } from "./watchdog.ts";

/** Why a command may have ended early. It is free to go on after an interruption. */
export interface Stopping {
  why?: "timed_out" | "cancelled";
  wasInterrupted: boolean;
  end(): void;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const INSISTENT_PRESSES = 3, INSISTENT_MS = 2000;

/** Ends a command on a timeout or a cancellation, and passes the terminal's signals on to it. */
export function watchForStop(
  { timeout, signal, progress, passStreams }: CommandRequest,
  watchdog: Watchdog,
  started: Promise<unknown>,
): Stopping {
  // The command may be running before we are told so, and a signal must not find us unready.
  const onceStarted = (act: () => unknown): void => void started.then(act, () => {});
  const stop = (why: Stopping["why"]): void => {
    stopping.why ??= why;
    onceStarted(() => watchdog.sweep(true));
  };
  const cancel = (): void => stop("cancelled");
  const startedAt = performance.now(), presses: number[] = [];
  const interrupt = (): void => {
    stopping.wasInterrupted = true;
    presses.unshift(performance.now());
    if (presses[0] - presses[INSISTENT_PRESSES - 1] < INSISTENT_MS) cancel();
    else onceStarted(() => watchdog.relay("INT"));
  };
  const ticker = setInterval(() => {
    if (!passStreams) {
      progress?.(`running for ${Math.round((performance.now() - startedAt) / 1000)} s`);
    }
  }, 1000);
  const delay = Math.min((timeout ?? Infinity) * 1000, LONGEST_TIMER_MS);
  const timer = timeout === undefined ? undefined : setTimeout(() => stop("timed_out"), delay);
  // The command has a session of its own, so the terminal's signals reach only us.
  const handlers = !passStreams ? {} : Deno.build.os === "windows" ? { SIGINT: cancel } : {
    SIGINT: interrupt,
    SIGTERM: cancel,
    SIGWINCH: (): void => onceStarted(() => watchdog.relay("WINCH")),
  };
  const listeners = Object.entries(handlers) as [Deno.Signal, () => void][];
  for (const listener of listeners) Deno.addSignalListener(...listener);
  const stopping: Stopping = {
    wasInterrupted: false,
    end(): void {
      clearInterval(ticker);
      clearTimeout(timer);
      for (const listener of listeners) Deno.removeSignalListener(...listener);
      signal?.removeEventListener("abort", cancel);
    },
  };
  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancel();
  return stopping;
}
