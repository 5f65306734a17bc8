import { join } from "node:path";
import { refusals } from "../refusal.ts";
import { entryAt, isWithin } from "../system/files.ts";
import { callProgram, findProgram } from "../system/programs.ts";
import type { Bounds, Mechanism, Mount } from "./mechanism.ts";
import { type Launch, spawn, type Spawned } from "./spawn.ts";

const MOST_ATTEMPTS = 5;

const BASE = [
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
  ...["--unshare-pid", "--unshare-ipc", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
];

/** Bubblewrap's arguments for a mount. */
export function mountArguments({ copy, project, original, except, readOnly }: Mount): string[] {
  const writable = except ? ["--bind", join(project, except), join(original, except)] : [];
  const guarded = readOnly.flatMap((path) => ["--ro-bind", path, path]);
  return [...guarded, "--ro-bind", project, original, ...writable, "--bind", copy, project];
}

/** A read-only mount does not stop a connection, and a daemon such as Docker's writes anywhere. */
async function listeningSockets(): Promise<string[]> {
  // Deno keeps /proc from a program that lacks any one permission.
  const { stdout } = await callProgram("/bin/sh", ["-c", "cat /proc/net/unix"]);
  const paths = new Set(stdout.split("\n").map((line) => /^(?:\S+\s+){7}(\/.*)/.exec(line)?.[1]));
  return [...paths].flatMap((path) => {
    try {
      const real = Deno.realPathSync(path!);
      return entryAt(real)?.isSocket && !isWithin(real, "/dev") ? [real] : [];
    } catch {
      return []; // What we cannot reach, the command cannot either.
    }
  });
}

async function argumentsFor({ writable, unreadable, network, mount }: Bounds): Promise<string[]> {
  const sockets = (await listeningSockets())
    .filter((socket) => !writable.some((path) => isWithin(socket, path)));
  const hidden = [...unreadable, ...sockets].map((path) => ({
    isFolder: entryAt(path)?.isDirectory,
    path: mount && isWithin(path, mount.project)
      ? path.replace(mount.project, mount.original)
      : path,
  }));
  return [
    ...BASE,
    // Root's files stay open to root, as far as the mounts allow.
    ...(Deno.uid() === 0 ? ["--cap-add", "CAP_DAC_OVERRIDE"] : []),
    ...(network ? [] : ["--unshare-net"]),
    ...writable.flatMap((path) => ["--bind", path, path]),
    ...(mount ? mountArguments(mount) : []),
    ...hidden.flatMap(({ path, isFolder }) =>
      isFolder ? ["--tmpfs", path, "--remount-ro", path] : ["--ro-bind", "/dev/null", path]
    ),
  ];
}

/** Gives the process once its first byte shows that the sandbox stands, or else why it does not. */
async function onceStarted(child: Spawned): Promise<Spawned | string> {
  const { pid, stderr, status } = child;
  const reader = child.stdout.getReader();
  const { value: first } = await reader.read();
  reader.releaseLock();
  if (!first) return (await Promise.all([new Response(stderr).text(), status]))[0].trim();
  const rest = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => controller.enqueue(first.subarray(1)),
  });
  return { pid, stderr, status, stdout: child.stdout.pipeThrough(rest) };
}

async function spawnInside(program: string, launch: Launch, bounds: Bounds): Promise<Spawned> {
  const announced = ["/bin/sh", "-c", 'printf .; exec "$@"', "sh", ...launch.command];
  // A socket that we meant to hide may be gone by the time bubblewrap gets to it.
  for (let attempt = 1;; attempt++) {
    const args = [...await argumentsFor(bounds), "--chdir", launch.cwd, "--", ...announced];
    const started = await onceStarted(spawn({ ...launch, command: [program, ...args] }));
    if (typeof started !== "string") return started;
    if (attempt === MOST_ATTEMPTS) throw refusals.bubblewrapFailed(started);
  }
}

/** Bubblewrap, if it is installed and the system lets it make namespaces. */
export async function findBubblewrap(): Promise<Mechanism | undefined> {
  const program = findProgram(["bwrap"]);
  const trial = [...BASE, "--unshare-net", "/bin/sh", "-c", ":"];
  if (!program || (await callProgram(program, trial)).code !== 0) return undefined;
  return {
    name: "bubblewrap",
    canMount: true,
    enforcement: {
      network: "a private loopback only",
      alsoWritable: [],
      gaps: ["connections to Unix sockets that other programs open after the command starts"],
    },
    spawn: (launch, bounds) => spawnInside(program, launch, bounds),
  };
}
