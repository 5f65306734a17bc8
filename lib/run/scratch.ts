import { basename, join, resolve } from "node:path";
import { shortHash } from "../instrument/text.ts";
import { refusals } from "../refusal.ts";
import {
  ancestry,
  entryAt,
  ifPresent,
  isWithin,
  removeTree,
  writeChanged,
} from "../system/files.ts";
import { cacheFolder } from "../system/user_folders.ts";

/** The folders that `run` keeps for one project, in the user's cache. */
export interface Scratch {
  project: string;
  top: string;
  /** Named as the project is, since some build tools go by the folder's name. */
  copy: string;
  /** Where a command finds the real project while the copy is mounted over it. */
  original: string;
  cache: string;
}

const TRACES_KEPT = 20;

function topOf(project: string): string {
  return join(
    cacheFolder(),
    "ouroboros",
    `${basename(project) || "root"}-${shortHash(project, 8)}`,
  );
}

/** The scratch folders of the project in `dir`, made if need be. Its revisions have their own. */
export function scratchFor(dir: string, isForRevision: boolean = false): Scratch {
  const project = ifPresent(() => Deno.realPathSync(dir));
  if (!project || !Deno.statSync(project).isDirectory) throw refusals.dirIsNoFolder(resolve(dir));
  const name = basename(project) || "root";
  const named = join(topOf(project), isForRevision ? "revision" : "");
  if (isWithin(named, project)) throw refusals.projectHoldsCache(project);
  // The copy may hold secrets that the project's own folder keeps private.
  Deno.mkdirSync(named, { recursive: true, mode: 0o700 });
  const top = Deno.realPathSync(named);
  const [copy, original] = [join(top, "copy", name), join(top, "original", name)];
  for (const folder of [copy, original]) Deno.mkdirSync(folder, { recursive: true });
  return { project, top, copy, original, cache: join(top, "cache") };
}

/** A new folder for one run's trace. The oldest of earlier runs' make way. */
export function newTraceFolder({ top }: Scratch): string {
  const traces = join(top, "traces");
  const numbers = (ifPresent(() => [...Deno.readDirSync(traces)]) ?? [])
    .map(({ name }) => Number(name)).filter(Number.isInteger).sort((a, b) => b - a);
  for (const number of numbers.slice(TRACES_KEPT - 1)) removeTree(join(traces, String(number)));
  const folder = join(traces, String((numbers[0] ?? 0) + 1));
  Deno.mkdirSync(folder, { recursive: true });
  return folder;
}

/** Remembers the trace of the run that is under way or has just ended. */
export function noteLatestTrace({ top }: Scratch, trace: string): void {
  writeChanged(top, { latest: trace });
}

/** The trace of the latest run in `dir`, or else in the nearest folder above that had one. */
export function latestTraceOf(dir: string): string | undefined {
  const folder = ifPresent(() => Deno.realPathSync(dir));
  for (const project of folder ? ancestry(folder) : []) {
    const trace = ifPresent(() => Deno.readTextFileSync(join(topOf(project), "latest")));
    if (trace) return entryAt(trace) && trace;
  }
}

/** The time by the clock that stamps files, which may lag behind ours. */
export function diskTime({ top }: Scratch): Date {
  const path = join(top, "clock");
  Deno.writeTextFileSync(path, "now");
  return Deno.statSync(path).mtime!;
}
