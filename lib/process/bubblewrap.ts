import { entryAt, isWithin } from "../system/files.ts";
import { callProgram, findProgram } from "../system/programs.ts";
import type { Bounds, Mechanism, Mount } from "./mechanism.ts";
import { spawn } from "./spawn.ts";

const BASE = [
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
  ...["--unshare-pid", "--unshare-ipc", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
];

/** Bubblewrap's arguments for a mount. */
export function mountArguments({ copy, project, original }: Mount): string[] {
  return ["--ro-bind", project, original, "--bind", copy, project];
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
    async spawn(launch, bounds) {
      const args = [...await argumentsFor(bounds), "--chdir", launch.cwd, "--"];
      return spawn({ ...launch, command: [program, ...args, ...launch.command] });
    },
  };
}
