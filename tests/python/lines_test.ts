import assert from "node:assert/strict";
import { join } from "node:path";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { PYTHONS } from "./support.ts";
import { withRun } from "./with_run.ts";

const MODULES = ["configparser", "contextlib", "shlex", "textwrap"];

/** How often each statement was begun, going by the lines that a tracer heard of. */
function hitsOf(lines: number[], statements: number[]) {
  const begun = lines.map((line) => statements.findLast((start) => start <= line))
    .filter((start, at, all) => start && start !== all[at - 1]);
  return Object.fromEntries([...Map.groupBy(begun, String)].map(([at, all]) => [at, all.length]));
}

testWith(
  PYTHONS,
  "python: lines agree with sys.settrace, which hears the same as ever",
  async () => {
    const library = await succeed("python3.9 -c 'import os; print(end=os.__file__[:-5])'", ".");
    const sources = Object.fromEntries(
      MODULES.map((
        name,
      ) => [`real_${name}.py`, Deno.readTextFileSync(join(library, `${name}.py`))]),
    );
    sources["main.py"] = Deno.readTextFileSync(
      join(import.meta.dirname!, "fixtures/traced_lines.py"),
    );
    await withRun(sources, async (run, folder) => {
      for (const python of PYTHONS) {
        const plain = await succeed(`${python} -B main.py`, join(folder, "copy"));
        const { output, calls, records, statements } = await run(`${python} main.py`);
        const heard: [string, number[]][] = JSON.parse(plain), heardNow = JSON.parse(output);
        assert.equal(heardNow.length, heard.length);
        const recorded = calls.filter(({ fn }) => !/ callback$|<lambda>$/.test(fn)).slice(
          -heard.length,
        );
        assert.ok(heard.length > 100);
        assert.equal(recorded.length, heard.length);
        heard.forEach(([name, lines], at) => {
          const { f, steps, x } = recorded[at];
          // Python 3.9 has no code without a line, so the helper's handler shows as one more.
          const extent = python === "python3.9" && x ? lines.length : undefined;
          assert.deepEqual([python, name, heardNow[at][1].slice(0, extent)], [python, name, lines]);
          assert.deepEqual([python, recorded[at].name, steps.at(-1).hits], [
            python,
            name,
            hitsOf(lines, statements.get(f)!),
          ]);
        });
        for (const [f, , lines] of records.flatMap(({ fns }) => fns ?? [])) {
          const steps = calls.filter((call) => call.f === f).flatMap((call) => call.steps);
          assert.deepEqual(new Set(lines), new Set(steps.flatMap(({ l }) => l ?? [])));
        }
      }
    }, { lines: ["*"] });
  },
);

const CASES = ["state", "generator_lifecycle", "tasks_and_async_generators", "return_forms"];

testWith([...PYTHONS, "python3"], "python: every version records state as python3 does", () => {
  const read = (name: string) =>
    Deno.readTextFileSync(join(import.meta.dirname!, `cases/${name}.py`));
  return withRun(
    Object.fromEntries(CASES.map((name) => [`${name}.py`, read(name)])),
    async (run) => {
      const outcome = async (python: string) => {
        const { output, calls } = await run(`${python} -W ignore -c 'import ${CASES}'`);
        return [
          output,
          ...calls.map(({ fn, r, s, o, ch, cf, y, lv, cl }) => ({
            fn,
            r,
            s,
            o,
            ch,
            cf,
            y,
            lv,
            cl,
          })),
        ];
      };
      const usual = await outcome("python3");
      assert.ok(usual.length > 50);
      for (const python of PYTHONS) assert.deepEqual(await outcome(python), usual, python);
    },
    { lines: ["*"] },
  );
});
