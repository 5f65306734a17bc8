// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import type { Language } from "../../lib/instrument/language.ts";
import { planEdits } from "../../lib/instrument/plan.ts";
import { language } from "../../lib/languages/python/mod.ts";
import { type Recording, runPlan } from "../../lib/run/run_plan.ts";
import { walk } from "../../lib/system/walk.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { shell } from "../support/shell.ts";

export interface Ran {
  output: string;
  calls: any[];
  records: any[];
  /** The statement lines of each function, by its `f`. */
  statements: Map<string, number[]>;
}

type Run = (command: string, variables?: Record<string, string>) => Promise<Ran>;

/** `prepareRun` by itself, on a copy that is not mounted over the project. It serves many commands. */
export function withRun(
  sources: Record<string, string>,
  use: (run: Run, folder: string) => Promise<void>,
  recording: Recording = {},
) {
  return withFolder({}, async (folder) => {
    const [project, copy, supportFolder] = ["project", "copy", "support"].map((n) =>
      join(folder, n)
    );
    writeFiles(project, sources);
    writeFiles(copy, sources);
    const files = [];
    for (const [label, text] of Object.entries(sources)) {
      const source = {
        text,
        label,
        encoding: "utf8" as const,
        extension: ".py",
        plan: runPlan(recording),
        facts: { levelsToHelper: 0 },
      };
      const plan = await planEdits(language as Language, { ...source, entries: [] });
      assert.deepEqual(plan.edits, []);
      const functions = plan.functions.flatMap(({ capture, ...fn }) =>
        capture && !/^unchosen\w*$/.test(fn.name) ? [{ ...fn, capture }] : []
      );
      files.push({ label, functions });
    }
    const statements = new Map(
      files.flatMap(({ functions }) => functions).map((fn) => [fn.ref, fn.statementLines!]),
    );
    const environment = { PYTHONPATH: join(folder, "own") };
    const env = await language.prepareRun!(
      {
        project,
        copy,
        visibleAt: copy,
        supportFolder,
        files,
        environment,
        packages: [],
        trace: "",
      },
    );
    await use(async (command, variables) => {
      const trace = join(folder, `${crypto.randomUUID()}.info`);
      const { stdout } = await shell(`${command} 2>&1`, copy, {
        ...env,
        ...variables,
        OUROBOROS_DEBUG_INFO: trace,
      });
      return { output: stdout, calls: readCalls(trace), records: readRecords(trace), statements };
    }, folder);
    const left = [...walk(project, () => true)].filter(({ isFile }) => isFile);
    assert.equal(left.length, Object.keys(sources).length, "something was written in the project");
  });
}
