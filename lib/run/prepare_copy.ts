// Makes the scratch copy current and wrapped, redoing only what changed.
import { basename, dirname, join } from "node:path";
import type { CapturePlan } from "../instrument/capture.ts";
import { shortHash } from "../instrument/text.ts";
import { LANGUAGES } from "../languages/list.ts";
import { orRefusal, Refusal } from "../refusal.ts";
import { entryAt, removeTree, slashedRelative, stampOf, writeAtomically } from "../system/files.ts";
import { textOf } from "../system/surroundings.ts";
import { installHelpers } from "../workspace/helpers.ts";
import { languageOfPath, readSourceFile, type SourceFile } from "../workspace/source_files.ts";
import { wrapFiles, type WrapJob, type WrappedFile } from "../workspace/wrap_files.ts";
import { copyFiles } from "./copy_files.ts";
import { type Ledger, type Prepared, saveLedger, takeLedger } from "./ledger.ts";
import type { Listing, WantedFile, WantedFolder } from "./listing.ts";
import { mirrorOddNames, mirrorStructure } from "./mirror.ts";
import { runPlan } from "./run_plan.ts";
import type { Scratch } from "./scratch.ts";
import { fileSelector, type Narrowing } from "./selection.ts";
import { plainTextPath } from "./source_records.ts";
import { TOOL_STAMP } from "./tool_stamp.ts";

/** The selected sources by relative path, and how many had to be wrapped this time. */
export interface PreparedCopy {
  sources: Map<string, Prepared>;
  rewrapped: number;
  /** When copying gave way to wrapping. */
  copiedAt: number;
}

type Watch = Pick<WrapJob, "signal" | "progress">;

/** Wrapping so many files takes long enough to be worth a word. */
const MANY_FILES = 300;

/** For a source, what stands for all that its wrapping depends on, besides itself and the plan. */
function settingsOf(files: [string, WantedFile][]): (relative: string) => string {
  const own = files.filter(([, { standing }]) => !["dependency", "package"].includes(standing))
    .map(([path, { info, from }]) => ({ name: basename(path), info, from }));
  const settings = new Map(LANGUAGES.map((entry) => {
    const read = own.filter(({ name, from }) =>
      entry.buildFiles?.test(name) ||
      (entry.alsoRead?.test(name) && (entry.alsoReadIfItHolds?.test(textOf(from)) ?? true))
    );
    return [entry, shortHash([TOOL_STAMP, read.map(({ info }) => stampOf(info))].join(), 8)];
  }));
  return (relative) => settings.get(languageOfPath(relative)!)!;
}

/** The listing with room for the helpers of the last run that are as we left them. */
function withHelpers(copy: string, listing: Listing, helpers: Ledger["helpers"]): Listing {
  const all = new Map(listing);
  const isFolder = (path: string): boolean => path === "." || all.get(path)?.kind === "folder";
  for (const [helper, stamp] of helpers) {
    const folder = dirname(helper);
    const isIntact = stampOf(entryAt(join(copy, helper))) === stamp;
    if (isIntact && !isFolder(folder) && !all.has(folder) && isFolder(dirname(folder))) {
      all.set(folder, { kind: "folder" });
    }
    if (!isIntact || !isFolder(folder)) helpers.delete(helper);
    else if (!all.has(helper)) all.set(helper, { kind: "helper" });
  }
  return all;
}

function save(
  scratch: Scratch,
  file: WrappedFile,
  plan: CapturePlan,
  installed: Set<string>,
): Omit<Prepared, "settings"> {
  const { path, label, text } = file.source;
  installHelpers(file.helpers, installed);
  if (file.text !== text) writeAtomically(path, file.bytes);
  writeAtomically(plainTextPath(scratch, label), file.plain.text);
  return {
    functions: file.functions.map(({ kind: _kind, params: _params, scope: _scope, ...fn }) => ({
      ...fn,
      asked: plan.captureOf(fn, label),
    })),
    helpers: file.helpers.map((helper) => slashedRelative(scratch.copy, helper.path)),
  };
}

