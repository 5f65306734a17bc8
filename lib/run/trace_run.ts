import { createReadStream, createWriteStream } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { VARIABLES } from "../format/limits.ts";
import { LANGUAGES } from "../languages/list.ts";
import { requireMechanism } from "../process/confinement.ts";
import { mountPrefix } from "../process/private_mount.ts";
import type { CommandOutcome, CommandRequest } from "../process/run_command.ts";
import { appendRecords } from "../process/trace_log.ts";
import { runTraced } from "../process/traced_command.ts";
import { Refusal } from "../refusal.ts";
import {
  ancestry,
  entryAt,
  ifPresent,
  isWithin,
  removeTree,
  writeChanged,
} from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { languageOfPath } from "../workspace/source_files.ts";
import { inventoryOf } from "./inventory.ts";
import { listProject, type View } from "./listing.ts";
import { prepareCopy, type Prepared } from "./prepare_copy.ts";
import { whyNothingRan, wrappingRemarks } from "./remarks.ts";
import { newTraceFolder, type Scratch, scratchFor } from "./scratch.ts";
import { type Narrowing, pathMatcher } from "./selection.ts";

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
}

/** How a traced run went. */
export interface RunResult {
  outcome: CommandOutcome;
  trace: string;
  scratch: string;
  functionsWrapped: number;
  filesRewrapped: number;
  remarks: string[];
  /** What to say if the trace turns out to hold no call. */
  ifEmpty: string;
}

const DEFAULT_MAX_CALLS = "1000", DEFAULT_TEST_CALLS = "3";

/** Where to keep the trace. The name rule keeps an argument from aiming a command's text elsewhere. */
function chosenTrace(named: string, isConfined: boolean): string {
  const path = ifPresent(() => Deno.realPathSync(named)) ?? resolve(named);
  const isTraceName = /\.(info|jsonl)$/.test(path) && !entryAt(path)?.isSymlink;
  if (entryAt(path)?.isDirectory || (isConfined && !isTraceName)) {
    throw new Refusal(`${path} cannot be the trace. Name a file that ends in .info or .jsonl.`);
  }
  const size = entryAt(path)?.size ?? 0;
  if (size && !startsAsTrace(path)) {
    throw new Refusal(`${path} holds something other than a trace. Name another file.`);
  }
  Deno.mkdirSync(dirname(path), { recursive: true });
  appendRecords(path, []);
  return path;
}

