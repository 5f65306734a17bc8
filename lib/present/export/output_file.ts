import { dirname, join, resolve } from "node:path";
import { refusals } from "../../refusal.ts";
import { ifPresent } from "../../system/files.ts";
import { writeAll } from "../../system/streams.ts";
import { TRACE_START } from "../../format/limits.ts";
import { startOf } from "../../system/compiled.ts";

const INTERRUPTS: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM"];

/** How each kind of output begins, in this release and earlier ones. */
const BEGINNINGS = {
  report: /^<!doctype html>[^]*<title>Ouroboros report/,
  chrome: /^\{"traceEvents":/,
  otlp: /^\{"resourceSpans":/,
};

/** The real path that an output may be written to. It replaces only an empty file or its own kind. */
export function checkOutput(
  given: string,
  tracePath: string | undefined,
  kind: keyof typeof BEGINNINGS,
): string {
  const path = ifPresent(() => Deno.realPathSync(given)) ?? resolve(given);
  const old = ifPresent(() => Deno.statSync(path));
  if (old === undefined) return path;
  if (!old.isFile) throw refusals.outputIsNoFile(given);
  const head = startOf(path, 2048);
  if ((tracePath && path === Deno.realPathSync(tracePath)) || TRACE_START.test(head)) {
    throw refusals.outputIsTrace(given);
  }
  if (old.size === 0 || BEGINNINGS[kind].test(head)) return path;
  throw refusals.outputWouldBeLost(given, kind === "report" ? kind : `${kind} export`);
}

/** Writes the parts to a file, all of them or, on an error or Ctrl-C, none. Gives its size. */
export async function writeOutput(
  path: string,
  parts: Iterable<string> | AsyncIterable<string>,
  signal: AbortSignal | undefined,
): Promise<number> {
  const temporary = join(dirname(path), `.ouroboros-${crypto.randomUUID()}.tmp`);
  const interrupted = new AbortController();
  const interrupt = (): void => interrupted.abort();
  for (const name of INTERRUPTS) Deno.addSignalListener(name, interrupt);
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    const mode = ifPresent(() => Deno.statSync(path))?.mode ?? undefined;
    const file = Deno.openSync(temporary, { write: true, createNew: true, mode });
    try {
      for await (const part of parts) {
        await writeAll(file, part);
        signal?.throwIfAborted();
        interrupted.signal.throwIfAborted();
      }
    } finally {
      file.close();
    }
    Deno.renameSync(temporary, path);
    return Deno.statSync(path).size;
  } catch (error) {
    ifPresent(() => Deno.removeSync(temporary));
    if (typeof (error as { code?: unknown }).code !== "string") throw error;
    const cause = (error as Error).message.split(": ")[0];
    throw refusals.unwritableOutput(path, cause);
  } finally {
    for (const name of INTERRUPTS) Deno.removeSignalListener(name, interrupt);
  }
}
