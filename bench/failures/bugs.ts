// A bug is a release with one function put back to its text in an older one, so that a few of the
// release's own tests fail. Where a registry has one release only, an operator is changed instead.
import { join } from "node:path";
import { namesFunction } from "../../lib/instrument/names.ts";
import { entryAt, slashedRelative } from "../../lib/system/files.ts";
import { callProgram } from "../../lib/system/programs.ts";
import { isTestPath } from "../../lib/trace/query/suspects/test_code.ts";
import { readSourceFile, sourcesBelow } from "../../lib/workspace/source_files.ts";
import { functionsOf } from "../../lib/workspace/survey.ts";
import { copyRelease, ECOSYSTEMS, release, WORK } from "./releases.ts";

/** Where a bug is. */
export interface Bug {
  file: string;
  function: string;
  /** A planted fault: at this line, the first of one operator becomes the other. */
  planted?: [line: number, from: string, to: string];
}

/** An entry of projects.jsonl. */
export interface Project {
  language: string;
  package: string;
  old?: string;
  new: string;
  /** The ranking's weights were fitted on it. */
  tuning?: true;
  /** It has 50,000 lines or more. */
  large?: true;
  tests?: string[];
  bugs?: Bug[];
}

/** A source with a fault in it. */
export interface Faulty {
  text: string;
  /** The function's first and last lines. */
  range: [number, number];
  /** The lines at which it differs from the release. */
  changed: number[];
}

const MOST_FAILURES = 10, SECONDS_A_SUITE = "120";
const SWAPS = [[" < ", " <= "], [" >= ", " > "], [" + 1", " + 0"], [" && ", " || "]] as const;
/** The old function does not fit the new code, which is no bug. */
const MISFIT =
  /NameError|ImportError|unexpected keyword|positional argument|has no attribute '_|during collection|build failed|ReferenceError|COMPILATION ERROR/;

interface Body {
  name: string;
  first: number;
  lines: string[];
}

/** The functions of a file that have a name to themselves, and are inside no other. */
async function bodiesOf(path: string): Promise<Body[]> {
  const source = readSourceFile(path), lines = source.text.split("\n");
  const all = await functionsOf(source), byName = Map.groupBy(all, ({ name }) => name);
  return all.filter(({ name, line }) =>
    byName.get(name)!.length === 1 &&
    !all.some((outer) => outer.line < line && line <= outer.lastLine)
  ).map(({ name, line, lastLine }) => ({
    name,
    first: line,
    lines: lines.slice(line - 1, lastLine),
  }));
}

async function bodyOf(project: Project, version: string, bug: Bug): Promise<Body> {
  const folder = await release(project.language, project.package, version);
  const bodies = await bodiesOf(join(folder, bug.file));
  return bodies.find(({ name }) => name === bug.function) ??
    bodies.find(({ name }) => namesFunction(bug.function, name))!;
}

/** The bug's file, with the bug in it. */
export async function faultyText(project: Project, bug: Bug): Promise<Faulty> {
  const { first, lines } = await bodyOf(project, project.new, bug),
    [at, from, to] = bug.planted ?? [];
  const faulty = bug.planted
    ? lines.with(at! - first, lines[at! - first].replace(from!, to!))
    : (await bodyOf(project, project.old!, bug)).lines;
  const path = join(await release(project.language, project.package, project.new), bug.file);
  const text = Deno.readTextFileSync(path).split("\n").toSpliced(
    first - 1,
    lines.length,
    ...faulty,
  );
  const own = faulty.flatMap((line, index) => lines.includes(line) ? [] : [first + index]);
  // Where lines were only added, the place is the line before which they belong.
  const parting = faulty.findIndex((line, index) => line !== lines[index]);
  return {
    text: text.join("\n"),
    range: [first, first + faulty.length - 1],
    changed: own.length ? own : [first + (parting < 0 ? faulty.length - 1 : parting)],
  };
}

/** A fresh copy of the release, and its test command. */
export async function treeOf(project: Project): Promise<{ tree: string; command: string[] }> {
  const tree = join(WORK, "trees", project.package.replace(/\W+/g, "-"));
  await copyRelease(await release(project.language, project.package, project.new), tree);
  return { tree, command: ECOSYSTEMS[project.language].command(tree, project.tests ?? []) };
}

/** Runs tests, and gives both streams. */
export async function runTests(command: string[], cwd: string): Promise<string> {
  const { stdout, stderr } = await callProgram("timeout", [SECONDS_A_SUITE, ...command], { cwd });
  return stdout + stderr;
}

async function* candidates(project: Project, tree: string): AsyncGenerator<Bug> {
  const old = project.old && await release(project.language, project.package, project.old);
  const code = ({ lines }: Body): string =>
    lines.slice(1).join("\n").replace(
      /"""[^]*?"""|\/\*[^]*?\*\/|(#|\/\/).*|\bfinal\b|[\s'"(),{}]/g,
      "",
    );
  for (const path of sourcesBelow(tree)) {
    const file = slashedRelative(tree, path);
    if (isTestPath(file) || /dist\/|bench|examples?\/|docs?\/|fuzz/.test(file)) continue;
    if (old && !entryAt(join(old, file))) continue;
    const before = old ? await bodiesOf(join(old, file)) : [];
    for (const body of await bodiesOf(path)) {
      const other = before.find(({ name }) => name === body.name);
      if (other && code(other) !== code(body)) yield { file, function: body.name };
      const swaps = old
        ? []
        : body.lines.flatMap((line, at) =>
          SWAPS.filter(([from]) => line.includes(from)).map((swap) => [body.first + at, ...swap])
        );
      const planted = swaps[swaps.length >> 1] as Bug["planted"];
      if (planted) yield { file, function: body.name, planted };
    }
  }
}

/** Finds up to `most` bugs in a project, trying at most `tries` functions, evenly spread. */
export async function mine(project: Project, most: number, tries: number): Promise<Bug[]> {
  const { tree, command } = await treeOf(project), bugs: Bug[] = [];
  const failures = (text: string): number =>
    text.match(ECOSYSTEMS[project.language].failure)?.length ?? 0;
  const all = await Array.fromAsync(candidates(project, tree)),
    sound = await runTests(command, tree);
  if (failures(sound) || MISFIT.test(sound)) {
    throw new Error(`${project.package} fails its own tests:\n${sound.slice(-1500)}`);
  }
  const stride = Math.max(1, all.length / tries);
  for (let at = 0; at < all.length && bugs.length < most; at += stride) {
    const bug = all[Math.floor(at)], path = join(tree, bug.file), text = Deno.readFileSync(path);
    Deno.writeTextFileSync(path, (await faultyText(project, bug)).text);
    const printed = await runTests(command, tree);
    Deno.writeFileSync(path, text);
    if (failures(printed) && failures(printed) <= MOST_FAILURES && !MISFIT.test(printed)) {
      bugs.push(bug);
    }
  }
  return bugs;
}
