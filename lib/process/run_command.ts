import { resolve } from "node:path";
import { gathered } from "../languages/list.ts";
import { refusals } from "../refusal.ts";
import { ifPresent, removeTree } from "../system/files.ts";
import type { HeadAndTail } from "../system/head_and_tail.ts";
import { findProgram, searchFolders } from "../system/programs.ts";
import { streamsAreOne } from "../system/streams.ts";
import { type Confinement, describeConfinement, UNCONFINED } from "./confinement.ts";
import { credentialStores, secretVariables } from "./credentials.ts";
import { launched } from "./launcher.ts";
import type { Bounds, Mechanism, Mount } from "./mechanism.ts";
import { OutputPump, type Rename } from "./output.ts";
import type { Policy } from "./policy.ts";
import { type Launch, spawn, type Spawned } from "./spawn.ts";
import { watchForStop } from "./stopping.ts";
import { prepareCache, sharedCacheOr, toolVariables } from "./tool_caches.ts";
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
  /** Told where the trace grows, just before the command starts. */
  onStart?(trace: string): void;
}

/** How a command ended. */
export interface CommandOutcome {
  returncode: number;
  signal?: string;
  timed_out: boolean;
  cancelled: boolean;
  stdout: HeadAndTail;
  stderr: HeadAndTail;
  /** Output went straight to a terminal, and is not in `stdout` or `stderr`. */
  wasUnseen?: true;
  confinement: Confinement;
  /** What is missing from the trace, through no choice of ours. */
  lost?: string;
}

/** What `timeout(1)` and a shell's Ctrl-C give. */
const EXIT_STATUS = { timed_out: 124, cancelled: 130 };

function locate({ command: [name], cwd, env, mount }: CommandRequest): string {
  const from = mount?.copy ?? cwd;
  const isPath = /[\\/]/.test(name);
  const folders = isPath ? [""] : searchFolders(env.PATH ?? env.Path).map((f) => resolve(from, f));
  // Under a mount, a link in the copy leads somewhere only once the command has started.
  const found = findProgram([isPath ? resolve(from, name) : name], folders) ??
    (isPath ? findProgram([resolve(cwd, name)], folders) : undefined);
  if (found) return found;
  throw refusals.noSuchProgram(name, isPath);
}

function allowedPath(path: string): string {
  const real = ifPresent(() => Deno.realPathSync(path));
  if (!real) throw refusals.noSuchWritable(path);
  return real;
}

/** The streams that the command gets as they are. A pipe between would hide the terminal from it. */
function terminalStreams(request: CommandRequest): Pick<Launch, "stdout" | "stderr"> {
  const isFree = request.passStreams && !request.mechanism && !request.outputFile;
  const names = (["stdout", "stderr"] as const).filter((name) => isFree && Deno[name].isTerminal());
  return Object.fromEntries(names.map((name) => [name, "inherit"]));
}

async function start(
  request: CommandRequest,
  program: string,
  temporary: string,
  { mark }: Watchdog,
): Promise<[Spawned, Confinement]> {
  const { cwd, cache, policy, mechanism, mount, mountPrefix = [], passStreams } = request;
  const writable = [...request.writable, ...policy.allowWrite?.map(allowedPath) ?? []];
  const seenWritable = [...writable, ...(mount ? [mount.project] : [])];
  const place = { cwd, writable: seenWritable, isConfined: !!mechanism };
  const command = gathered("adjustCommand")
    .reduce((words, adjust) => adjust(words, place), request.command);
  const env: Record<string, string> = { ...request.env, PWD: cwd };
  // Two pipes would lose the order of what goes to one place.
  const isMerged = !!request.outputFile || (!!passStreams && streamsAreOne());
  const launch = (): Launch => ({
    command: [...mountPrefix, ...launched(command, mark, env, isMerged)],
    cwd,
    env,
    stdin: passStreams ? "inherit" : "null",
    ...terminalStreams(request),
  });
  if (!mechanism) return [spawn(launch()), UNCONFINED];

  prepareCache(cache);
  const network = policy.allowNetwork ?? false, sharedCache = sharedCacheOr(cache);
  const withheld = secretVariables(env, policy.allowEnv);
  for (const name of withheld) delete env[name];
  const folders = { cache, sharedCache, temporary, network };
  Object.assign(env, toolVariables({ command: [program, ...command.slice(1)], env, ...folders }));
  const bounds: Bounds = {
    writable: [...new Set([...writable, temporary, cache, sharedCache])],
    unreadable: credentialStores(),
    network,
    mount,
  };
  const child = await mechanism.spawn(launch(), bounds);
  return [child, describeConfinement(mechanism, bounds, withheld)];
}

/** Runs a command to its end or its timeout. No process of it is left afterwards. */
export async function runCommand(request: CommandRequest): Promise<CommandOutcome> {
  const program = locate(request), { outputFile, passStreams, rename } = request;
  if (outputFile) removeTree(outputFile);
  const output = outputFile ? Deno.openSync(outputFile, { append: true, createNew: true }) : null;
  const temporary = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ouroboros-" }));
  const watchdog = startWatchdog(temporary);
  // Deferred, so that the listeners are in place first.
  const started = Promise.resolve().then(async () => {
    const [child, confinement] = await start(request, program, temporary, watchdog);
    await watchdog.watch(child.pid);
    return { child, confinement };
  });
  const stopping = watchForStop(request, watchdog, started);
  try {
    const { child, confinement } = await started;
    const [stdout, stderr] = (["stdout", "stderr"] as const).map((name) =>
      new OutputPump(child[name], output ?? (passStreams ? Deno[name] : undefined), rename)
    );
    const { code, signal } = await child.status;
    const { why, wasInterrupted } = stopping;
    await Promise.all([watchdog.sweep(), stdout.drain(), stderr.drain()]);
    return {
      returncode: why ? EXIT_STATUS[why] : code,
      ...(signal && { signal }),
      timed_out: why === "timed_out",
      cancelled: why ? why === "cancelled" : wasInterrupted && code !== 0,
      stdout: stdout.kept,
      stderr: stderr.kept,
      ...(Object.keys(terminalStreams(request)).length > 0 && { wasUnseen: true }),
      confinement,
    };
  } finally {
    stopping.end();
    output?.close();
    await watchdog.sweep();
  }
}
