import { dirname, join, relative } from "node:path";
import { requireMechanism } from "../process/confinement.ts";
import { mountPrefix } from "../process/private_mount.ts";
import type { CommandOutcome, CommandRequest } from "../process/run_command.ts";
import { appendRecords } from "../process/trace_log.ts";
import { runTraced } from "../process/traced_command.ts";
import { ancestry, entryAt, isWithin, removeTree } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { inventoryOf } from "./inventory.ts";
import { listProject, type View } from "./listing.ts";
import { environmentFor, prepareLanguages, redirect } from "./planned_runs.ts";
import { prepareCopy } from "./prepare_copy.ts";
import { whyNothingRan, wrappingRemarks } from "./remarks.ts";
import { listRevision } from "./revision.ts";
import { latestTraceOf, noteLatestTrace, type Scratch, scratchFor } from "./scratch.ts";
import { type Narrowing, pathMatcher } from "./selection.ts";
import { refsDefined, sourceRecords } from "./source_records.ts";
import { chosenTrace, keepTrace, placeTrace } from "./trace_place.ts";

/** A command to trace in a project. */
export interface RunRequest
  extends
    Narrowing,
    Pick<CommandRequest, "command" | "policy" | "timeout" | "signal" | "progress" | "passStreams"> {
  dir: string;
  trace?: string;
  link?: string[];
  maxCalls?: number;
  valueLimit?: number;
  packages?: string[];
  /** The tests whose calls are wanted. Of others, a few calls a function are kept to compare with. */
  focus?: string[];
  /** Tests outside `focus` need not run. */
  focusOnly?: boolean;
  /** Appends to `trace`, or else to the project's latest, as the second pass of the run before. */
  rerun?: boolean;
  /** Keeps the whole output in a file, with both streams as one. */
  outputFile?: true;
  /** Traces this git revision in place of the present files. */
  revision?: string;
  /** The present files to lay over `revision`. */
  keepCurrent?: (relative: string) => boolean;
  /** Told where the trace grows, just before the command starts. */
  onStart?(trace: string): void;
}

/** How a traced run went. */
export interface RunResult {
  outcome: CommandOutcome;
  trace: string;
  outputFile?: string;
  scratch: string;
  seconds: Record<"copying" | "wrapping" | "running", number>;
  functionsWrapped: number;
  filesRewrapped: number;
  remarks: string[];
  /** What to say if the trace turns out to hold no call. */
  ifEmpty: string;
}

/** Node looks for packages in the folders above, which the copy does not have. */
function linkOuterPackages({ project, copy }: Scratch): void {
  const link = join(dirname(copy), "node_modules");
  const outer = ancestry(dirname(project)).map((folder) => join(folder, "node_modules")).find(
    entryAt,
  );
  if (link === copy) return;
  removeTree(link);
  if (outer) Deno.symlinkSync(outer, link);
}

async function runIn(scratch: Scratch, request: RunRequest): Promise<RunResult> {
  const began = performance.now();
  const { project, copy, original } = scratch, { revision, rerun, command } = request;
  const mechanism = await requireMechanism(request.policy);
  const named = request.trace ?? (rerun ? latestTraceOf(project) : undefined);
  const chosen = named === undefined ? undefined : chosenTrace(named, !!mechanism);
  const isInProject = !mechanism && chosen && isWithin(chosen, project);
  const except = isInProject ? relative(project, chosen) : undefined;
  const mount = { copy, project, original, except };
  const prefix = mechanism ? undefined : await mountPrefix(mount);
  const isMounted = mechanism?.canMount ?? !!prefix;
  const view: View = {
    project,
    visibleAt: isMounted ? project : copy,
    originalAt: isMounted ? original : project,
    isProtected: isMounted || !!mechanism,
  };

  const isLinked = pathMatcher(project, request.link);
  const present = listProject(
    view,
    ({ path, relative, isDirectory }) =>
      path === chosen || isLinked(relative + (isDirectory ? "/" : "")),
  );
  const listing = revision === undefined
    ? present
    : await listRevision(scratch, view, present, revision, request.keepCurrent);
  const { sources, rewrapped, copiedAt } = await prepareCopy(scratch, listing, request, request);
  linkOuterPackages(scratch);

  const place = placeTrace(scratch, chosen, !!mechanism), trace = place.written;
  const visibleTrace = except ? join(view.originalAt, except) : trace;
  const environment = environmentFor(scratch, view, request, visibleTrace);
  const planned = await prepareLanguages(scratch, sources, new Map(), {
    project,
    copy,
    visibleAt: view.visibleAt,
    environment,
    command,
    trace: visibleTrace,
    onlyTests: request.focusOnly ? request.focus : undefined,
  });
  const start = entryAt(trace)?.size ?? 0;
  appendRecords(trace, [...(rerun ? [{ p: "rerun" }] : []), ...inventoryOf(sources)]);
  const outputFolder = place.kept === trace ? place.folder : undefined;
  const outputFile = request.outputFile &&
    join(outputFolder ?? scratch.top, rerun ? "rerun-output.txt" : "output.txt");
  const closingRecords = async (): Promise<object[]> => {
    for (const [language, run] of planned) {
      appendRecords(trace, await language.finishRun?.({ ...run, trace }) ?? []);
    }
    return sourceRecords(scratch, sources, await refsDefined(trace, start));
  };
  noteLatestTrace(scratch, trace);
  request.progress?.("");
  request.onStart?.(trace);
  const wrappedAt = performance.now();
  const outcome = await runTraced(
    {
      ...request,
      command: command.map((word) => redirect(word, view)),
      cwd: view.visibleAt,
      env: environment,
      writable: [copy, place.folder ?? trace],
      cache: scratch.cache,
      mechanism,
      outputFile,
      ...(isMounted ? { mount, mountPrefix: prefix } : { rename: [copy, project] }),
    },
    trace,
    closingRecords,
  );
  await keepTrace(place);
  noteLatestTrace(scratch, place.kept);

  return {
    outcome,
    trace: place.kept,
    outputFile,
    scratch: copy,
    seconds: {
      copying: (copiedAt - began) / 1000,
      wrapping: (wrappedAt - copiedAt) / 1000,
      running: (performance.now() - wrappedAt) / 1000,
    },
    functionsWrapped:
      [...sources.values()].flatMap(({ functions }) => functions).filter(({ capture }) => capture)
        .length,
    filesRewrapped: rewrapped,
    remarks: wrappingRemarks(sources, request),
    ifEmpty: whyNothingRan(command, outcome.returncode, sources, listing.keys(), request),
  };
}

/** Traces a command in a wrapped copy of a project. Runs in one project take turns. */
export function traceRun(request: RunRequest): Promise<RunResult> {
  const scratch = scratchFor(request.dir, request.revision !== undefined);
  return withLock(join(scratch.top, "lock"), () => runIn(scratch, request));
}
