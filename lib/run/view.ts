// How the command sees the copy: mounted over the project where that can be.
import { dirname, join, relative, resolve } from "node:path";
import { gathered } from "../languages/list.ts";
import type { Mechanism } from "../process/mechanism.ts";
import { mountPrefix } from "../process/private_mount.ts";
import type { CommandRequest } from "../process/run_command.ts";
import { ancestry, entryAt, ifPresent, isWithin, removeTree } from "../system/files.ts";
import { textOf } from "../system/surroundings.ts";
import { VERSION_CONTROL } from "../workspace/folder_kinds.ts";
import type { View } from "./listing.ts";
import type { Scratch } from "./scratch.ts";

/** The records of version control that lie outside the project, where a commit would store wrapped code. */
function outerRepositories(project: string): string[] {
  const marks = ancestry(project).flatMap((folder) =>
    VERSION_CONTROL.map((name) => join(folder, name))
  );
  const pointedAt = (folder: string, file: string): string[] => {
    const target = textOf(file).replace(/^gitdir: /, "").trim();
    return target ? [resolve(folder, target)] : [];
  };
  const found = [...marks, Deno.env.get("GIT_DIR") ?? []].flat().filter((path) => entryAt(path))
    .flatMap((path) => entryAt(path)!.isFile ? pointedAt(dirname(path), path) : [path])
    .flatMap((folder) => [folder, ...pointedAt(folder, join(folder, "commondir"))])
    .flatMap((folder) => ifPresent(() => Deno.realPathSync(folder)) ?? []);
  return [...new Set(found)].filter((folder) => !isWithin(folder, project));
}

/** The view, and what makes it so. An unconfined command's `trace` stays writable. */
export async function arrangeView(
  { project, copy, original }: Scratch,
  mechanism: Mechanism | undefined,
  trace: string | undefined,
): Promise<[View, Pick<CommandRequest, "mount" | "mountPrefix" | "rename">]> {
  const except = !mechanism && trace && isWithin(trace, project)
    ? relative(project, trace)
    : undefined;
  const mount = { copy, project, original, except, readOnly: outerRepositories(project) };
  const prefix = mechanism ? undefined : await mountPrefix(mount);
  return (mechanism?.canMount ?? prefix)
    ? [
      { project, visibleAt: project, originalAt: original, isProtected: true },
      { mount, mountPrefix: prefix },
    ]
    : [
      { project, visibleAt: copy, originalAt: project, isProtected: !!mechanism },
      { rename: [copy, project] },
    ];
}

/** Some languages look for packages in the folders above, which the copy does not have. */
export function linkOuterPackages({ project, copy }: Scratch): void {
  for (const name of gathered("dependencyFolders").flatMap((kind) => kind.alsoAbove ?? [])) {
    const link = join(dirname(copy), name);
    const outer = ancestry(dirname(project)).map((folder) => join(folder, name)).find(entryAt);
    if (link === copy) continue;
    removeTree(link);
    if (outer) Deno.symlinkSync(outer, link);
  }
}
