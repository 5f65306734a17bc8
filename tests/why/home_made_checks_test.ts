import assert from "node:assert/strict";
import { withProject } from "../run/project.ts";
import { testWith } from "../support/toolchains.ts";
import { ask } from "./shop.ts";

const NAMES = ["north", "east", "south", "west", "up", "down", "left", "right"];
const AT_FAULT = 2;
const LIBRARY = NAMES.map((name, at) =>
  `int ${name}(int n) { return n + ${at === AT_FAULT ? 2 : 1}; }`
);

const each = (spell: (name: string, at: number) => string) => NAMES.map(spell).join("\n");

// In each, the checks go on after the failure, and no word of the output names the faulty function.
const HARNESSES = {
  "a label": `
    static void check(const char *label, int got, int wanted) {
      printf("%s %s: %d, %d\\n", got == wanted ? "ok" : "FAIL", label, got, wanted);
      bad += got != wanted;
    }
    int main(void) {
      ${
    each((name, at) => `check("heading", ${name}(${at}0), ${at}1);`).replaceAll(/\b0(\d)/g, "$1")
  }
      return bad;
    }`,
  "a test function's name": `
    #define RUN(f) if (!f()) { printf("%s failed\\n", #f); bad++; }
    ${each((name, at) => `static int case_${at}(void) { return ${name}(1) == 2; }`)}
    int main(void) {
      ${each((_, at) => `RUN(case_${at})`)}
      return bad;
    }`,
  "a quoted condition": `
    #define CHECK(c) do { if (!(c)) { printf("%s - FAILED\\n", #c); bad++; } } while (0)
    int main(void) {
      int n;
      ${each((name, at) => `n = ${name}(${at});\nCHECK(n - 1 == ${at});`)}
      return bad;
    }`,
  "a line": `
    #define CHECK(c) do { if (!(c)) { printf("%s:%d: failed\\n", __FILE__, __LINE__); bad++; } } while (0)
    int main(void) {
      int n;
      ${each((name) => `n = ${name}(1);\nCHECK(n == 2);`)}
      return bad;
    }`,
};

for (const [sign, harness] of Object.entries(HARNESSES)) {
  testWith(["gcc"], `a harness of the program's own is followed by ${sign}`, () =>
    withProject({
      "ways.c": LIBRARY.join("\n"),
      "waystest.c": `#include <stdio.h>\n${
        each((name) => `int ${name}(int);`)
      }\nint bad;${harness}`,
    }, async (project) => {
      const { stdout } = await ask(project, "why", "--", "sh", "-c", "gcc *.c && ./a.out");
      assert.match(stdout, new RegExp(`^1\\. ${NAMES[AT_FAULT]} `, "m"));
    }));
}
