import { resolve } from "node:path";
import { Refusal } from "../refusal.ts";
import { ifPresent, removeTree } from "../system/files.ts";
import type { HeadAndTail } from "../system/head_and_tail.ts";
import { findProgram, searchFolders } from "../system/programs.ts";
import { type Confinement, describeConfinement, UNCONFINED } from "./confinement.ts";
import { credentialStores, secretVariables } from "./credentials.ts";
import { withDenoPermissions } from "./deno_permissions.ts";
import type { Bounds, Mechanism, Mount } from "./mechanism.ts";
import { OutputPump, type Rename } from "./output.ts";
import type { Policy } from "./policy.ts";
import { type Launch, spawn, type Spawned } from "./spawn.ts";
import { prepareCache, toolVariables } from "./tool_caches.ts";
import { startWatchdog, type Watchdog } from "./watchdog.ts";

/** A user's or an agent's command, and how to run it. */
export interface CommandRequest {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  /** What the command is meant to change. */
  writable: string[];
  /** The project's cache, for build tools under confinement. */
  cache: string;
  policy: Policy;
  /** Absent if the command is not confined. */
  mechanism?: Mechanism;
  /** With a mechanism, what it should mount; without, the words that do the mounting. */
  mount?: Mount;
  mountPrefix?: string[];
  rename?: Rename;
  /** In seconds. */
  timeout?: number;
  signal?: AbortSignal;
  progress?: (message: string) => void;
  passStreams?: boolean;
  /** Gets the whole output. Both streams are then one, and count as `stdout`. */
  outputFile?: string;
}

/** How a command ended. */
export interface CommandOutcome {
  returncode: number;
  signal?: string;
  timed_out: boolean;
  cancelled: boolean;
  stdout: HeadAndTail;
  stderr: HeadAndTail;
  confinement: Confinement;
}

/** What `timeout(1)` and a shell's Ctrl-C give. */
const EXIT_TIMED_OUT = 124, EXIT_CANCELLED = 130;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function locate({ command: [name], cwd, env, mount }: CommandRequest): string {
  const from = mount?.copy ?? cwd;
  const isPath = /[\\/]/.test(name);
  const folders = isPath ? [""] : searchFolders(env.PATH ?? env.Path).map((f) => resolve(from, f));
  // Under a mount, a link in the copy leads somewhere only once the command has started.
  const found = findProgram([isPath ? resolve(from, name) : name], folders) ??
    (isPath ? findProgram([resolve(cwd, name)], folders) : undefined);
  if (found) return found;
  const remedy = /\s/.test(name)
    ? 'Give the program and each argument as separate words, or use ["sh", "-c", "…"].'
    : isPath
    ? "Check the path, and that the file is executable."
    : "Install it, or give its path.";
  throw new Refusal(`The program "${name}" was not found${isPath ? "" : " on PATH"}. ${remedy}`);
}

function allowedPath(path: string): string {
  const real = ifPresent(() => Deno.realPathSync(path));
  if (!real) {
    throw new Refusal(`--allow-write names ${path}, which does not exist. Create it first.`);
  }
  return real;
}

async function start(
  request: CommandRequest,
  program: string,
  temporary: string,
  watchdog: Watchdog,
): Promise<[Spawned, Confinement]> {
  const { cwd, cache, policy, mechanism, mount, mountPrefix = [] } = request;
  const writable = [...request.writable, ...policy.allowWrite?.map(allowedPath) ?? []];
  const seenWritable = [...writable, ...(mount ? [mount.project] : [])];
  const command = withDenoPermissions(request.command, cwd, seenWritable, !!mechanism);
  const merged = request.outputFile && Deno.build.os !== "windows"
    ? ["/bin/sh", "-c", 'exec "$@" 2>&1', "sh", ...command]
    : command;
  const env: Record<string, string> = { ...request.env, PWD: cwd };
  const launch: Launch = { command, cwd, env, stdin: request.passStreams ? "inherit" : "null" };
  if (!mechanism) {
    return [spawn({ ...launch, command: watchdog.mark([...mountPrefix, ...merged]) }), UNCONFINED];
  }

  prepareCache(cache);
  const network = policy.allowNetwork ?? false;
  const withheld = secretVariables(env, policy.allowEnv);
  for (const name of withheld) delete env[name];
  Object.assign(
    env,
    toolVariables([program, ...command.slice(1)], env, { cache, temporary, network }),
  );
  const bounds: Bounds = {
    writable: [...writable, temporary, cache],
    unreadable: credentialStores(),
    network,
    mount,
  };
  const child = await mechanism.spawn({ ...launch, command: watchdog.mark(merged) }, bounds);
  return [child, describeConfinement(mechanism, bounds, withheld)];
}

/** Calls `stop` on a timeout, a cancellation or Ctrl-C, until the returned function is called. */
function watchForStop(
  { timeout, signal, progress, passStreams }: CommandRequest,
  stop: (why: "timed_out" | "cancelled") => void,
): () => void {
  const cancel = (): void => stop("cancelled");
  const startedAt = performance.now();
  const ticker = setInterval(() => {
    if (!passStreams) {
      progress?.(`running for ${Math.round((performance.now() - startedAt) / 1000)} s`);
    }
  }, 1000);
  const delay = Math.min((timeout ?? Infinity) * 1000, LONGEST_TIMER_MS);
  const timer = timeout === undefined ? undefined : setTimeout(() => stop("timed_out"), delay);
  // The command has a session of its own, so the terminal's signals reach only us.
  const relayed: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM"];
  const signals = passStreams ? relayed : [];
  for (const name of signals) Deno.addSignalListener(name, cancel);
  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancel();
  return () => {
    clearInterval(ticker);
    clearTimeout(timer);
    for (const name of signals) Deno.removeSignalListener(name, cancel);
    signal?.removeEventListener("abort", cancel);
  };
}

/** Runs a command to its end or its timeout. No process of it is left afterwards. */
export async function runCommand(request: CommandRequest): Promise<CommandOutcome> {
  const program = locate(request), { outputFile } = request;
  if (outputFile) removeTree(outputFile);
  const output = outputFile ? Deno.openSync(outputFile, { append: true, createNew: true }) : null;
  const temporary = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ouroboros-" }));
  const watchdog = startWatchdog(temporary);
  let stopWatching = (): void => {};
  try {
    request.progress?.("");
    const [child, confinement] = await start(request, program, temporary, watchdog);
    await watchdog.watch(child.pid);
    const { passStreams, rename } = request;
    const stdout = new OutputPump(
      child.stdout,
      output ?? (passStreams ? Deno.stdout : undefined),
      rename,
    );
    const stderr = new OutputPump(
      child.stderr,
      output ?? (passStreams ? Deno.stderr : undefined),
      rename,
    );
    let stopped: "timed_out" | "cancelled" | undefined;
    stopWatching = watchForStop(request, (why) => {
      stopped ??= why;
      watchdog.sweep(true);
    });
    const { code, signal } = await child.status;
    const [timed_out, cancelled] = [stopped === "timed_out", stopped === "cancelled"];
    await Promise.all([watchdog.sweep(), stdout.drain(), stderr.drain()]);
    return {
      returncode: timed_out ? EXIT_TIMED_OUT : cancelled ? EXIT_CANCELLED : code,
      ...(signal && { signal }),
      timed_out,
      cancelled,
      stdout: stdout.kept,
      stderr: stderr.kept,
      confinement,
    };
  } finally {
    stopWatching();
    output?.close();
    await watchdog.sweep();
  }
}
