import type { Helper } from "../instrument/language.ts";
import type { LanguageEntry } from "../languages/list.ts";
import type { CapturePlan } from "../instrument/capture.ts";
import { encodeSource, MAX_WRAPPED_BYTES } from "../instrument/source_bytes.ts";
import { type Wrapped, wrapSources } from "./wrap_sources.ts";
import { orRefusal, Refusal, refusals } from "../refusal.ts";
import { languageOfPath, type SourceFile } from "./source_files.ts";

/** A file after wrapping, not yet saved. */
export interface WrappedFile extends Wrapped {
  source: SourceFile;
  language: string;
  bytes: Uint8Array;
  helpers: Helper[];
}

/** How to wrap many files. */
export interface WrapJob {
  paths: string[];
  read(path: string): SourceFile;
  plan: CapturePlan;
  signal?: AbortSignal;
  progress?: (message: string) => void;
}

/** A judge starts once a batch, and a batch is held in memory. */
const BATCH_FILES = 1000, BATCH_BYTES = 32 * 1024 * 1024;

async function wrapBatch(
  entry: LanguageEntry,
  sources: SourceFile[],
  plan: CapturePlan,
  onPlanned?: () => void,
): Promise<(WrappedFile | Refusal)[]> {
  const { language } = await entry.load();
  const results = await wrapSources(language, sources, plan, onPlanned);
  return results.map((wrapped, at) => {
    if (wrapped instanceof Refusal) return wrapped;
    const source = sources[at];
    const records = wrapped.text !== wrapped.plain.text ||
      wrapped.functions.some((fn) => fn.capture);
    const helpers = records && source.path ? language.helpers(wrapped.plain) : [];
    const bytes = encodeSource(wrapped.text, source);
    if (!plan.disposable && bytes.length > MAX_WRAPPED_BYTES) {
      return refusals.wrappedTooLarge();
    }
    return { ...wrapped, source, language: entry.name, bytes, helpers };
  });
}

/** Wraps one source, or refuses it. */
export async function wrapOne(
  entry: LanguageEntry,
  source: SourceFile,
  plan: CapturePlan,
): Promise<WrappedFile> {
  const [wrapped] = await wrapBatch(entry, [source], plan);
  if (wrapped instanceof Refusal) throw wrapped;
  return wrapped;
}

/** Wraps files language by language. Nothing is written. */
export async function* wrapFiles(
  { paths, read, plan, signal, progress }: WrapJob,
): AsyncGenerator<[path: string, result: WrappedFile | Refusal]> {
  let begun = 0;
  const onPlanned = (): void => {
    signal?.throwIfAborted();
    progress?.(`wrapping file ${++begun} of ${paths.length}`);
  };
  for (const entry of new Set(paths.map((path) => languageOfPath(path)!))) {
    const waiting = paths.filter((path) => languageOfPath(path) === entry).reverse();
    while (waiting.length) {
      const batch: SourceFile[] = [];
      for (let size = 0; waiting.length && batch.length < BATCH_FILES && size < BATCH_BYTES;) {
        const path = waiting.pop()!;
        const source = await orRefusal(() => read(path));
        if (source instanceof Refusal) yield [path, source];
        else size += batch[batch.push(source) - 1].bytes.length;
      }
      const results = await wrapBatch(entry, batch, plan, onPlanned);
      for (const [at, result] of results.entries()) yield [batch[at].path, result];
    }
  }
}
