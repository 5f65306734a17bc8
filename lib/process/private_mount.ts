import { callProgram, findProgram } from "../system/programs.ts";
import { mountArguments } from "./bubblewrap.ts";
import type { Mount } from "./mechanism.ts";

const MOUNT_AND_RUN = `set -e
while [ "$1" != -- ]; do mount --rbind "$1" "$1"; mount -o remount,bind,ro "$1"; shift; done; shift
mount --rbind "$2" "$3"
[ -z "$4" ] || mount --bind "$2/$4" "$3/$4"
mount -o remount,bind,ro "$3"
mount --bind "$1" "$2"
cd "$2"; shift 4; exec "$@"`;

/** The words to put before an unconfined command so that it alone sees `mount`, where that can be. */
export async function mountPrefix(mount: Mount): Promise<string[] | undefined> {
  if (Deno.build.os !== "linux") return undefined;
  const { copy, project, original, except = "" } = mount;
  const script = [
    "/bin/sh",
    "-c",
    MOUNT_AND_RUN,
    "sh",
    ...mount.readOnly,
    "--",
    copy,
    project,
    original,
    except,
  ];
  // An ordinary user needs capabilities to mount, and the command must not inherit them.
  const unshare = Deno.uid() === 0 ? script : [
    ...["--map-current-user", "--keep-caps", ...script],
    ...["setpriv", "--ambient-caps=-all", "--inh-caps=-all"],
  ];
  const ways = [
    ["bwrap", "--dev-bind", "/", "/", ...mountArguments(mount), "--chdir", project, "--"],
    ["unshare", "--mount", ...unshare],
  ];
  for (const [name, ...args] of ways) {
    const program = findProgram([name]);
    const works = program &&
      (await callProgram(program, [...args, "/bin/sh", "-c", ":"])).code === 0;
    if (works) return [program, ...args];
  }
}
