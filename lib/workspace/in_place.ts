import { Buffer } from "node:buffer";
import type { Helper } from "../instrument/language.ts";
import type { CapturePlan } from "../instrument/capture.ts";
import { reverse } from "../instrument/reverse.ts";
import { encodeSource } from "../instrument/source_bytes.ts";
import { sourceOf } from "./wrap_sources.ts";
import { orRefusal, Refusal, refusals } from "../refusal.ts";
import { writeAtomically } from "../system/files.ts";
import { Searches } from "../system/searches.ts";
import { inTurn } from "../system/pacing.ts";
import { helpersBelow, installHelpers, type KeptHelper, removeUnusedHelpers } from "./helpers.ts";
import { languageOfPath, readSourceFile, type SourceFile, type Target } from "./source_files.ts";
import { wrapFiles, type WrapJob } from "./wrap_files.ts";
import { type RefusedFile, WrapTally } from "./wrap_tally.ts";

/** What `unwrapInPlace` did. */
export interface Unwrapped {
  restored: string[];
  helpers_removed: string[];
  helpers_kept: KeptHelper[];
  refused: RefusedFile[];
}

/** Saves new bytes over a source, unless someone has saved it since we read it. */
function replaceSource(source: SourceFile, bytes: Uint8Array): void {
  if (Buffer.compare(bytes, source.bytes) === 0) return;
  if (Buffer.compare(Deno.readFileSync(source.path), source.bytes) !== 0) {
    throw refusals.sourceChanged();
  }
  writeAtomically(source.path, bytes, { keepsAttributes: true });
}

/** One bad file fails a request for that file, but only gets listed in a request for a folder. */
function noteRefusal(target: Target, path: string, refusal: Refusal, list: RefusedFile[]): void {
  if (!target.isFolder) throw refusals.nothingWritten(path, refusal);
  list.push({ path, error: refusal.message });
}

/** Wraps the selected functions of a file or folder, where they are. */
export function wrapInPlace(
  target: Target,
  plan: CapturePlan,
  watch: Pick<WrapJob, "signal" | "progress">,
): Promise<WrapTally> {
  return inTurn("in place", async () => {
    const tally = new WrapTally(target.isFolder);
    const installed = new Set<string>();
    const read = (path: string): SourceFile => readSourceFile(path, target.root);
    for await (const [path, file] of wrapFiles({ ...watch, paths: target.sources, read, plan })) {
      const refusal = file instanceof Refusal ? file : await orRefusal(() => {
        // Helpers first, so that the tree runs at whatever moment we are stopped.
        installHelpers(file.helpers, installed);
        replaceSource(file.source, file.bytes);
        tally.add(file);
      });
      if (refusal) noteRefusal(target, path, refusal, tally.refused);
    }
    return tally;
  });
}

/** The bytes of a source without our edits, and the helpers that it needed if it had any. */
export async function unwrapSource(
  source: SourceFile,
  searches: Searches = new Searches(),
): Promise<{ bytes: Uint8Array; helpers?: Helper[] }> {
  const { language } = await languageOfPath(source.path)!.load();
  const plain = await reverse(language, sourceOf(language, source, undefined, searches));
  if (plain.text === source.text) return { bytes: source.bytes };
  return { bytes: encodeSource(plain.text, source), helpers: language.helpers(plain) };
}

/** Gives a file or folder its plain text back, and removes the helpers left without a user. */
export function unwrapInPlace(target: Target): Promise<Unwrapped> {
  return inTurn("in place", async () => {
    const restored: string[] = [], refused: RefusedFile[] = [], searches = new Searches();
    const candidates: Pick<Helper, "path" | "serves">[] = target.isFolder
      ? helpersBelow(target.path).map((path) => ({ path, serves: target.root ?? target.path }))
      : [];
    for (const path of target.sources) {
      const refusal = await orRefusal(async () => {
        const source = readSourceFile(path, target.root);
        const { bytes, helpers } = await unwrapSource(source, searches);
        if (!helpers) return;
        replaceSource(source, bytes);
        restored.push(path);
        candidates.push(...helpers);
      });
      if (refusal) noteRefusal(target, path, refusal, refused);
    }
    const { removed, kept } = await removeUnusedHelpers(candidates, target.root);
    return { restored, helpers_removed: removed, helpers_kept: kept, refused };
  });
}