function startsAsTrace(path: string): boolean {
  const file = Deno.openSync(path), start = new Uint8Array(64);
  try {
    file.readSync(start);
    return /^\s*\{\s*"p"\s*:/.test(new TextDecoder().decode(start));
  } finally {
    file.close();
  }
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

/** Points mentions of the project at the copy, where the copy is not mounted in its place. */
function redirect(text: string, { project, visibleAt }: View): string {
  return text.split(project).reduce((done, rest, at) => {
    const isWholePath = /^($|[\\/\s:;"'])/.test(rest) && /(^|[\s=:;"']|-[IL])$/.test(done);
    return at === 0 ? rest : done + (isWholePath ? visibleAt : project) + rest;
  }, "");
}

async function environmentFor(
  scratch: Scratch,
  view: View,
  sources: Map<string, Prepared>,
  { maxCalls, valueLimit, command, focus, focusOnly }: RunRequest,
  trace: string,
): Promise<Record<string, string>> {
  const environment = Deno.env.toObject();
  for (const name of ["PATH", "NODE_PATH", "CLASSPATH", "LD_LIBRARY_PATH"]) {
    if (environment[name]) environment[name] = redirect(environment[name], view);
  }
  const chosenLimit = maxCalls ?? environment[VARIABLES.maxCalls];
  environment[VARIABLES.trace] = trace;
  environment[VARIABLES.maxCalls] = String(chosenLimit ?? DEFAULT_MAX_CALLS);
  if (chosenLimit === undefined || focus) environment[VARIABLES.testCalls] ??= DEFAULT_TEST_CALLS;
  if (valueLimit) environment[VARIABLES.valueLimit] = String(valueLimit);
  if (focus) {
    const support = join(scratch.top, "support");
    writeChanged(support, {
      focus: focus.map((name) => `${name.replace(/[\r\n]/g, " ")}\n`).join(""),
    });
    environment[VARIABLES.focus] = join(support, "focus");
    if (focusOnly) environment[VARIABLES.focusOnly] = "1";
  }
  for (const entry of LANGUAGES) {
    const files = [...sources].filter(([label]) => languageOfPath(label) === entry)
      .map(([label, { functions }]) => ({
        label,
        functions: functions.flatMap(({ name, line, lastLine, ref, capture }) =>
          capture ? [{ name, line, lastLine, ref, capture }] : []
        ),
      }))
      .filter(({ functions }) => functions.length);
    const prepareRun = files.length ? (await entry.load()).language.prepareRun : undefined;
    if (!prepareRun) continue;
    const supportFolder = join(scratch.top, "support", entry.name);
    Deno.mkdirSync(supportFolder, { recursive: true });
    Object.assign(
      environment,
      await prepareRun({
        ...scratch,
        ...view,
        supportFolder,
        files,
        environment,
        command,
        packages: [],
        trace,
        onlyTests: focusOnly ? focus : undefined,
      }),
    );
  }
  return environment;
}

async function runIn(scratch: Scratch, request: RunRequest): Promise<RunResult> {
  const { project, copy, original } = scratch;
  const mechanism = await requireMechanism(request.policy);
  const chosen = request.trace === undefined ? undefined : chosenTrace(request.trace, !!mechanism);
  const isInProject = !mechanism && chosen && isWithin(chosen, project);
  const mount = {
    copy,
    project,
    original,
    except: isInProject ? relative(project, chosen) : undefined,
  };
  const prefix = mechanism ? undefined : await mountPrefix(mount);
  const isMounted = mechanism?.canMount ?? !!prefix;
  const view: View = {
    project,
    visibleAt: isMounted ? project : copy,
    originalAt: isMounted ? original : project,
    isProtected: isMounted || !!mechanism,
  };

  const isLinked = pathMatcher(project, request.link);
  const listing = listProject(
    view,
    ({ path, relative, isDirectory }) =>
      path === chosen || isLinked(relative + (isDirectory ? "/" : "")),
  );
  const { sources, rewrapped } = await prepareCopy(scratch, listing, request, request);
  linkOuterPackages(scratch);

  // A confined command never gets to write where an argument points; its trace is carried there.
  const traceFolder = mechanism || !chosen ? newTraceFolder(scratch) : undefined;
  const trace = traceFolder ? join(traceFolder, "debug.info") : chosen!;
  const visibleTrace = mount.except ? join(view.originalAt, mount.except) : trace;
  const env = await environmentFor(scratch, view, sources, request, visibleTrace);
  appendRecords(trace, inventoryOf(sources));
  const outcome = await runTraced({
    ...request,
    command: request.command.map((word) => redirect(word, view)),
    cwd: view.visibleAt,
    env,
    writable: [copy, traceFolder ?? trace],
    cache: scratch.cache,
    mechanism,
    ...(isMounted ? { mount, mountPrefix: prefix } : { rename: [copy, project] }),
  }, trace);
  if (chosen && chosen !== trace) {
    await pipeline(createReadStream(trace), createWriteStream(chosen, { flags: "a" }));
    removeTree(traceFolder!);
  }

  return {
    outcome,
    trace: chosen ?? trace,
    scratch: copy,
    functionsWrapped:
      [...sources.values()].flatMap(({ functions }) => functions).filter(({ capture }) => capture)
        .length,
    filesRewrapped: rewrapped,
    remarks: wrappingRemarks(sources, request),
    ifEmpty: whyNothingRan(request.command, outcome.returncode, sources, listing.keys(), request),
  };
}

/** Traces a command in a wrapped copy of a project. Runs in one project take turns. */
export function traceRun(request: RunRequest): Promise<RunResult> {
  const scratch = scratchFor(request.dir);
  return withLock(join(scratch.top, "lock"), () => runIn(scratch, request));
}
