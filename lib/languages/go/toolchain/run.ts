import { VARIABLES } from "../../../format/limits.ts";
import type { PlannedRun } from "../../../instrument/language.ts";
import { removeTree, writeAtomically } from "../../../system/files.ts";
import { overwrittenGaps } from "../../overwritten.ts";
import { settingsFileOf } from "../emit/runtime.ts";
import { vendoredGaps, wrapVendored } from "../project/vendoring.ts";
import { askGo } from "./go_command.ts";
import { replacePackages } from "./packages.ts";

/** The variable hides flags saved by `go env -w`, so they have to be carried over. */
async function goFlags({ environment, supportFolder }: PlannedRun): Promise<string> {
  if (environment.GOFLAGS) return environment.GOFLAGS;
  const local = { ...environment, GOTOOLCHAIN: "local" };
  return (await askGo(["env", "GOFLAGS"], supportFolder, local)).stdout.trim();
}

/** A subtest runs with its siblings, on which it may depend. `go generate` has a plain `-run` too. */
function testFilter(tests: string[] = []): string {
  const names = [...new Set(tests.map((name) => name.split("/")[0]))];
  const areGoTests = names.length && names.every((name) => /^[\p{L}\d_]+$/u.test(name));
  return areGoTests ? `-test.run=^(${names.join("|")})$` : "";
}

/** A cached test result records nothing. Any `-count` turns the cache off, and the last one holds. */
export async function prepareRun(run: PlannedRun): Promise<Record<string, string>> {
  const settings = Object.values(VARIABLES).map((name) =>
    `\0${name}=${run.environment[name] ?? ""}`
  );
  writeAtomically(settingsFileOf(run.copy), settings.join(""));
  wrapVendored(run);
  await replacePackages(run);
  const flags = ["-count=1", await goFlags(run), testFilter(run.onlyTests)];
  return { GOFLAGS: flags.filter(Boolean).join(" ") };
}

/** A program that outlives the run must not find its settings. */
export function finishRun(run: PlannedRun): Promise<object[]> {
  removeTree(settingsFileOf(run.copy));
  return Promise.resolve([...vendoredGaps(run), ...overwrittenGaps(run)]);
}
