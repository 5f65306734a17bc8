// A module of the project that is also vendored is built from `vendor`, so its wrapping must go there.
import { join, posix } from "node:path";
import type { PlannedFunction, PlannedRun } from "../../../instrument/language.ts";
import {
  entryAt,
  foldersAbove,
  ifPresent,
  isWithin,
  slashedRelative,
  writeAtomically,
} from "../../../system/files.ts";
import { Searches } from "../../../system/searches.ts";
import { entriesOf, textOf } from "../../../system/surroundings.ts";
import { RUN_FOLDER } from "../emit/linkage.ts";
import { aliasOf, type GoModule, moduleOf } from "./facts.ts";

/** A wrapped file that has a twin in a vendor folder of the copy. */
interface Twin {
  label: string;
  functions: PlannedFunction[];
  module: GoModule;
  vendor: string;
  path: string;
  /** Why the wrapped file cannot stand in for it. */
  obstacle?: string;
}

function twinsOf({ files, copy, project }: PlannedRun): Twin[] {
  const above = new Set(files.flatMap(({ label }) => foldersAbove(join(copy, label), copy)));
  const vendors = [...above].map((folder) => join(folder, "vendor"))
    .filter((vendor) => entryAt(join(vendor, "modules.txt")));
  const searches = new Searches();
  return vendors.flatMap((vendor) =>
    files.flatMap(({ label, functions }) => {
      const source = join(copy, label), own = moduleOf(source, copy);
      if (!own) return [];
      const module = {
        ...own,
        name: searches.once(aliasOf, own.folder, own.name, copy) ?? own.name,
      };
      const path = join(vendor, module.name, slashedRelative(module.folder, source));
      const twin = slashedRelative(copy, path), real = ifPresent(() => Deno.realPathSync(path));
      if (!real || !entryAt(join(project, twin))) return [];
      const obstacle = !isWithin(real, copy)
        ? `it is built from ${twin}, which is linked and not copied`
        : textOf(join(project, twin)) !== textOf(join(project, label))
        ? `it is built from ${twin}, which differs from it; run go mod vendor`
        : undefined;
      return [{ label, functions, module, vendor, path, obstacle }];
    })
  );
}

function vendorHelper({ module, vendor }: Twin): void {
  const from = join(module.folder, RUN_FOLDER), helper = posix.join(module.name, RUN_FOLDER);
  for (const { name } of entriesOf(from).filter(({ name }) => name.endsWith(".go"))) {
    writeAtomically(join(vendor, helper, name), textOf(join(from, name)));
  }
  const list = join(vendor, "modules.txt"), lines = textOf(list).split("\n");
  const heading = lines.findIndex((line) => line.startsWith(`# ${module.name} `));
  if (heading < 0 || lines.includes(helper)) return;
  lines.splice(heading + (lines[heading + 1].startsWith("##") ? 2 : 1), 0, helper);
  writeAtomically(list, lines.join("\n"));
}

/** Puts wrapped files, and their helpers, in place of their vendored twins. */
export function wrapVendored(run: PlannedRun): void {
  const twins = twinsOf(run).filter(({ obstacle }) => !obstacle);
  for (const { label, path } of twins) {
    writeAtomically(path, Deno.readFileSync(join(run.copy, label)));
  }
  const byModule = Map.groupBy(twins, ({ vendor, module }) => join(vendor, module.name));
  for (const [twin] of byModule.values()) vendorHelper(twin);
}

/** The functions that may have run from a plain twin. */
export function vendoredGaps(run: PlannedRun): object[] {
  return twinsOf(run).flatMap(({ label: file, functions, obstacle: why }) =>
    why ? functions.map(({ name, line }) => ({ p: "gap", fn: name, file, line, why })) : []
  );
}
