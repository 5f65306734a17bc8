// Each program passes its limit of 10,000 calls outside any test. Then each of two tests calls
// `second` five times, which calls `third`, which calls `fourth`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { JUNIT_4 } from "../java/support.ts";
import { withProject } from "../run/project.ts";
import type { Files } from "../support/folder.ts";
import { QUICK_JAVAC } from "../support/recipes.ts";
import { readCalls } from "../support/records.ts";
import { testWith } from "../support/toolchains.ts";

const CSHARP = join(import.meta.dirname!, "../csharp");

/** Past the limit, a caller is written at each of 16 intervals, and then at every other. */
const ROUNDS = 10_000 + 32 * 4096;

const SUITES: Record<string, [needs: string[], script: string, files: Files]> = {
  python: [["python3"], "python3 -m unittest", {
    "test_it.py": `import unittest
def fourth(): return 4
def third(): return fourth()
def second(): return third()
def leaf(): pass
def early(): leaf()
for _ in range(${ROUNDS}): early()
class It(unittest.TestCase):
    def test_one(self):
        for _ in range(5): second()
    test_two = test_one
`,
  }],
  javascript: [["node"], "node it.js", {
    "it.js":
      `const fourth = () => 4, third = () => fourth(), second = () => third(), leaf = () => 0, early = () => leaf();
      for (let n = 0; n < ${ROUNDS}; n++) early();
      for (const name of ["one", "two"]) {
        require("node:test")(name, () => { for (let n = 0; n < 5; n++) second(); });
      }`,
  }],
  go: [["go"], "go test -vet=off", {
    "go.mod": "module it\n\ngo 1.23\n",
    "it_test.go": `package it
import "testing"
func fourth() int { return 4 }
func third() int { return fourth() }
func second() int { return third() }
func leaf() {}
func early() { leaf() }
func init() { for range ${ROUNDS} { early() } }
func TestOne(t *testing.T) { for range 5 { second() } }
func TestTwo(t *testing.T) { for range 5 { second() } }
`,
  }],
  cpp: [["g++"], "g++ it.cpp -lgtest -lgtest_main -pthread -o app && ./app", {
    "it.cpp": `#include <gtest/gtest.h>
int fourth() { return 4; }
int third() { return fourth(); }
int second() { return third(); }
void leaf() {}
void early() { leaf(); }
struct Early { Early() { for (int n = 0; n < ${ROUNDS}; n++) early(); } } once;
TEST(It, One) { for (int n = 0; n < 5; n++) second(); }
TEST(It, Two) { for (int n = 0; n < 5; n++) second(); }
`,
  }],
  java: [
    ["javac", "java", "mvn"],
    `${QUICK_JAVAC} -cp ${JUNIT_4} -d out $(find . -name '*.java') &&
      java -cp out:${JUNIT_4} org.junit.runner.JUnitCore ItTest`,
    {
      "ItTest.java": `public class ItTest {
        static int fourth() { return 4; }
        static int third() { return fourth(); }
        static int second() { return third(); }
        static void leaf() {}
        static void early() { leaf(); }
        @org.junit.BeforeClass public static void once() { for (int n = 0; n < ${ROUNDS}; n++) early(); }
        @org.junit.Test public void one() { for (int n = 0; n < 5; n++) second(); }
        @org.junit.Test public void two() { for (int n = 0; n < 5; n++) second(); }
      }`,
    },
  ],
  csharp: [["dotnet"], `"${CSHARP}/csc" out/it.dll *.cs && dotnet out/it.dll`, {
    "It.cs": `namespace Xunit { class FactAttribute : System.Attribute {} }
      class It {
        static int fourth() => 4;
        static int third() => fourth();
        static int second() => third();
        static void leaf() {}
        static void early() { leaf(); }
        [Xunit.Fact] static void One() { for (int n = 0; n < 5; n++) second(); }
        [Xunit.Fact] static void Two() { for (int n = 0; n < 5; n++) second(); }
        static void Main() { for (int n = 0; n < ${ROUNDS}; n++) early(); One(); Two(); }
      }`,
  }],
  elixir: [["elixir"], "elixir it_test.exs", {
    "it_test.exs": `ExUnit.start()
      defmodule ItTest do
        use ExUnit.Case
        def fourth, do: 4
        def third, do: fourth() + 0
        def second, do: third() + 0
        def leaf, do: 0
        def early, do: leaf() + 0
        setup_all do
          for _ <- 1..${ROUNDS}, do: early()
          :ok
        end
        test "one" do for _ <- 1..5, do: second() end
        test "two" do for _ <- 1..5, do: second() end
      end`,
  }],
};

for (const [language, [needs, script, files]] of Object.entries(SUITES)) {
  testWith(
    needs,
    `${language}: a long loop and a long suite write ever fewer calls`,
    () =>
      withProject(files, async ({ env, run }) => {
        Object.assign(env, { OUROBOROS_MAX_CALLS: "10000", OUROBOROS_TEST_CALLS: "3" });
        const { debug_info: trace, stdout, stderr } = await run(["sh", "-c", script]);
        const calls = Object.groupBy(readCalls(trace), ({ name }) => name);
        const written = ["early", "second", "third", "fourth"].map((name) => calls[name]?.length);
        assert.deepEqual(written, [10_000 + 16 + 8, 10, 6, 3], stdout + stderr);
      }),
  );
}
