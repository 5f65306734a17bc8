// What the tool uses of current Deno and 1.37 lacks, for Linux. It runs first in every thread.
// deno-lint-ignore-file no-deprecated-deno-api
import { Buffer } from "node:buffer";
import fs from "node:fs";
import process from "node:process";
import { clearImmediate, setImmediate } from "node:timers";
import "./change_time.ts";

Object.assign(globalThis, { Buffer, process, setImmediate, clearImmediate, global: globalThis });

Object.defineProperty(process, "argv0", {
  get: (): string => Deno.readTextFileSync("/proc/self/cmdline").split("\0")[0],
});

for (const stream of [Deno.stdin, Deno.stdout, Deno.stderr]) {
  Object.assign(stream, { isTerminal: (): boolean => Deno.isatty(stream.rid) });
}

Object.assign(Deno.FsFile.prototype, {
  lock(this: Deno.FsFile, exclusive?: boolean): Promise<void> {
    return Deno.flock(this.rid, exclusive);
  },
});

// Revoking `net` makes this Deno panic, so its binary keeps that permission.
Deno.permissions.revokeSync = Deno.permissions.querySync;

// isomorphic-git tries `readFile()` to see if it gets a promise, and here the failure goes uncaught.
const { readFile } = fs.promises;
Object.assign(fs.promises, {
  readFile: (...args: Parameters<typeof readFile>): Promise<unknown> =>
    args[0] === undefined ? Promise.reject(new TypeError("No path.")) : readFile(...args),
});

Object.assign(AbortSignal, {
  any(signals: AbortSignal[]): AbortSignal {
    const either = new AbortController();
    for (const signal of signals) {
      const abort = (): void => either.abort(signal.reason);
      if (signal.aborted) abort();
      else signal.addEventListener("abort", abort, { signal: either.signal });
    }
    return either.signal;
  },
});

/** A new child leads no group, so `setsid` becomes the command and the process id stays true. */
class DetachableCommand extends Deno.Command {
  constructor(program: string | URL, options: Deno.CommandOptions & { detached?: boolean } = {}) {
    const args = options.args ?? [];
    super(options.detached ? "/usr/bin/setsid" : program, {
      ...options,
      args: options.detached ? [String(program), ...args] : args,
    });
  }
}
Object.assign(Deno, { Command: DetachableCommand });
