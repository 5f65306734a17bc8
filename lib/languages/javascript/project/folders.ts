import { basename, join } from "node:path";
import { entriesOf, holdsAny, textOf } from "../../../system/surroundings.ts";
import { ancestry } from "../../../system/files.ts";

/** A source's folder, and the one above which nothing is looked at. */
interface Place {
  folder: string;
  root?: string;
}

export const MANIFESTS = ["package.json", "deno.json", "deno.jsonc"];
/** Folders that are compiled or served as a whole, so that nothing above them can be reached. */
const SHIPPED = /^(src|source|public|static|www)$/;
/** Folders whose every file a framework or a test runner loads. */
const SCANNED =
  /^(__\w+__|tests?|specs?|e2e|pages|api|routes|migrations|seeders|seeds|commands|models|plugins|rules)$/;

/** The folders from a source's own up to its package's; only the first if it is in no package. */
export function foldersUp({ folder, root }: Place, manifests: string[]): string[] {
  const folders = ancestry(folder);
  const top = folders.findIndex((each) => each === root || holdsAny(each, manifests));
  return folders.slice(0, Math.max(top, 0) + 1);
}

/**
 * The folders from a source's own up to its TypeScript project's. A `tsconfig.json` among tests
 * makes no project of them, unless it lays out output of its own and Jest does not scan the place.
 */
function foldersOfProject(source: Place): string[] {
  const own = foldersUp(source, [...MANIFESTS, "tsconfig.json"]),
    all = foldersUp(source, MANIFESTS);
  const outermost = (name: RegExp): number =>
    all.slice(0, -1).findLastIndex((folder) => name.test(basename(folder)));
  const jest = outermost(/^__\w+__$/), tests = outermost(/^(tests?|specs?)$/);
  if (own.length - 1 > Math.max(jest, tests)) return own;
  const top = all.findIndex((folder, index) => {
    const settings = index > jest ? textOf(join(folder, "tsconfig.json")) : "";
    return index > tests ? settings !== "" : /"(rootDir|outDir|composite)"/.test(settings);
  });
  return top < 0 ? all : all.slice(0, top + 1);
}

/** The folder that holds a project's TypeScript. A `lib` may be the compiler's output instead. */
function sourceFolder(project: string): string | undefined {
  const isSource = (name: string): boolean => /^(?!ouroboros_).*(?<!\.d)\.[cm]?tsx?$/.test(name);
  return ["src", "source", "lib"].map((name) => join(project, name))
    .find((folder) => entriesOf(folder).some(({ name }) => isSource(name)));
}

/**
 * JavaScript shares one helper a package. TypeScript has its own close by, since a file outside
 * the compiler's root folder is an error or moves every output file.
 */
export function placeOfHelper(source: Place, typed: boolean): { folder: string; serves: string } {
  if (!typed) {
    const folders = foldersUp(source, MANIFESTS);
    const folder = folders.find((folder) => SHIPPED.test(basename(folder))) ?? folders.at(-1)!;
    return { folder, serves: folder };
  }
  const folders = foldersOfProject(source), project = folders.at(-1)!;
  const nearest = folders[
    folders.slice(0, -1).findLastIndex((folder) => SCANNED.test(basename(folder))) + 1
  ];
  // A build that excludes the tests and the tools' settings would still pick up a twin at the top.
  const main = sourceFolder(project);
  const shared = main && (nearest === project || nearest === main);
  return shared ? { folder: main, serves: project } : { folder: nearest, serves: nearest };
}
