import assert from "node:assert/strict";
import { join } from "node:path";
import { COMMIT, withProject } from "../run/project.ts";
import { writeFiles } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { ask, MENDED, PYTEST, SHOP } from "./shop.ts";

testWith(
  ["gcc"],
  "a build that fails is told by its first errors, at the user's lines",
  () =>
    withProject(
      { "main.c": "int main(void) {\n  int n = 1;\n  return m;\n}\n" },
      async (project) => {
        const { code, stdout } = await ask(
          project,
          "why",
          "--",
          "sh",
          "-c",
          "gcc main.c && ./a.out",
        );
        assert.equal(code, 1);
        assert.match(stdout, /build fails:\n[^]*main\.c:3:\d+: error: .m. undeclared/);
        assert.doesNotMatch(stdout, /SUSPECTS/);
      },
    ),
);

testWith(
  ["python3"],
  "a program without tests is explained, whether or not it fails",
  () =>
    withProject({
      "main.py": `import sys
def mean(prices):
    count = len(prices)
    return sum(prices) / count
def main():
    print(mean([int(word) for word in sys.argv[1:]]))
main()
`,
    }, async (project) => {
      const failing = await ask(project, "why", "--", "python3", "main.py");
      assert.match(failing.stdout, /^No test was found\. The command exited with status 1\./);
      assert.match(
        failing.stdout,
        /ZeroDivisionError[^]*1\. mean[^]*count = len\(prices\) {2}│ count=0/,
      );
      const fine = await ask(project, "why", "--", "python3", "main.py", "3");
      assert.equal(fine.code, 0);
      assert.match(fine.stdout, /^No test was found\..*\nIf its result is wrong/);
    }),
);

testWith(["pytest"], "a test that crashes is unfinished, and is explained too", () =>
  withProject({
    "store.py":
      "import os\ndef close(force):\n    if force:\n        os._exit(9)\n    return True\n",
    "test_it.py": "from store import close\ndef test_a():\n    assert close(False)\n" +
      "def test_b():\n    assert close(True)\n",
  }, async (project) => {
    const { code, stdout } = await ask(project, "why", "--", ...PYTEST);
    assert.equal(code, 9);
    assert.match(stdout, /1 did not finish[^]*UNFINISHED test_it\.py::test_b[^]*1\. close/);
    assert.match(stdout, /os\._exit\(9\) {2}│ last reached/);
  }));

testWith(
  ["pytest", "git"],
  "against leads with the call and the lines that changed",
  () =>
    withProject({ ...SHOP, ...MENDED }, async (shop) => {
      await succeed(`git init -q && git add -A && ${COMMIT} -m good`, shop.project);
      writeFiles(shop.project, SHOP);
      const { stdout } = await ask(shop, "why", "--against", "HEAD", "--", ...PYTEST);
      assert.match(
        stdout,
        /failed\.\n\nAt HEAD it passes\. First to answer differently:\n best_coupon\(.*\n {2}HEAD: → 72\n {2}now: → 80\n/,
      );
      assert.match(stdout, /shop\/coupons\.py:4\n- if off > best:\n\+ if off < best:\n/);
      const wrong = await ask(shop, "why", "--against", "nowhere", "--", ...PYTEST);
      assert.match(wrong.stdout + wrong.stderr, /nowhere/);
      assert.equal(wrong.code, 1);
    }),
);

/** Its test fails in the runs that `fails` picks, which it counts in a file outside the project. */
function flaky(counter: string, fails: string) {
  return {
    "dice.py": `import os
def roll():
    with open(${JSON.stringify(counter)}, "a") as file:
        file.write(".")
    run = os.path.getsize(file.name)
    return 7 if ${fails} else 3
`,
    "test_it.py": "from dice import roll\ndef test_roll():\n    assert roll() < 7\n",
  };
}

testWith(
  ["pytest"],
  "a failure that comes and goes is called flaky",
  () =>
    withProject({ "dice.py": "" }, async (project) => {
      writeFiles(project.project, flaky(join(project.project, "../once"), "run == 1"));
      assert.match((await ask(project, "why", "--", ...PYTEST)).stdout, /FLAKY: .*did not recur/);

      writeFiles(project.project, flaky(join(project.project, "../even"), "run % 2 == 0"));
      const { code, stdout } = await ask(project, "why", "--repeat", "6", "--", ...PYTEST);
      assert.equal(code, 1);
      assert.match(
        stdout,
        /FLAKY: test_it\.py::test_roll passes and fails, whatever ran before it/,
      );
      assert.match(stdout, /\n roll\(\).*\n {2}passing: → 3\n {2}failing: → 7\n/);
    }),
);

testWith(["pytest"], "a failure that needs an earlier test is told apart", () =>
  withProject({
    "names.py": "SEEN = []\ndef register(name):\n    SEEN.append(name)\n    return len(SEEN)\n",
    "test_it.py": "from names import register\ndef test_a():\n    register('a')\n" +
      "def test_b():\n    assert register('b') == 1\n",
  }, async (project) => {
    const { stdout } = await ask(project, "why", "--repeat", "7", "--", ...PYTEST);
    assert.match(stdout, /ORDER: test_it\.py::test_b .* 0 of 3 alone and 3 of 3 among the other/);
    assert.match(stdout, /register\(name='b'\).*\n {2}passing: → 1\n {2}failing: → 2/);
  }));

testWith(["gcc"], "a crash behind a shell is told with its signal", () =>
  withProject({
    "main.c":
      "#include <stdlib.h>\nint half(int n) {\n  if (n % 2) abort();\n  return n / 2;\n}\n" +
      "int main(void) {\n  return half(3);\n}\n",
  }, async (project) => {
    const { stdout } = await ask(
      project,
      "why",
      "--",
      "sh",
      "-c",
      "gcc main.c && ./a.out; exit $?",
    );
    assert.match(stdout, /status 134, as after SIGABRT\.[^]*1\. half[^]*abort\(\);.*last reached/);
  }));

testWith(
  ["pytest"],
  "a test that did not finish is told apart from those that failed",
  () =>
    withProject({
      "store.py": "import os\ndef begin():\n    return 1\ndef size():\n    return begin() + 2\n" +
        "def close():\n    os._exit(begin())\n",
      "test_it.py": "from store import *\ndef test_a():\n    assert size() == 2\n" +
        "def test_b():\n    close()\n",
    }, async (project) => {
      const { stdout } = await ask(project, "why", "--", ...PYTEST);
      assert.match(
        stdout,
        /FAILED \S+test_a[^]*?\n1\. size[^]*UNFINISHED \S+test_b[^]*?\n1\. close/,
      );
    }),
);
