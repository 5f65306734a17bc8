import { join } from "node:path";
import { requireMechanism } from "../process/confinement.ts";
import { hindrancesOf } from "../process/hindrances.ts";
import type { CommandOutcome, CommandRequest } from "../process/run_command.ts";
import { appendRecords } from "../process/trace_log.ts";
import { runTraced } from "../process/traced_command.ts";
import { withLock } from "../system/lock.ts";
import { commandText } from "./command_text.ts";
import { inventoryOf } from "./inventory.ts";
import { listProject, type View } from "./listing.ts";
import { findPackages, listPackage } from "./packages.ts";
import { environmentFor, prepareLanguages, redirect } from "./planned_runs.ts";
import { prepareCopy } from "./prepare_copy.ts";
import { strayRemarks, type Survey, whyNothingRan, wrappingRemarks } from "./remarks.ts";
import { listRevision } from "./revision.ts";
import { diskTime, latestTraceOf, noteLatestTrace, type Scratch, scratchFor } from "./scratch.ts";
import { type Narrowing, pathMatcher } from "./selection.ts";
import { refsDefined, sourceRecords } from "./source_records.ts";
import { chosenTrace, keepTrace, placeTrace } from "./trace_place.ts";
import { arrangeView, linkOuterPackages } from "./view.ts";
import { strayBuilds, writtenInCopy } from "./written.ts";

type Controls =
  | "command"
  | "policy"
  | "timeout"
  | "signal"
  | "progress"
  | "passStreams"
  | "onStart";

/** A command to trace in a project. */
export interface RunRequest extends Narrowing, Pick<CommandRequest, Controls> {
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
  /** Told why the command does not start at once. */
  onWait?(message: string): void;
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
  /** Relative to `scratch`. A folder stands for all that is in it. */
  filesWritten: string[];
  remarks: string[];
  /** What to say if the trace turns out to hold no call. */
  ifEmpty: string;
}

/** What the copy should hold: the project or its revision. */
async function listRequested(
  scratch: Scratch,
  view: View,
  { link, revision, keepCurrent }: RunRequest,
  text: string,
  trace: string | undefined,
): Promise<Pick<Survey, "listing" | "oddFolders">> {
  const isNamed = pathMatcher(scratch.project, link);
  const present = listProject(view, {
    commandText: text,
    isLinked: ({ path, relative, isDirectory }) =>
      path === trace || isNamed(relative + (isDirectory ? "/" : "")),
  });
  if (revision === undefined) return present;
  return {
    ...present,
    listing: await listRevision(scratch, view, present.listing, revision, keepCurrent),
  };
}

async function runIn(scratch: Scratch, request: RunRequest): Promise<RunResult> {
  const began = performance.now();
  const { project, copy } = scratch, { rerun, command } = request;
  request.signal?.throwIfAborted();
  const mechanism = await requireMechanism(request.policy);
  const named = request.trace ?? (rerun ? latestTraceOf(project) : undefined);
  const chosen = named === undefined ? undefined : chosenTrace(named, !!mechanism);
  const [view, mounting] = await arrangeView(scratch, mechanism, chosen);

  const text = commandText(project, command);
  const listed = await listRequested(scratch, view, request, text, chosen);
  const asked = { project, environment: Deno.env.toObject(), command };
  const packages = await findPackages(request.packages ?? [], listed.listing, asked);
  for (const each of packages.keys()) listPackage(listed.listing, each, view);
  const { sources, rewrapped, copiedAt } = await prepareCopy(scratch, listed, request, request);
  linkOuterPackages(scratch);

  const place = placeTrace(scratch, chosen, !!mechanism), trace = place.written;
  const { except } = mounting.mount ?? {};
  const visibleTrace = except ? join(view.originalAt, except) : trace;
  const environment = environmentFor(scratch, view, request, visibleTrace);
  const planned = await prepareLanguages(scratch, sources, packages, {
    ...asked,
    copy,
    visibleAt: view.visibleAt,
    environment,
    trace: visibleTrace,
    onlyTests: request.focusOnly ? request.focus : undefined,
  });
  const outputFolder = (place.kept === trace && place.folder) || scratch.top;
  const outputFile = request.outputFile &&
    join(outputFolder, rerun ? "rerun-output.txt" : "output.txt");
  noteLatestTrace(scratch, trace);

  const wrappedAt = performance.now(), since = diskTime(scratch);
  const outcome = await runTraced(
    {
      ...request,
      ...mounting,
      command: command.map((word) => redirect(word, view)),
      cwd: view.visibleAt,
      env: environment,
      writable: [copy, place.folder ?? trace],
      cache: scratch.cache,
      mechanism,
      outputFile,
    },
    trace,
    {
      opening: [...(rerun ? [{ p: "rerun" }] : []), ...inventoryOf(sources)],
      async closing(start): Promise<object[]> {
        for (const [language, run] of planned) {
          appendRecords(trace, await language.finishRun?.({ ...run, trace }) ?? []);
        }
        return sourceRecords(scratch, sources, await refsDefined(trace, start));
      },
    },
  );
  const kept = await keepTrace(scratch, place);
  const mentions = [text, outcome.stdout.text(), outcome.stderr.text()].join("\n");
  const isFree = !mechanism || request.policy.allowWrite?.length;
  const survey = { project, sources, ...listed };
  return {
    outcome,
    trace: kept,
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
    filesWritten: writtenInCopy(copy, since),
    remarks: [
      outcome.lost ?? [],
      kept === place.kept ? [] : `There is no room for ${place.kept}, so the trace is ${kept}.`,
      strayRemarks(isFree ? strayBuilds(project, mentions, since) : []),
      hindrancesOf(outcome),
      wrappingRemarks(survey, request),
    ].flat(),
    ifEmpty: outcome.lost
      ? "they may have been lost."
      : whyNothingRan(command, outcome.returncode, survey, request),
  };
}

/** Traces a command in a wrapped copy of a project. Runs in one project take turns. */
export function traceRun(request: RunRequest): Promise<RunResult> {
  const scratch = scratchFor(request.dir, request.revision !== undefined);
  const onWait = (): void => request.onWait?.(`waiting for another run in ${scratch.project}`);
  return withLock(join(scratch.top, "lock"), () => runIn(scratch, request), onWait);
}
