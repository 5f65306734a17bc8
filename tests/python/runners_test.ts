// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { writeFiles } from "../support/folder.ts";
import { testWith } from "../support/toolchains.ts";
import { type Ran, withRun } from "./with_run.ts";

const LIMITS = { OUROBOROS_MAX_CALLS: "10", OUROBOROS_TEST_CALLS: "2" };

/** Each test by name: its outcome, its failures, and the calls of each function that it ran. */
function testsOf({ records }: Ran): Record<string, any> {
  const names = new Map(records.filter(({ p }) => p === "fn").map(({ f, fn }) => [f, fn]));
  const tests = [{ name: "" }, ...records.filter(({ p }) => p === "test")];
  assert.equal(new Set(tests.map(({ name }) => name)).size, tests.length);
  return Object.fromEntries(tests.map((test) => {
    const own = (kind: string) => records.filter(({ p, te }) => p === kind && te === test.id);
    const ran: Record<string, number> = {};
    for (const [f, calls] of own("ran").flatMap(({ fns }) => fns)) {
      ran[names.get(f)] = (ran[names.get(f)] ?? 0) + calls;
    }
    const outcome = own("end")[0]?.outcome;
    return [test.name, { ...test, outcome, fails: own("fail"), ran, written: own("in") }];
  }));
}

function outcomesOf(tests: Record<string, any>) {
  return Object.fromEntries(
    Object.values(tests).filter(({ id }) => id).map(({ name, outcome }) => [name, outcome]),
  );
}

const SHOP = `def double(n):
    """
    >>> double(2)
    5
    """
    return n * 2
def prepare(): pass
def leaf(n): return 1 / n
def deep(numbers): return [leaf(n) for n in numbers]
def middle(numbers): return deep(numbers)
`;

const PYTEST_PROJECT = {
  "shop.py": SHOP,
  "test_broken.py": "import shop\nshop.leaf(0)\n",
  "test_shop.py": `import pytest, shop, subprocess, sys
@pytest.fixture(scope="module")
def shared():
    yield shop.prepare()
    shop.prepare()
@pytest.fixture
def untidy():
    yield
    shop.leaf(0)
@pytest.mark.parametrize("n", [0, 3])
def test_double(shared, n):
    assert shop.double(n) == 0
def test_teardown(untidy): pass
def test_setup(missing): pass
def test_skip(): pytest.skip()
@pytest.mark.xfail
def test_expected(): assert False
def test_limits():
    shop.middle(range(1, 51))
    [shop.double(n) for n in range(50)]
    with pytest.raises(ZeroDivisionError): shop.middle([0])
def test_child():
    subprocess.run([sys.executable, "-c", "import shop; shop.double(4)"], env={}, check=True)
`,
};

const PYTEST = "python-libraries -m pytest -q -p no:cacheprovider --doctest-modules " +
  "--continue-on-collection-errors --color=yes";
