import { join, resolve } from "node:path";
import { TRACE_NAME, VARIABLES } from "../../format/limits.ts";
import { refusals } from "../../refusal.ts";
import { latestTraceOf } from "../../run/scratch.ts";
import { ifPresent } from "../../system/files.ts";

/**
 * The path of the trace that a reader's `path` means, whether or not it is there: a file, a folder's
 * debug.info, or else that project's latest run. An empty path means the newer of those two, here.
 */
export function traceMeantBy(given: string): string {
  const path = resolve(given), own = join(path, TRACE_NAME);
  const infoOf = (file: string): Deno.FileInfo | undefined =>
    explaining(file, () => ifPresent(() => Deno.statSync(file)));
  if (!infoOf(path)?.isDirectory) return path;
  const changed = infoOf(own)?.mtime;
  if (changed && given !== "") return own;
  const latest = latestTraceOf(path);
  return !latest || (changed && changed > (infoOf(latest)?.mtime ?? 0)) ? own : latest;
}

/** As {@link traceMeantBy}, but it refuses what is not a file. */
export function locateTrace(given: string): string {
  const path = traceMeantBy(given);
  if (explaining(path, () => Deno.statSync(path)).isFile) return path;
  throw refusals.traceIsNoFile(path);
}

/** Turns a failure to reach a trace into a refusal. */
export function explaining<T>(path: string, access: () => T): T {
  try {
    return access();
  } catch (error) {
    throw error instanceof Deno.errors.NotFound
      ? refusals.noTrace(path, TRACE_NAME, VARIABLES.trace)
      : refusals.unreadableTrace(path, (error as Error).message);
  }
}
