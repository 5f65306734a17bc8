import { basename, dirname, join } from "node:path";
import type { SourceText } from "../../../instrument/language.ts";
import { shortHash } from "../../../instrument/text.ts";
import { ancestry } from "../../../system/files.ts";
import type { Searches } from "../../../system/searches.ts";
import { cacheFolder } from "../../../system/user_folders.ts";
import { MAIN } from "../emit/built_in_helper.ts";
import { entriesOf, holdsAny } from "../../../system/surroundings.ts";

/** What lies round a source. */
export interface JavaFacts {
  /** For a source with a `main`, the classes in its folder that are not programs themselves. */
  neighbours: string[];
  /** A command may well name each source that it compiles. */
  mayBeListed: boolean;
  /** The file that tells of the current `run`, if the root is a copy. */
  settings: string;
}

const BUILD_FILES = ["pom.xml", "build.gradle", "build.gradle.kts", "build.xml"];
/** A folder with more sources is taken to be compiled whole; each copy costs javac time. */
const MOST_LISTED = 20;

/** Where `run` keeps what is not of one project. Its path has no project's name, nor its spaces. */
export function sharedFolder(): string {
  return join(cacheFolder(), "ouroboros-java");
}

/** The settings of the run in a copy. Wrapped code holds the path, so it needs no variable. */
export function settingsOf(copy: string): string {
  return join(sharedFolder(), `${shortHash(copy, 8)}.properties`);
}

function sourcesIn(folder: string): string[] {
  return entriesOf(folder)
    .filter(({ name, isFile }) => isFile && name.endsWith(".java"))
    .map(({ name }) => join(folder, name));
}

/** In a folder of programs, Stack.java is not what another means by Stack. */
function librariesIn(folder: string): string[] {
  return sourcesIn(folder).filter((path) => !MAIN.test(Deno.readTextFileSync(path)))
    .map((path) => basename(path, ".java"));
}

function isSmallAndBare(folder: string, root?: string): boolean {
  return sourcesIn(folder).length <= MOST_LISTED &&
    !(root && ancestry(folder, root).some((above) => holdsAny(above, BUILD_FILES)));
}

/** Looks round a source. */
export function gatherFacts({ path, root, text }: SourceText, searches: Searches): JavaFacts {
  return {
    neighbours: path && MAIN.test(text) ? searches.once(librariesIn, dirname(path)) : [],
    mayBeListed: !!path && searches.once(isSmallAndBare, dirname(path), root),
    settings: settingsOf(root ?? ""),
  };
}
