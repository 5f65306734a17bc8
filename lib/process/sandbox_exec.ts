import { findProgram } from "../system/programs.ts";
import type { Bounds, Mechanism } from "./mechanism.ts";
import { spawn } from "./spawn.ts";

/** The arguments of macOS's `sandbox-exec`. Paths go in as parameters, so they stay text. */
function sandboxArguments({ writable, unreadable, network }: Bounds): string[] {
  const paths = [...writable, ...unreadable];
  const below = (some: string[]): string =>
    some.map((path) => `(subpath (param "P${paths.indexOf(path)}"))`).join(" ");
  const profile = [
    "(version 1) (allow default)",
    "(deny file-write*)",
    `(allow file-write* ${below(writable)} (literal "/dev/null") (literal "/dev/zero")`,
    '  (literal "/dev/ptmx") (literal "/dev/dtracehelper") (regex #"^/dev/(tty|fd/)"))',
    unreadable.length ? `(deny file-read* ${below(unreadable)})` : "",
    "(deny signal) (allow signal (target same-sandbox))",
    "(deny appleevent-send) (deny lsopen)",
    network ? "" : "(deny network-outbound)",
    network ? "" : `(allow network-outbound (remote ip "localhost:*") ${below(writable)})`,
  ];
  return [...paths.flatMap((path, at) => ["-D", `P${at}=${path}`]), "-p", profile.join("\n")];
}

/** The sandbox that macOS comes with. */
export function findSandboxExec(): Mechanism | undefined {
  const program = findProgram(["sandbox-exec"], ["/usr/bin"]);
  if (!program) return undefined;
  return {
    name: "sandbox-exec",
    canMount: false,
    enforcement: {
      network: "the machine's loopback only",
      alsoWritable: [],
      gaps: ["requests to system services", "ending a descendant that leaves its process group"],
    },
    spawn: (launch, bounds) =>
      Promise.resolve(
        spawn({ ...launch, command: [program, ...sandboxArguments(bounds), ...launch.command] }),
      ),
  };
}
