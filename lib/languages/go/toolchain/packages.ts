import { join } from "node:path";
import type { Package, PlannedRun } from "../../../instrument/language.ts";
import { entryAt, writeAtomically } from "../../../system/files.ts";
import { textOf } from "../../../system/surroundings.ts";
import { askGo } from "./go_command.ts";

const COPIES = ".ouroboros_packages/go/";

/** Whether a name is a module's path, a package in it, or its last parts without the version. */
function namesModule(name: string, path: string): boolean {
  return `${name}/`.startsWith(`${path}/`) || path.replace(/[/.]v\d+$/, "").endsWith(`/${name}`);
}

/** A module that the project requires, in its vendor folder or in the module cache. */
export async function findPackage(
  name: string,
  { project, environment }: Pick<PlannedRun, "project" | "environment">,
): Promise<Package | undefined> {
  const required = [...textOf(join(project, "go.mod")).matchAll(/([^\s"]+)"?[ \t]+v\d/g)];
  const path = required.map(([, path]) => path).filter((path) => namesModule(name, path))
    .sort((a, b) => b.length - a.length)[0] ?? name;
  if (!/^\w[\w.~/-]*$/.test(path) || path.includes("..")) return undefined;
  const vendored = join(project, "vendor", path);
  if (entryAt(join(project, "vendor/modules.txt")) && entryAt(vendored)) {
    return { name, installedAt: vendored, label: `vendor/${path}` };
  }
  if (!["go.mod", "go.work"].some((file) => entryAt(join(project, file)))) return undefined;
  const listing = [
    "list",
    "-mod=readonly",
    "-e",
    "-m",
    "-f",
    "{{if not .Main}}{{.Dir}}{{end}}",
    path,
  ];
  const installedAt = (await askGo(listing, project, environment)).stdout.trim();
  return installedAt ? { name, installedAt, label: COPIES + path } : undefined;
}

/** Makes the copy of the project build with the wrapped copies of modules. */
export async function replacePackages({ packages, copy, environment }: PlannedRun): Promise<void> {
  const kind = entryAt(join(copy, "go.work")) ? "work" : "mod";
  for (const { label } of packages.filter(({ label }) => label.startsWith(COPIES))) {
    const path = label.slice(COPIES.length), manifest = join(copy, label, "go.mod");
    if (!entryAt(manifest)) writeAtomically(manifest, `module ${path}\n`);
    // Written anew, so that a link to the user's own file is not followed.
    writeAtomically(join(copy, `go.${kind}`), textOf(join(copy, `go.${kind}`)));
    await askGo([kind, "edit", `-replace=${path}=./${label}`, `go.${kind}`], copy, environment);
  }
}
