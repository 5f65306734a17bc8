/** A process to start. */
export interface Launch {
  command: string[];
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  stdin: "inherit" | "null";
}

/** A process that has started, in a session of its own. */
export interface Spawned {
  pid: number;
  stdout: ReadableStream<Uint8Array>;
  stderr: ReadableStream<Uint8Array>;
  status: Promise<{ code: number; signal: string | null }>;
}

/** Starts a process from this thread, with piped output. */
export function spawn({ command: [program, ...args], ...options }: Launch): Spawned {
  return new Deno.Command(program, {
    ...options,
    args,
    clearEnv: true,
    stdout: "piped",
    stderr: "piped",
    // Its own session makes it one group to kill, and keeps it from typing into our terminal.
    detached: Deno.build.os !== "windows",
  }).spawn();
}
