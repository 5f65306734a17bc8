/** A process to start. */
export interface Launch {
  command: string[];
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  stdin: "inherit" | "null";
  /** A stream that goes straight to our own reads as empty. */
  stdout?: "inherit";
  stderr?: "inherit";
}

/** A process that has started, in a session of its own. */
export interface Spawned {
  pid: number;
  stdout: ReadableStream<Uint8Array>;
  stderr: ReadableStream<Uint8Array>;
  status: Promise<{ code: number; signal: string | null }>;
}

/** Starts a process from this thread. */
export function spawn({ command: [program, ...args], ...options }: Launch): Spawned {
  const child = new Deno.Command(program, {
    ...options,
    args,
    clearEnv: true,
    stdout: options.stdout ?? "piped",
    stderr: options.stderr ?? "piped",
    // Its own session makes it one group to kill, and keeps it from typing into our terminal.
    detached: Deno.build.os !== "windows",
  }).spawn();
  const streamOf = (name: "stdout" | "stderr"): ReadableStream<Uint8Array> =>
    options[name] ? new Blob().stream() : child[name];
  return {
    pid: child.pid,
    status: child.status,
    stdout: streamOf("stdout"),
    stderr: streamOf("stderr"),
  };
}
