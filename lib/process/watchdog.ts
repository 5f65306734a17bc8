// Ends a command's whole process tree, even if the tool itself is killed.
//
// A daemon can leave its process group and clear its environment, but it keeps its resource limits.
// So each command gets a number of its own as the limit on file locks, which Linux does not enforce.
// A shell waits for its input to close, then kills the group and whatever carries that number.
import { callProgram } from "../system/programs.ts";

// SIGURG does nothing by default. A runtime that catches it writes the calls that it only counted.
const SWEEP = `
trap '' HUP INT TERM
number=$1 temporary=$2
signal_group() { [ -z "$group" ] || kill -s "$1" -- "-$group"; }
signal_marked() {
  seen=' ' again=yes
  while [ -n "$again" ]; do
    again=
    for file in $(grep -ls "^Max file locks  *$number " /proc/[0-9]*/limits); do
      pid=\${file#/proc/}; pid=\${pid%/limits}
      case $seen in *" $pid "*) continue ;; esac
      kill -s "$1" "$pid"; seen="$seen$pid " again=$2
    done
  done
}
relay() { signal_marked "$1"; [ "$seen" != ' ' ] || signal_group "$1"; }
read -r group
while read -r order; do
  case $order in
    warn) relay URG; sleep 0.4 ;;
    *) relay "$order" ;;
  esac
done
signal_group KILL; signal_marked KILL repeatedly
rmdir "$temporary" || { chmod -R u+rwX "$temporary"; rm -rf "$temporary"; }`;

/** Watches over one command. */
export interface Watchdog {
  /** The number by which the command's processes are known. */
  mark: string;
  /** Sends a signal to each of them once, and to none of the programs that confine them. */
  relay(signal: "INT" | "WINCH"): void;
  watch(pid: number): Promise<void>;
  /** Kills what is left of the tree and removes the temporary folder. It may be called again. */
  sweep(isStillRunning?: boolean): Promise<void>;
}

function windowsWatchdog(temporary: string): Watchdog {
  let root: number | undefined, swept: Promise<void> | undefined;
  const sweep = async (): Promise<void> => {
    if (root) await callProgram("taskkill", ["/T", "/F", "/PID", String(root)]);
    await Deno.remove(temporary, { recursive: true }).catch(() => {});
  };
  return {
    mark: "",
    relay: () => {},
    watch: (pid) => Promise.resolve(void (root = pid)),
    sweep: () => swept ??= sweep(),
  };
}

/** Starts a watchdog, ahead of its command. */
export function startWatchdog(temporary: string): Watchdog {
  if (Deno.build.os === "windows") return windowsWatchdog(temporary);
  const number = String(1e9 + crypto.getRandomValues(new Uint32Array(1))[0] % 1e9);
  const shell = new Deno.Command("/bin/sh", {
    args: ["-c", SWEEP, "ouroboros-watchdog", number, temporary],
    cwd: "/",
    env: { PATH: `/usr/bin:/bin:${Deno.env.get("PATH")}` },
    stdin: "piped",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn();
  const input = shell.stdin.getWriter();
  const tell = (line: string): Promise<void> => input.write(new TextEncoder().encode(`${line}\n`));
  const sweep = async (isStillRunning: boolean): Promise<void> => {
    if (isStillRunning) await tell("warn");
    await input.close();
    await shell.status;
  };
  let swept: Promise<void> | undefined;
  return {
    mark: number,
    relay: (signal) => void (swept ?? tell(signal)),
    watch: (pid) => tell(String(pid)),
    sweep: (isStillRunning = false) => swept ??= sweep(isStillRunning),
  };
}