async function wrapWaiting(
  scratch: Scratch,
  waiting: string[],
  ledger: Ledger,
  settingsFor: (relative: string) => string,
  job: Watch & { plan: CapturePlan },
): Promise<void> {
  const { copy } = scratch, installed = new Set<string>();
  const read = (path: string): SourceFile => readSourceFile(path, copy);
  const paths = waiting.map((relative) => join(copy, relative));
  for await (const [path, file] of wrapFiles({ ...job, paths, read })) {
    // Unlike other refusals of a file, this one ends the run.
    if (file instanceof Refusal && file.kind === "watchDoesNotBuild") throw file;
    const relative = slashedRelative(copy, path);
    const saved = file instanceof Refusal
      ? file
      : await orRefusal(() => save(scratch, file, job.plan, installed));
    const prepared = saved instanceof Refusal
      ? { functions: [], helpers: [], refused: saved.message }
      : saved;
    for (const helper of prepared.helpers) {
      ledger.helpers.set(helper, stampOf(entryAt(join(copy, helper))));
    }
    Object.assign(ledger.files.get(relative)!, {
      copy: stampOf(entryAt(path)),
      prepared: { ...prepared, settings: settingsFor(relative) },
    });
  }
}

/** Makes the copy hold `listing`, with the selected sources wrapped. */
export async function prepareCopy(
  scratch: Scratch,
  { listing, oddFolders }: { listing: Listing; oddFolders: Set<string> },
  narrowing: Narrowing,
  { signal, progress, onWait }: Watch & { onWait?(message: string): void },
): Promise<PreparedCopy> {
  progress?.("copying the project");
  const { project, copy } = scratch, plan = runPlan(narrowing);
  const files = [...listing].filter((pair): pair is [string, WantedFile] =>
    pair[1].kind === "file"
  );
  const isSelected = fileSelector(project, narrowing), settingsFor = settingsOf(files);
  const selected = new Set(files.filter((file) => isSelected(...file)).map(([path]) => path));

  const { listed, files: known, helpers } = takeLedger(scratch);
  // What was built from a source that has gone would still run.
  const keepsBuilds = !!listed &&
    [...known].every(([path, { prepared }]) => !prepared || listing.has(path));
  for (const path of helpers.keys()) listed?.add(path);
  const all = withHelpers(copy, listing, helpers);
  const oddInCopy = mirrorStructure(copy, all, keepsBuilds ? listed : undefined);
  for (const folder of new Set([...oddFolders, ...oddInCopy])) {
    const wanted = listing.get(folder) as WantedFolder | undefined;
    if (folder !== "." && wanted?.kind !== "folder") continue;
    await mirrorOddNames(wanted?.from ?? join(project, folder), join(copy, folder));
  }
  const wrapHolds = (relative: string, prepared: Prepared): boolean =>
    prepared.settings === settingsFor(relative) && prepared.helpers.every((h) => helpers.has(h)) &&
    prepared.functions.every((fn) =>
      JSON.stringify(fn.asked) === JSON.stringify(plan.captureOf(fn, relative))
    );
  const copied = await copyFiles({ copy, files, selected, known, keepsBuilds, wrapHolds });

  const copiedAt = performance.now();
  const ledger: Ledger = { listed: new Set(listing.keys()), files: copied, helpers };
  const waiting = [...selected].filter((path) =>
    copied.get(path)!.copy && !copied.get(path)!.prepared
  );
  if (waiting.length >= MANY_FILES) {
    onWait?.(`wrapping ${waiting.length} files, which later runs reuse; --include takes fewer`);
  }
  try {
    await wrapWaiting(scratch, waiting, ledger, settingsFor, { signal, progress, plan });
    const sources = new Map(
      [...copied].flatMap(([path, { prepared }]) => prepared ? [[path, prepared] as const] : []),
    );
    const used = new Set([...sources.values()].flatMap((prepared) => prepared.helpers));
    for (const path of helpers.keys()) {
      if (!used.has(path) && helpers.delete(path) && !listing.has(path)) {
        removeTree(join(copy, path));
      }
    }
    return { sources, rewrapped: waiting.length, copiedAt };
  } finally {
    saveLedger(scratch, ledger);
  }
}
