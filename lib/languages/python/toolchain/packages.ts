import { basename, delimiter, dirname, join, resolve } from "node:path";
import type { Package, PlannedRun } from "../../../instrument/language.ts";
import { entryAt, ifPresent, isWithin } from "../../../system/files.ts";
import { callProgram, findProgram } from "../../../system/programs.ts";

type Surroundings = Pick<PlannedRun, "project" | "environment" | "command">;

function namesIn(folder: string): string[] {
  return ifPresent(() => [...Deno.readDirSync(folder)].map(({ name }) => name)) ?? [];
}

/** The site-packages of the virtualenvs that the command names, that is active, or in the project. */
function virtualenvFolders({ project, environment, command = [] }: Surroundings): string[] {
  const programs = command.flatMap((word) => word.split(/\s+/))
    .filter((word) => basename(dirname(word)) === "bin");
  const prefixes = [...programs.map((word) => join(word, "../..")), environment.VIRTUAL_ENV];
  return [...prefixes, ".venv", "venv"].filter(Boolean).flatMap((prefix) => {
    const lib = resolve(project, prefix, "lib");
    return namesIn(lib).map((version) => join(lib, version, "site-packages"));
  });
}

/** Asks a Python for its search path, unless it is the project's: that may run only confined. */
async function searchPath({ project, command = [] }: Surroundings): Promise<string[]> {
  const named = command.filter((word) => /^python[\d.]*$/.test(word));
  const python = findProgram([...named, "python3", "python"]);
  if (!python || isWithin(python, project)) return [];
  const script = "import sys; print(*sys.path[1:], sep='\\n')";
  return (await callProgram(python, ["-E", "-B", "-c", script])).stdout.split(/\r?\n/);
}

/** The names of what a distribution, such as PyYAML, installed in a folder. */
function installedBy(name: string, folder: string): string[] {
  const prefix = `${name.toLowerCase().replace(/[-.]/g, "_")}-`;
  const info = namesIn(folder).find((each) => each.toLowerCase().startsWith(prefix));
  const record = info && ifPresent(() => Deno.readTextFileSync(join(folder, info, "RECORD")));
  return record ? record.match(/^[a-z]\w*(?=\/__init__\.py,)|^[a-z]\w*\.py(?=,)/gim) ?? [] : [];
}

/** A package or module, by the name with which it is imported or installed. */
export async function findPackage(name: string, run: Surroundings): Promise<Package | undefined> {
  if (!/^\w[\w.-]*$/.test(name)) return undefined;
  const own = (run.environment.PYTHONPATH ?? "").split(delimiter).filter(Boolean)
    .map((folder) => resolve(run.project, folder));
  const path = name.replaceAll(".", "/");
  for (const folder of [...own, ...virtualenvFolders(run), ...await searchPath(run)]) {
    if (!folder || !entryAt(folder)?.isDirectory) continue;
    const found = [path, `${path}.py`, ...installedBy(name, folder)]
      .find((each) => entryAt(join(folder, each)));
    if (found) return { name, installedAt: join(folder, found), label: `site-packages/${found}` };
  }
}
