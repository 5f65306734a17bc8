// What a run's reply says of the wrapping, and of an empty trace.
import { distance } from "fastest-levenshtein";
import { basename, dirname, extname } from "node:path";
import { namesFunction, nearNames } from "../instrument/names.ts";
import { gathered, UNSUPPORTED } from "../languages/list.ts";
import { ancestry, isWithin } from "../system/files.ts";
import { plural } from "../system/phrases.ts";
import { languageOfPath } from "../workspace/source_files.ts";
import type { Prepared, PreparedFunction } from "./ledger.ts";
import type { Listing } from "./listing.ts";
import { splitWatch } from "./run_plan.ts";
import { type Narrowing, NOT_OWN, pathMatcher } from "./selection.ts";

/** What a run had to work with. */
export interface Survey {
  project: string;
  listing: Listing;
  sources: Map<string, Prepared>;
  oddFolders: Set<string>;
}

const MOST_NAMED = 3;

function firstFew(remarks: string[], rest: (count: number) => string): string[] {
  const more = remarks.length - MOST_NAMED;
  return more > 0 ? [...remarks.slice(0, MOST_NAMED), rest(more)] : remarks;
}

function offering(near: string[]): string {
  return near.length ? `; near: ${near.join(", ")}.` : ".";
}

/** The files and folders that a pattern may have meant, the nearest first. */
function nearPaths(pattern: string, files: string[]): string[] {
  const wanted = pattern.replace(/^\.?\/|[/*]+$/g, "").toLowerCase();
  const apart = (path: string): number =>
    Math.min(distance(wanted, path), distance(basename(wanted), basename(path)) + 0.5);
  return [...new Set(files.flatMap((file) => [file, dirname(file)]))].filter((path) => path !== ".")
    .map((path) => ({ path, far: apart(path.toLowerCase()) }))
    .filter(({ far }) => far <= Math.max(2.5, basename(wanted).length / 3))
    .sort((a, b) => a.far - b.far).slice(0, 5).map(({ path }) => path);
}

function unmatchedPaths(
  { project, listing }: Survey,
  { include = [], exclude = [] }: Narrowing,
): string[] {
  if (!include.length && !exclude.length) return [];
  const files = [...listing].flatMap(([path, wanted]) =>
    wanted.kind === "file" && wanted.standing !== "dependency" && languageOfPath(path) ? [path] : []
  );
  return Object.entries({ include, exclude }).flatMap(([option, patterns]) =>
    patterns.filter((each) => !each.startsWith("!") && !files.some(pathMatcher(project, [each])))
      .map((each) => `No source matches ${option} ${each}${offering(nearPaths(each, files))}`)
  );
}

function unmatchedNames(
  known: string[],
  { functions = [], lines = [], watch = [] }: Narrowing,
): string[] {
  return [...new Set([...functions, ...lines, ...watch.map((each) => splitWatch(each).name)])]
    .filter((asked) => asked !== "*" && !known.some((name) => namesFunction(asked, name)))
    .map((asked) => `No function is named ${asked}${offering(nearNames(asked, known))}`);
}

function unsupportedLanguages({ project, listing }: Survey): string[] {
  const isForeign = pathMatcher(project, NOT_OWN), counts = new Map<string, number>();
  for (const [path, wanted] of listing) {
    const name = wanted.kind === "file" && /tracked/.test(wanted.standing) &&
      UNSUPPORTED[extname(path).toLowerCase()];
    if (name && !isForeign(path)) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const named = [...counts].map(([name, count]) => `${name} (${plural(count, "file")})`);
  return named.length ? [`Not supported, and so not recorded: ${named.join(", ")}.`] : [];
}

/** Gives the reason where lines were asked for, and else only names. */
function missingLines(functions: PreparedFunction[]): string[] {
  const lacking = (flow: string): PreparedFunction[] =>
    functions.filter(({ capture, whyNoLines }) => whyNoLines && capture?.flow === flow);
  const others = firstFew(lacking("blocks").map(({ name }) => name), (count) => `${count} more`);
  return [
    ...firstFew(
      lacking("lines").map(({ name, whyNoLines }) => `${name} records no lines: ${whyNoLines}.`),
      (count) => `Nor do ${count} more of those named.`,
    ),
    ...(others.length
      ? [`No lines are recorded in ${others.join(", ")}; --lines NAME says why.`]
      : []),
  ];
}

/** Says what will not be recorded, and what was asked for that does not exist. */
export function wrappingRemarks(survey: Survey, narrowing: Narrowing): string[] {
  const { sources, oddFolders } = survey;
  const all = [...sources.values()].flatMap((prepared) => prepared.functions);
  const skipped = all.filter(({ skip }) => skip).length;
  return [
    ...unmatchedPaths(survey, narrowing),
    ...unmatchedNames(all.map(({ name }) => name), narrowing),
    ...unsupportedLanguages(survey),
    ...firstFew(
      [...sources].flatMap(([file, { refused }]) =>
        refused ? `${file} was not wrapped: ${refused}` : []
      ),
      (count) => `Nor were ${count} more files; trace_coverage lists them.`,
    ),
    ...(skipped ? [`${skipped} function(s) could not be wrapped; trace_coverage says why.`] : []),
    ...firstFew(
      all.filter(({ capture, unprobed }) => capture && unprobed)
        .map(({ name, unprobed }) => `${name} records calls but no state or lines: ${unprobed}.`),
      (count) => `So do ${count} more functions.`,
    ),
    ...missingLines(all),
    ...(oddFolders.size
      ? [
        `What has a name that is not UTF-8, as in ${
          [...oddFolders][0]
        }/, was copied but not wrapped.`,
      ]
      : []),
  ];
}

/** Warns of files outside the project that were built from wrapped code. */
export function strayRemarks(paths: string[]): string[] {
  const holder = (): string | undefined =>
    ancestry(paths[0]).find((folder) => paths.every((path) => isWithin(path, folder)));
  // A program or library usually has a shorter path than its parts.
  const shortestFirst = paths.toSorted((one, other) => one.length - other.length);
  const named = firstFew(shortestFirst, (count) => `${count} more below ${holder()}`).join(", ");
  return paths.length
    ? [
      `Instrumented code was left outside the project, in ${named}. Delete those files, or a plain build may keep them.`,
    ]
    : [];
}

/** The likeliest reason why a run recorded no call. */
export function whyNothingRan(
  command: string[],
  returncode: number,
  { sources, listing: files }: Survey,
  { include, exclude, functions }: Narrowing,
): string {
  const records = (file: string): boolean =>
    !!sources.get(file)?.functions.some(({ capture }) => capture);
  const words = command.flatMap((word) => word.split(/\s+/)).map((word) =>
    word.replace(/^\.\//, "")
  );
  const passedOver = words.find((word) =>
    files.has(word) && languageOfPath(word) && !sources.has(word)
  );
  if (![...sources.keys()].some(records)) {
    if (functions?.length) return "no function matches those named.";
    if (include?.length || exclude?.length) return "the chosen paths hold no function to wrap.";
    return "the folder has no source with a function to wrap, outside ignored and vendored files.";
  }
  if (passedOver) {
    return `${passedOver} is ignored by git, vendored or not chosen. Name it in include.`;
  }
  if (returncode !== 0) {
    return `the command failed (status ${returncode}) before wrapped code ran. See its output.`;
  }
  const [unseen] = gathered("whyUnseen").flatMap((why) => why(command) ?? []);
  if (unseen) return unseen;
  const isArchive = (word: string): boolean => gathered("archives").some((name) => name.test(word));
  const program = command[0].replace(/^\.\//, "");
  if (files.has(program) || words.some(isArchive)) {
    return `${
      basename(program)
    } runs something built before wrapping. Make the build part of the ` +
      `command, as in: sh -c "make && ./app".`;
  }
  return "the command called no wrapped function. It may use an installed or already built copy of " +
    "the code (build it in the command, or name the built folder in include), or only top-level code.";
}
