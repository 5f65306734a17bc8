// Other people's code: its types, its rewriting of ours, and copies of ours among it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { withProject } from "../run/project.ts";
import { writeFiles } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { withRun } from "./with_run.ts";

const SUMMARIES = {
  "np.arange(24.0).reshape(2, 12)":
    "ndarray(shape=(2, 12), dtype=float64, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, …(len 24)])",
  "np.array(['a', 'b'])": "ndarray(shape=(2,), dtype=str32, ['a', 'b'])",
  "pd.Series([1.5, 2])": "Series(shape=(2,), dtype=float64, [1.5, 2.0])",
  "pd.DataFrame({'n': [1, 2], 'who': ['a', 'b'], 'password': [3, 4]})":
    "DataFrame(shape=(2, 3), {'n': [1, 2], 'who': ['a', 'b'], 'password': <masked>})",
  "pd.DataFrame()": "DataFrame(shape=(0, 0), {})",
  "requests.Request('POST', 'http://shop.test/a', data='x').prepare()":
    "PreparedRequest(method='POST', url='http://shop.test/a', body='x')",
  "httpx.Response(404, text='no', request=httpx.Request('GET', 'http://shop.test/a?b=1'))":
    "Response(status_code=404, url='http://shop.test/a?b=1', content=b'no')",
};

testWith(
  ["python-libraries"],
  "python: arrays, frames and HTTP messages get summaries",
  () =>
    withRun({
      "main.py": `import httpx, numpy as np, pandas as pd, requests
def keep(value): pass
${Object.keys(SUMMARIES).map((value) => `keep(${value})`).join("\n")}`,
    }, async (run) => {
      const { output, calls } = await run("python-libraries main.py");
      assert.deepEqual([output, ...calls.map(({ a }) => a)], ["", ...Object.values(SUMMARIES)]);
    }),
);

testWith(
  ["python-libraries"],
  "python: Numba, typeguard and coverage.py work as ever",
  () =>
    withRun({
      "kernels.py": "def triple(n):\n    return n * 3\n",
      "main.py": `import kernels, numba
def square(n): return n * n
print(numba.njit(kernels.triple)(2), numba.njit(square)(3))
`,
      "checked.py": `from typeguard import typechecked
@typechecked
def halve(n: int) -> float:
    for _ in range(2):
        if n > 9:
            n = 0
    return n / 2
print(halve(3))
`,
    }, async (run, folder) => {
      const compiled = await run("python-libraries main.py");
      const gaps = compiled.records.filter(({ p }) => p === "gap").map(({ fn }) => fn);
      assert.deepEqual([compiled.output, gaps], ["6 9\n", ["triple"]]);

      const coverage = "export COVERAGE_FILE=../covered; python-libraries -m coverage";
      const measure =
        `${coverage} run --branch checked.py; ${coverage} report -m --include checked.py`;
      const { output, calls } = await run(measure);
      assert.equal(output, await succeed(measure, join(folder, "copy")));
      assert.deepEqual(calls.map(({ fn, r }) => [fn, r]), [["halve", "1.5"]]);
    }),
);

const LEDGER = "def balance(rows): return sum(rows)\n";

testWith(["python3"], "python: installed copies, links and isolated children", () =>
  withRun({
    "src/ledger/__init__.py": LEDGER,
    "src/ledger/old.py": "def rate(): return 2\n",
    "tool.py": "def main(): return 7\nmain()\n",
  }, async (run, folder) => {
    writeFiles(folder, {
      "own/site-packages/ledger/__init__.py": LEDGER,
      "own/site-packages/ledger/old.py": "def rate(): return 1\n",
    });
    const installed = await run(
      "cd ../own/site-packages; python3 -c 'import ledger.old; ledger.balance([4]), ledger.old.rate()'",
    );
    assert.deepEqual(installed.calls.map(({ file, r }) => [file, r]), [[
      "src/ledger/__init__.py",
      "4",
    ]]);
    assert.match(installed.records.find(({ p }) => p === "gap").why, /installed copy that differs/);

    const linked = await run("ln -s $PWD/tool.py ../launch; python3 ../launch");
    assert.deepEqual(linked.calls.map(({ file, r }) => [file, r]), [["tool.py", "7"]]);

    const isolated = await run(
      `python3 -c 'import subprocess; subprocess.run(["python3", "-I", "tool.py"])'`,
    );
    assert.ok(isolated.records.some(({ p, file }) => p === "gap" && file === "tool.py"));
  }));

testWith(
  ["python3"],
  "python: --package records a dependency, and a broken watch is named",
  () =>
    withProject(
      { "main.py": "import dep\ndef main(): return dep.twice(4)\nmain()\n" },
      async ({ project, run }) => {
        const site = await succeed(
          "python3 -m venv --without-pip .venv && echo -n .venv/lib/*/site-packages",
          project,
        );
        writeFiles(join(project, site), {
          "dep/__init__.py": "def twice(n): return n * 2\n",
          "the_dep-1.dist-info/RECORD": "dep/__init__.py,,\n",
        });
        const command = [".venv/bin/python", "main.py"];
        const { debug_info } = await run(command, "--package", "The-Dep");
        assert.deepEqual(readCalls(debug_info).map(({ file, r }) => [file, r]), [
          ["main.py", "8"],
          ["site-packages/dep/__init__.py", "8"],
        ]);
        assert.match(
          (await run(command, "--watch", "main:1 +")).error,
          /'main:1 \+' does not compile/,
        );
      },
    ),
);
