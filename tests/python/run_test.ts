// Mostly `prepareRun` by itself, on a copy that is not mounted over the project.
import assert from "node:assert/strict";
import { join } from "node:path";
import { withProject } from "../run/project.ts";
import { writeFiles } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { PYTHONS } from "./support.ts";
import { withRun } from "./with_run.ts";

const SCRIPT = {
  "main.py":
    `import shop\ndef unchosen():\n    def inner(): shop.Cart.split(0)\n    inner()\nunchosen()\n`,
  "shop.py": `class Cart:
    @staticmethod
    def split(cls):
        return Cart().share(cls)
    def share(this, ways):
        return 1 / ways
`,
};

for (const python of PYTHONS) {
  testWith(
    [python],
    `run: ${python} gives a script's own traceback`,
    () =>
      withRun(SCRIPT, async (run, folder) => {
        for (const command of [`${python} main.py`, `${python} -m main`]) {
          const { output, calls } = await run(command);
          assert.equal(output, (await shell(command, join(folder, "copy"))).stderr);
          assert.deepEqual(calls.map(({ fn, file, line, a }) => [fn, file, line, a]), [
            ["unchosen.<locals>.inner", "main.py", 3, ""],
            ["Cart.split", "shop.py", 3, "0"],
            ["Cart.share", "shop.py", 5, "0"],
          ]);
        }
      }),
  );
}

testWith(
  ["python3"],
  "run: subprocesses are traced, and an existing sitecustomize still runs",
  () =>
    withRun({
      "main.py": `import multiprocessing, sitecustomize, sys
def work(n): return n * 2
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.map(work, [21]), sitecustomize.MINE, [p for p in sys.path if "support" in p])
`,
    }, async (run, folder) => {
      writeFiles(folder, { "own/sitecustomize.py": "MINE = 1\n" });
      const { output, calls } = await run("python3 main.py");
      assert.deepEqual([output, calls.map((call) => call.r)], ["[42] 1 []\n", ["42"]]);
    }),
);

const FINDER = `import importlib.util, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, "PROJECT/src/shop/__init__.py")
sys.meta_path.append(Finder)
`;

for (const [kind, line] of [[".pth", "PROJECT/src"], ["finder", "import shop_finder"]]) {
  testWith(["python3"], `run: an editable install by ${kind} imports from the copy`, () =>
    withRun({
      "src/shop/__init__.py": "",
      "src/shop/cart.py": "def where(): return __file__\n",
    }, async (run, folder) => {
      const site = await succeed(
        "python3 -m venv --without-pip venv && echo -n $PWD/venv/lib/*/site-packages",
        folder,
      );
      const placed = (text: string) => text.replace("PROJECT", join(folder, "project"));
      writeFiles(site, { "shop.pth": placed(line), "shop_finder.py": placed(FINDER) });
      const { output, calls } = await run(
        "../venv/bin/python -c 'import shop.cart; print(shop.cart.where())'",
      );
      assert.equal(output, join(folder, "copy/src/shop/cart.py\n"));
      assert.deepEqual(calls.map((call) => call.file), ["src/shop/cart.py"]);
    }));
}

testWith(["pytest"], "run: pytest's rewritten tests are traced, on their own lines", () =>
  withRun({
    "test_it.py": "def double(n): return n * 2\ndef test_it():\n    assert double(2) == 5\n",
  }, async (run) => {
    const { output, calls } = await run("PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest -q");
    assert.match(output, /where 4 = double\(2\)\n\ntest_it.py:3: AssertionError/);
    assert.deepEqual(calls.map((call) => [call.fn, call.parent]), [
      ["test_it", ""],
      ["double", "test_it"],
    ]);
  }));

testWith(
  ["python3", "make"],
  "run: a command that sets its own PYTHONPATH is traced",
  () =>
    withProject({
      "src/shop.py": "def total(n): return n\n",
      "Makefile": "check:\n\t@PYTHONPATH=$$PWD/src python3 -c 'import shop; shop.total(4)'\n",
    }, async ({ run }) => {
      const results = ({ debug_info }: { debug_info: string }) =>
        readCalls(debug_info).map(({ r }) => r);
      const inline = ["env", "PYTHONPATH=src", "python3", "-c", "import shop; shop.total(4)"];
      assert.deepEqual(results(await run(inline)), ["4"]);
      assert.deepEqual(results(await run(["make"], "--minimal")), [""]);
    }),
);

testWith(
  ["python3"],
  "run: counted generators and tasks are written late, above a call that raises",
  () =>
    withRun({
      "main.py": `import asyncio
def check(n):
    if n == 4: raise ValueError(n)
def steps(n):
    yield check(n)
    yield 1 / (n - 5)
async def job(n): return list(steps(n))
async def batch(n): await asyncio.gather(job(n), return_exceptions=True)
def run(n): asyncio.run(batch(n))
for n in range(7): run(n)`,
    }, async (run) => {
      const { output, calls, records } = await run("python3 main.py", { OUROBOROS_MAX_CALLS: "1" });
      const path = (
        n: number,
      ) => [`>run(${n})`, `run>batch(${n})`, `batch>job(${n})`, `job>steps(${n})`];
      assert.deepEqual(
        [output, ...calls.filter((call) => call.late).map((c) => `${c.parent}>${c.fn}(${c.a})`)],
        ["", ...path(4), "steps>check(4)", ...path(5)],
      );
      assert.deepEqual(calls.filter((call) => call.inFlight), []);
      assert.deepEqual(records.filter(({ end }) => end).map(({ n }) => n), [6, 6, 6, 6, 6]);
    }),
);
