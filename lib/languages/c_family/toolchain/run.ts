// What a command needs in order to build and run wrapped C and C++. Both languages are asked, and share it.
import { delimiter, dirname, join, resolve } from "node:path";
import { VARIABLES } from "../../../format/limits.ts";
import type { PlannedRun } from "../../../instrument/language.ts";
import {
  entryAt,
  isWithin,
  removeTree,
  writeAtomically,
  writeChanged,
} from "../../../system/files.ts";
import { textOf } from "../../../system/surroundings.ts";
import { PREBUILT_HEADER, runHelpers, settingsPath } from "../emit/runtime.ts";
import { ctestRecords } from "./ctest.ts";
import { prebuiltHeader } from "./prebuilt.ts";

/** Where CTest's tests note their processes. Only the copy is sure to be writable. */
const PROCESSES = ".ouroboros-ctest";

/** The first of the two languages to be readied, for each run's environment. */
const readied = new WeakMap<object, PlannedRun[]>();

function sharedFolder({ supportFolder }: PlannedRun): string {
  return join(dirname(supportFolder), "c");
}

/** The tests in focus, and the commands by which CTest's among them were last seen. */
function focusOf(run: PlannedRun): string {
  const names = textOf(run.environment[VARIABLES.focus] ?? "").split("\n").filter(Boolean);
  const commands = new Map(
    Object.entries(JSON.parse(textOf(join(sharedFolder(run), "ctest.json")) || "{}")),
  );
  return names.flatMap((name) => [name, commands.get(name) ?? []].flat()).map((line) => `${line}\n`)
    .join("");
}

/** A build folder outside the project is shared with plain builds, whose objects may be the newer. */
function outdateSharedBuild({ command = [], visibleAt, copy, files }: PlannedRun): void {
  const folders = command.join(" ").matchAll(/(?<!\S)(?:-[BC] ?|--build |cd )["']?([^\s"';&]+)/g);
  if ([...folders].every(([, folder]) => isWithin(resolve(visibleAt, folder), visibleAt))) return;
  const now = new Date();
  for (const { label } of files) Deno.utimeSync(join(copy, label), now, now);
}

/** Puts the helpers on the compiler's search path, where any copy of a header finds them. */
export async function prepareRun(run: PlannedRun): Promise<Record<string, string>> {
  const { environment, visibleAt, onlyTests } = run, folder = sharedFolder(run);
  outdateSharedBuild(run);
  if (readied.get(environment)?.push(run)) return {};
  readied.set(environment, [run]);
  const focus = focusOf(run), include = join(folder, "include");
  const ours = {
    OUROBOROS_C_ROOT: visibleAt,
    OUROBOROS_C_RUN: `ctest-${crypto.randomUUID().slice(0, 8)}`,
    OUROBOROS_C_PROCESSES: join(visibleAt, PROCESSES),
    ...focus ? { OUROBOROS_C_FOCUS: join(folder, "focus") } : {},
  };
  const settings = Object.entries({ ...environment, ...ours }).filter(([name]) =>
    name.startsWith("OUROBOROS_")
  );
  writeChanged(include, {
    ...runHelpers(run.copy),
    [PREBUILT_HEADER]: await prebuiltHeader(),
  });
  writeChanged(folder, { focus });
  writeAtomically(
    settingsPath(run.copy),
    settings.map(([name, value]) => `${name}=${value}\n`).join(""),
  );
  const isFilter = onlyTests?.length && onlyTests.every((name) => /^[\w/]+\.[\w/]+$/.test(name));
  return {
    ...ours,
    ...isFilter ? { GTEST_FILTER: onlyTests.join(":") } : {},
    ...Object.fromEntries(
      ["C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].map((
        name,
      ) => [name, [environment[name], include].filter(Boolean).join(delimiter)]),
    ),
  };
}

/** Gives the tests that CTest ran. */
export function finishRun(run: PlannedRun): Promise<object[]> {
  const list = join(run.copy, PROCESSES), folder = sharedFolder(run);
  removeTree(settingsPath(run.copy));
  if (!entryAt(list)?.isFile) return Promise.resolve([]);
  const files = (readied.get(run.environment) ?? [run]).flatMap((each) => each.files);
  const { records, commands } = ctestRecords(textOf(list), { ...run, files });
  removeTree(list);
  writeChanged(folder, { "ctest.json": JSON.stringify(commands) });
  return Promise.resolve(records);
}
