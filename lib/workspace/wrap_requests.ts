import { type Capture, lastingPlan } from "../instrument/capture.ts";
import { LANGUAGE_NAMES, LANGUAGES } from "../languages/list.ts";
import { namesFunction, nearNames } from "../instrument/names.ts";
import { decodeSource } from "../instrument/source_bytes.ts";
import { orRefusal, Refusal, refusals } from "../refusal.ts";
import { wrapInPlace } from "./in_place.ts";
import { findTarget, languageOfPath, readSourceFile, type SourceFile } from "./source_files.ts";
import { type WrapJob, wrapOne } from "./wrap_files.ts";
import { type RefusedFile, type WrapSummary, WrapTally } from "./wrap_tally.ts";

type Watch = Pick<WrapJob, "signal" | "progress">;

/** The reply about a file or a folder. */
export interface PathSummary extends WrapSummary {
  path: string;
  runtime_header: string | null;
  files_wrapped?: number;
  refused?: RefusedFile[];
}

/** Wrapped code that was not saved. */
export interface WrappedCode {
  code: string;
  /** Present when the file is not UTF-8, and `code` holds its bytes one to a character. */
  encoding?: "latin1";
}

async function wrapToText(
  name: string,
  wrap: () => ReturnType<typeof wrapOne>,
): Promise<WrapSummary & WrappedCode> {
  const file = await orRefusal(wrap);
  if (file instanceof Refusal) throw refusals.nothingWritten(name, file);
  const { encoding, bom } = file.source;
  const mark = encoding === "utf8" ? "\ufeff" : "\xef\xbb\xbf";
  return {
    ...new WrapTally().add(file).summary(),
    code: (bom ? mark : "") + file.text,
    ...(encoding === "latin1" && { encoding }),
  };
}

/** Wraps code that has no file. */
export function wrapSnippet(
  code: string | Uint8Array,
  languageName: string,
  capture: Capture,
): Promise<WrapSummary & WrappedCode> {
  const asked = languageName.toLowerCase();
  const entry = LANGUAGES.find(({ name, aliases }) =>
    name === asked || Object.hasOwn(aliases ?? {}, asked)
  );
  if (!entry) throw refusals.unsupportedLanguage(languageName, LANGUAGE_NAMES);
  const bytes = typeof code === "string" ? new TextEncoder().encode(code) : code;
  const wrapAs = (extension: string): ReturnType<typeof wrapOne> => {
    const source = { ...decodeSource(bytes), bytes, extension, label: "" };
    return wrapOne(entry, source as SourceFile, lastingPlan(capture));
  };
  return wrapToText("snippet", () => wrapAs(entry.aliases?.[asked] ?? entry.extensions[0]));
}

/** Wraps a file and gives the code back, leaving the file as it is. */
export async function previewFile(
  named: string,
  capture: Capture,
): Promise<PathSummary & WrappedCode> {
  const { path, root, isFolder } = findTarget(named);
  if (isFolder) throw refusals.folderToPrint(path);
  const wrap = (): ReturnType<typeof wrapOne> =>
    wrapOne(languageOfPath(path)!, readSourceFile(path, root), lastingPlan(capture));
  return { path, runtime_header: null, ...await wrapToText(path, wrap) };
}

/** Wraps a file or folder in place: all its functions, or those that `names` name. */
export async function wrapPath(
  named: string,
  capture: Capture,
  names: string[] | undefined,
  watch: Watch,
): Promise<PathSummary & { not_found: { name: string; near_matches: string[] }[] }> {
  const target = findTarget(named);
  const isAsked = (name: string): boolean => names?.some((ask) => namesFunction(ask, name)) ?? true;
  const tally = await wrapInPlace(target, lastingPlan(capture, ({ name }) => isAsked(name)), watch);
  const known = [...tally.names];
  return {
    path: target.path,
    runtime_header: tally.helper ?? null,
    ...tally.summary(),
    ...(target.isFolder && { files_wrapped: tally.files, refused: tally.refused }),
    not_found: (names ?? [])
      .filter((ask) => !known.some((name) => namesFunction(ask, name)))
      .map((name) => ({ name, near_matches: nearNames(name, known) })),
  };
}
