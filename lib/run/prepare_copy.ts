// Makes the scratch copy current and wrapped, redoing only what changed.
import { basename, dirname, join } from "node:path";
import { LANGUAGES } from "../languages/list.ts";
import type { Capture } from "../instrument/capture.ts";
import type { FunctionState } from "../instrument/plan.ts";
import { orRefusal, WatchRefusal } from "../workspace/wrap_sources.ts";
import { Refusal } from "../refusal.ts";
import {
  entryAt,
  ifPresent,
  removeTree,
  slashedRelative,
  stampOf,
  writeAtomically,
} from "../system/files.ts";
import { pacer } from "../system/pacing.ts";
import { installHelpers } from "../workspace/helpers.ts";
import { readSourceFile, type SourceFile } from "../workspace/source_files.ts";
import { wrapFiles, type WrapJob } from "../workspace/wrap_files.ts";
import type { Wanted } from "./listing.ts";
import { mirrorFile, mirrorStructure } from "./mirror.ts";
import { runPlan } from "./run_plan.ts";
import type { Scratch } from "./scratch.ts";
import { fileSelector, type Narrowing } from "./selection.ts";
import { plainTextPath } from "./source_records.ts";
import { TOOL_STAMP } from "./tool_stamp.ts";

/** A function of a selected source. It records if it has a `capture`. */
export interface PreparedFunction extends Omit<FunctionState, "kind" | "params" | "scope"> {
  /** What the plan wanted of it. */
  asked?: Capture;
}

/** What became of a selected source. */
export interface Prepared {
  functions: PreparedFunction[];
  /** Relative paths. */
  helpers: string[];
  /** Why the file was left plain. */
  refused?: string;
}

/** What we left in the copy the last time. A file that differs from its stamps is done again. */
interface Ledger {
  settings: string;
  files: Map<string, { source: string; copy: string; prepared?: Prepared }>;
  helpers: Map<string, string>;
}

/** The selected sources by relative path, and how many had to be wrapped this time. */
export interface PreparedCopy {
  sources: Map<string, Prepared>;
  rewrapped: number;
  copiedAt: number;
}

function ledgerPath({ top }: Scratch): string {
  return join(top, "ledger.json");
}

function readLedger(scratch: Scratch): Ledger {
  const { settings, files, helpers } = JSON.parse(
    ifPresent(() => Deno.readTextFileSync(ledgerPath(scratch))) ?? "{}",
  );
  return { settings, files: new Map(files), helpers: new Map(helpers) };
}

function isBuildFile(relative: string): boolean {
  return LANGUAGES.some(({ buildFiles }) => buildFiles?.test(basename(relative)));
}

/** The listing with room for the helpers of the last run. */
function withHelpers(listing: Map<string, Wanted>, { helpers }: Ledger): Map<string, Wanted> {
  const all = new Map(listing);
  for (const helper of helpers.keys()) {
    const folder = dirname(helper), above = dirname(folder);
    const isFolder = (path: string): boolean => path === "." || all.get(path)?.kind === "folder";
    if (!isFolder(folder) && !all.has(folder) && isFolder(above)) {
      all.set(folder, { kind: "folder" });
    }
    if (isFolder(folder) && !all.has(helper)) all.set(helper, { kind: "helper" });
  }
  return all;
}

/** Copies what changed, and gives the new ledger with the selected sources that await wrapping. */
async function copyChanges(
  { project, copy }: Scratch,
  listing: Map<string, Wanted>,
  old: Ledger,
  narrowing: Narrowing,
): Promise<{ ledger: Ledger; waiting: string[]; copiedOthers: boolean }> {
  const files = [...listing].flatMap(([relative, wanted]) =>
    wanted.kind === "file" ? [{ ...wanted, relative, source: stampOf(wanted.info) }] : []
  );
  // Where a helper goes, and how it is imported, follows from the build files.
  const builds = files.filter(({ relative }) => isBuildFile(relative)).map(({ source }) => source);
  const settings = JSON.stringify([TOOL_STAMP, builds]);
  const stampInCopy = (relative: string): string => stampOf(entryAt(join(copy, relative)));
  const helpers = new Map([...old.helpers].filter(([path, stamp]) => stampInCopy(path) === stamp));
  for (const path of old.helpers.keys()) {
    const isPlain = [path, dirname(path)].every((part) =>
      part === "." || listing.get(part)?.kind !== "link"
    );
    if (!helpers.has(path) && isPlain) removeTree(join(copy, path));
  }

  const isSelected = fileSelector(project, narrowing), pace = pacer(), plan = runPlan(narrowing);
  const ledger: Ledger = { settings, files: new Map(), helpers };
  const waiting: string[] = [];
  let copiedOthers = false;
  for (const { relative, from, info, source } of files) {
    await pace();
    const known = old.files.get(relative), selected = isSelected(relative);
    const wrapHolds = settings === old.settings &&
      known?.prepared?.helpers.every((h) => helpers.has(h)) &&
      known.prepared.functions.every((fn) =>
        JSON.stringify(fn.asked) === JSON.stringify(plan.captureOf(fn, relative))
      );
    const isCurrent = known?.source === source && known.copy === stampInCopy(relative) &&
      (selected ? wrapHolds : !known.prepared);
    if (isCurrent) {
      ledger.files.set(relative, known);
      continue;
    }
    // A build must see a source as new whenever its wrapping comes or goes.
    const modified = selected || known?.prepared ? new Date() : info.mtime ?? new Date();
    mirrorFile(from, join(copy, relative), modified);
    ledger.files.set(relative, { source, copy: stampInCopy(relative) });
    if (selected && entryAt(join(copy, relative))) waiting.push(relative);
    else copiedOthers = true;
  }
  return { ledger, waiting, copiedOthers };
}

