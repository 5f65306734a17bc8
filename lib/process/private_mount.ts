import { callProgram, findProgram } from "../system/programs.ts";
import { mountArguments } from "./bubblewrap.ts";
import type { Mount } from "./mechanism.ts";

const MOUNT_AND_RUN =
  'mount --rbind "$2" "$3" && mount -o remount,bind,ro "$3" && mount --bind "$1" "$2" && ' +
  'cd "$2" && shift 3 && exec "$@"';

/** The words to put before an unconfined command so that it alone sees `mount`, where that can be. */
export async function mountPrefix(mount: Mount): Promise<string[] | undefined> {
  if (Deno.build.os !== "linux") return undefined;
  const { copy, project, original } = mount;
  const asUser = Deno.uid() === 0 ? [] : ["--map-current-user", "--keep-caps"];
  const ways = [
    ["bwrap", "--dev-bind", "/", "/", ...mountArguments(mount), "--chdir", project, "--"],
    [
      "unshare",
      "--mount",
      ...asUser,
      "/bin/sh",
      "-c",
      MOUNT_AND_RUN,
      "sh",
      copy,
      project,
      original,
    ],
  ];
  for (const [name, ...args] of ways) {
    const program = findProgram([name]);
    const works = program &&
      (await callProgram(program, [...args, "/bin/sh", "-c", ":"])).code === 0;
    if (works) return [program, ...args];
  }
}