const PYTEST_OUTCOMES = {
  "test_broken.py": "failed",
  "shop.py::shop.double": "failed",
  "test_shop.py::test_double[0]": "passed",
  "test_shop.py::test_double[3]": "failed",
  "test_shop.py::test_teardown": "failed",
  "test_shop.py::test_setup": "failed",
  "test_shop.py::test_skip": "skipped",
  "test_shop.py::test_expected": "skipped",
  "test_shop.py::test_limits": "passed",
  "test_shop.py::test_child": "passed",
};
const NO_PLUGINS = { ...LIMITS, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" };

testWith(
  ["python-libraries"],
  "pytest's tests, alone, under xdist and in focus",
  () =>
    withRun(PYTEST_PROJECT, async (run, folder) => {
      for (const options of ["", "-p xdist -n 2"]) {
        const all = await run(`${PYTEST} ${options}`, NO_PLUGINS), tests = testsOf(all);
        const { lv } = all.calls.find(({ fn, x }) => fn === "test_double" && x);
        assert.deepEqual(lv, { shared: "None", n: "3" });
        assert.deepEqual(outcomesOf(tests), PYTEST_OUTCOMES);
        const failure = (name: string) => tests[name].fails[0];
        const { fails: [{ message, file, line }], ran } = tests["test_shop.py::test_double[3]"];
        assert.match(message, /^assert 6 == 0\n \+ +where 6 = /);
        assert.deepEqual([file, line, ran], ["test_shop.py", 12, { test_double: 1, double: 1 }]);
        assert.ok(tests[""].ran.prepare >= 2);
        assert.deepEqual(failure("test_broken.py").stack, [["shop.py", 8], ["test_broken.py", 2]]);
        assert.equal(failure("test_shop.py::test_teardown").line, 9);
        assert.match(failure("test_shop.py::test_setup").message, /fixture 'missing' not found/);
        assert.match(
          failure("shop.py::shop.double").message,
          /double\(2\)\s+Expected:\s+5\s+Got:\s+4/,
        );
        assert.equal(failure("shop.py::shop.double").line, 3);
        assert.equal(tests["test_shop.py::test_child"].ran.double, 1);

        const limited = tests["test_shop.py::test_limits"];
        const written = (name: string) => limited.written.filter(({ fn }: any) => fn === name);
        assert.deepEqual([limited.ran.leaf, limited.ran.double], [51, 50]);
        assert.equal(written("double").length, 10);
        assert.deepEqual(written("leaf").map(({ a, late, cl }: any) => [a, late, cl]), [
          ["1", undefined, 9],
          ["2", undefined, 9],
          ["0", true, 9],
        ]);
      }

      writeFiles(folder, { focus: "test_shop.py::test_limits\n" });
      const focus = {
        ...NO_PLUGINS,
        OUROBOROS_FOCUS: join(folder, "focus"),
        OUROBOROS_FOCUS_ONLY: "1",
      };
      const tests = testsOf(await run(`${PYTEST} test_shop.py`, focus));
      assert.deepEqual(outcomesOf(tests), { "test_shop.py::test_limits": "passed" });
      const { written } = tests["test_shop.py::test_limits"];
      assert.equal(written.filter(({ fn }: any) => fn === "leaf").length, 11);
    }),
);

testWith(
  ["pytest"],
  "a conftest that does not load is a failed test",
  () =>
    withRun({ "conftest.py": "import shop\nshop.leaf(0)\n", "shop.py": SHOP }, async (run) => {
      const { fails } = testsOf(await run("pytest -p no:cacheprovider", NO_PLUGINS))["conftest.py"];
      assert.deepEqual([fails[0].message, fails[0].line], [
        "ZeroDivisionError: division by zero",
        2,
      ]);
    }),
);

const UNITTEST_PROJECT = {
  "shop.py": SHOP,
  "test_broken.py": "import missing\n",
  "test_shop.py": `import shop, unittest
class Shop(unittest.TestCase):
    def test_each(self):
        for n in (0, 3):
            with self.subTest(n=n):
                self.assertEqual(shop.double(n), 0)
    def test_raises(self): shop.leaf(0)
    @unittest.skip("later")
    def test_skip(self): pass
    @unittest.expectedFailure
    def test_expected(self): self.fail()
class Unready(unittest.TestCase):
    @classmethod
    def setUpClass(cls): shop.leaf(0)
    def test_never(self): pass
`,
};

const VERSIONS = ["python3.9", "python3.15"];

testWith(
  VERSIONS,
  "unittest's tests and subtests, all of them and in focus",
  () =>
    withRun(UNITTEST_PROJECT, async (run, folder) => {
      const each = "test_shop.Shop.test_each";
      const subtests = {
        [each]: "failed",
        [`${each} (n=0)`]: "passed",
        [`${each} (n=3)`]: "failed",
      };
      for (const python of VERSIONS) {
        const tests = testsOf(await run(`${python} -m unittest`, LIMITS));
        assert.deepEqual(outcomesOf(tests), {
          ...subtests,
          "test_broken": "failed",
          "test_shop.Shop.test_raises": "failed",
          "test_shop.Shop.test_skip": "skipped",
          "test_shop.Shop.test_expected": "skipped",
          "setUpClass (test_shop.Unready)": "failed",
        });
        const { pa, ran, fails: [{ message, line }] } = tests[`${each} (n=3)`];
        assert.deepEqual([pa, ran.double, message, line], [
          tests[each].id,
          1,
          "AssertionError: 6 != 0",
          6,
        ]);
        assert.equal(tests[each].ran.double, undefined);
      }
      writeFiles(folder, { focus: `${each} (n=3)\n` });
      const focus = { OUROBOROS_FOCUS: join(folder, "focus"), OUROBOROS_FOCUS_ONLY: "1" };
      assert.deepEqual(outcomesOf(testsOf(await run("python3.9 -m unittest", focus))), subtests);
    }),
);

testWith(["python3"], "a test that hangs in counted calls tells where it stands", () =>
  withRun({
    "test_it.py": `import os, signal, unittest
def wait(last):
    if last:
        os.kill(os.getpid(), signal.SIGURG)
        os._exit(1)
class Stuck(unittest.TestCase):
    def test_it(self):
        for n in range(20): wait(n == 19)
`,
  }, async (run) => {
    const ran = await run("python3 -m unittest", LIMITS);
    const { outcome, ran: calls } = testsOf(ran)["test_it.Stuck.test_it"], last = ran.calls.at(-1);
    assert.deepEqual([outcome, calls.wait, last.a, last.inFlight], [undefined, 20, "True", true]);
    assert.equal(ran.records.find(({ p, id }) => p === "at" && id === last.id).l, 4);
  }));