async function wrapWaiting(
  scratch: Scratch,
  waiting: string[],
  ledger: Ledger,
  narrowing: Narrowing,
  watch: Pick<WrapJob, "signal" | "progress">,
): Promise<void> {
  const { copy } = scratch, plan = runPlan(narrowing);
  const read = (path: string): SourceFile => readSourceFile(path, copy);
  const paths = waiting.map((relative) => join(copy, relative));
  const installed = new Set<string>();
  for await (const [path, file] of wrapFiles({ ...watch, paths, read, plan })) {
    if (file instanceof WatchRefusal) throw file;
    const prepared = file instanceof Refusal ? file : await orRefusal((): Prepared => {
      installHelpers(file.helpers, installed);
      if (file.text !== file.source.text) writeAtomically(path, file.bytes);
      writeAtomically(plainTextPath(scratch, file.source.label), file.plain.text);
      return {
        functions: file.functions.map(({ kind: _kind, params: _params, scope: _scope, ...fn }) => ({
          ...fn,
          asked: plan.captureOf(fn, file.source.label),
        })),
        helpers: file.helpers.map((helper) => slashedRelative(copy, helper.path)),
      };
    });
    Object.assign(ledger.files.get(slashedRelative(copy, path))!, {
      copy: stampOf(entryAt(path)),
      prepared: prepared instanceof Refusal
        ? { functions: [], helpers: [], refused: prepared.message }
        : prepared,
    });
  }
  for (const path of installed) {
    ledger.helpers.set(slashedRelative(copy, path), stampOf(entryAt(path)));
  }
}

/** The user's own build products may have just come over; the wrapped sources must be newer. */
function touchWrapped({ copy }: Scratch, ledger: Ledger): void {
  const now = new Date();
  for (const [relative, file] of ledger.files) {
    if (!file.prepared?.functions.some(({ capture }) => capture)) continue;
    Deno.utimeSync(join(copy, relative), now, now);
    file.copy = stampOf(entryAt(join(copy, relative)));
  }
}

/** Makes the copy hold `listing`, with the selected sources wrapped. */
export async function prepareCopy(
  scratch: Scratch,
  listing: Map<string, Wanted>,
  narrowing: Narrowing,
  watch: Pick<WrapJob, "signal" | "progress">,
): Promise<PreparedCopy> {
  watch.progress?.("copying the project");
  const old = readLedger(scratch);
  mirrorStructure(scratch.copy, withHelpers(listing, old));
  const { ledger, waiting, copiedOthers } = await copyChanges(scratch, listing, old, narrowing);
  if (copiedOthers) touchWrapped(scratch, ledger);
  const copiedAt = performance.now();
  await wrapWaiting(scratch, waiting, ledger, narrowing, watch);

  const sources = new Map<string, Prepared>();
  for (const [relative, { prepared }] of ledger.files) {
    if (prepared) sources.set(relative, prepared);
  }
  const used = new Set([...sources.values()].flatMap(({ helpers }) => helpers));
  for (const path of ledger.helpers.keys()) {
    if (used.has(path)) continue;
    ledger.helpers.delete(path);
    if (!listing.has(path)) removeTree(join(scratch.copy, path));
  }
  const stored = {
    settings: ledger.settings,
    files: [...ledger.files],
    helpers: [...ledger.helpers],
  };
  writeAtomically(ledgerPath(scratch), JSON.stringify(stored));
  return { sources, rewrapped: waiting.length, copiedAt };
}
