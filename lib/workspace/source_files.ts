import { dirname, extname, resolve } from "node:path";
import type { SourceText } from "../instrument/language.ts";
import { type LanguageEntry, languageOfExtension, LANGUAGES } from "../languages/list.ts";
import {
  checkSourceSize,
  type DecodedSource,
  decodeSource,
  MAX_WRAPPED_BYTES,
} from "../instrument/source_bytes.ts";
import { refusals } from "../refusal.ts";
import { ifPresent, slashedRelative } from "../system/files.ts";
import { walk } from "../system/walk.ts";
import { holdsDependencies, holdsGeneratedCode } from "./folder_kinds.ts";
import { isHelperPath } from "./helper_names.ts";
import { ignoreRules, repositoryRoot } from "./ignore_rules.ts";

/** A source with the bytes that it came from. */
export interface SourceFile extends SourceText, DecodedSource {
  path: string;
  bytes: Uint8Array;
}

/** The file or folder that the user named, and the sources that it stands for. */
export interface Target {
  /** With links resolved, so that a write keeps them. */
  path: string;
  isFolder: boolean;
  root?: string;
  sources: string[];
}

/** The language of a path that names a source of the user's. */
export function languageOfPath(path: string): LanguageEntry | undefined {
  return isHelperPath(path) ? undefined : languageOfExtension(extname(path));
}

/** The project's own sources below a folder: not ignored by git, installed, or behind a link. */
export function sourcesBelow(folder: string): string[] {
  const isIgnored = ignoreRules(folder);
  return [
    ...walk(
      folder,
      (found) =>
        !isIgnored(found.path, true) && !holdsDependencies(found) && !holdsGeneratedCode(found),
    ),
  ]
    .filter(({ isFile, path }) => isFile && languageOfPath(path) && !isIgnored(path, false))
    .map(({ path }) => path);
}

/** Resolves what the user named, or says why it is no source. */
export function findTarget(named: string): Target {
  const path = ifPresent(() => Deno.realPathSync(named));
  if (!path) throw refusals.noSuchPath(resolve(named));
  const { isDirectory, isFile } = Deno.statSync(path);
  if (isDirectory) {
    return { path, isFolder: true, root: repositoryRoot(path), sources: sourcesBelow(path) };
  }
  if (isHelperPath(path)) throw refusals.helperNamed(path);
  if (!isFile || !languageOfPath(path)) {
    throw refusals.unsupportedFile(path, LANGUAGES.flatMap(({ extensions }) => extensions));
  }
  return { path, isFolder: false, root: repositoryRoot(dirname(path)), sources: [path] };
}

/** A source made of bytes that belong at `path`. */
export function sourceFile(bytes: Uint8Array, path: string, root?: string): SourceFile {
  const label = root ? slashedRelative(root, path) : path;
  const extension = extname(path).toLowerCase();
  return { ...decodeSource(bytes), bytes, path, root, label, extension };
}

/** Reads a source, looking at its size first. */
export function readSourceFile(path: string, root?: string): SourceFile {
  try {
    checkSourceSize(Deno.statSync(path).size, MAX_WRAPPED_BYTES);
    return sourceFile(Deno.readFileSync(path), path, root);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) throw refusals.unreadableSource();
    throw error;
  }
}
