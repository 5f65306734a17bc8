// Decides what `finish` takes from the draft.
import { dirname, isAbsolute, resolve } from "node:path";
import { mayBeWrapped } from "../instrument/source_bytes.ts";
import { startOf } from "../system/compiled.ts";
import { orRefusal, Refusal, refusals } from "../refusal.ts";
import { ifPresent, isWithin } from "../system/files.ts";
import type { Found } from "../system/walk.ts";
import { isOurHelper } from "../workspace/helpers.ts";
import { unwrapSource } from "../workspace/in_place.ts";
import { languageOfPath, readSourceFile } from "../workspace/source_files.ts";
import { draftContents, looksBuilt } from "./contents.ts";

/** A file or link on its way to `clean`. `bytes` stand in for the draft's own. */
export type Item = { link: string } | { from: string; mode: number; bytes?: Uint8Array };

/** Something that `finish` did not copy. */
export interface LeftOut {
  path: string;
  reason: string;
}

function leavesDraft(link: string, draft: string): boolean {
  const target = Deno.readLinkSync(link);
  const real = ifPresent(() => Deno.realPathSync(link));
  return isAbsolute(target) || !real || !isWithin(real, draft) ||
    !isWithin(resolve(dirname(link), target), draft);
}

function reasonToLeave(found: Found, draft: string): string | undefined {
  if (found.isDirectory) return "installed packages or another tool's records";
  if (found.isFile) return looksBuilt(found.path);
  if (!found.isSymlink) return "not a regular file";
  if (leavesDraft(found.path, draft)) return "a link that does not lead to a file of the draft";
}

async function unwrappedBytes(
  { path, relative }: Found,
  draft: string,
): Promise<Uint8Array | undefined> {
  const source = await orRefusal(() => readSourceFile(path, draft));
  // An earlier release may have wrapped what is now too large to read.
  if (source instanceof Refusal && !mayBeWrapped(startOf(path, 1 << 16))) return undefined;
  const plain = source instanceof Refusal ? source : await orRefusal(() => unwrapSource(source));
  if (plain instanceof Refusal) throw refusals.nothingWritten(relative, plain);
  return plain.bytes;
}

/** What belongs in `clean`, by relative path, and what was left out. */
export async function chooseRelease(
  draft: string,
  unwrap: boolean,
): Promise<{ items: Map<string, Item>; skipped: LeftOut[] }> {
  const items = new Map<string, Item>(), skipped: LeftOut[] = [];
  for (const found of draftContents(draft)) {
    const { path, relative } = found;
    const reason = reasonToLeave(found, draft);
    if (reason) skipped.push({ path: relative, reason });
    else if (found.isSymlink) items.set(relative, { link: Deno.readLinkSync(path) });
    else if (!(unwrap && isOurHelper(path))) {
      const bytes = unwrap && languageOfPath(path) ? await unwrappedBytes(found, draft) : undefined;
      items.set(relative, { from: path, mode: (Deno.statSync(path).mode ?? 0o644) & 0o777, bytes });
    }
  }
  return { items, skipped };
}
