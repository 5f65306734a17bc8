import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { findProgram } from "../../lib/system/programs.ts";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const STRICT = "-Wall -Wextra -Werror -pthread";
const CLANG = findProgram(["clang"]) ? "clang" : "clang-22";

function story(folder: string, trace = "debug.info") {
  return readCalls(join(folder, trace)).map((c) =>
    `${c.parent} > ${c.name}(${c.a}) = ${c.r ?? c.x}`
  );
}

const MIXED = {
  "include/shared.h": `#ifndef SHARED_H
#define SHARED_H

typedef struct { int low, high; } range;
#ifdef __cplusplus
extern "C" {
#endif
int measure(int low, int high);
static inline range between(int low, int high) { range made; made.low = low; made.high = high; return made; }
static inline int width(range of) { return of.high - of.low; }
#ifdef __cplusplus
}
#endif
#endif
`,
  "lib/measure.c": `#include "shared.h"

int measure(int low, int high) { return width(between(low, high)); }
`,
  "app/main.cpp": `#include <cstdio>
#include "shared.h"

int main() { const int first = measure(2, 9); std::printf("%d\\n", first + width(between(0, 1))); }
`,
};

testWith(
  ["gcc", "g++"],
  "c: a C library, a C++ program and their header make one tree",
  () =>
    withFolder(MIXED, async (folder) => {
      await ok("wrap_file", { path: folder });
      await succeed(
        `gcc -std=c99 -pedantic ${STRICT} -Iinclude -fPIC -shared lib/measure.c -o libm1.so &&
       g++ -std=c++11 -fno-exceptions -fno-rtti ${STRICT} -Iinclude app/main.cpp -L. -lm1 -o main`,
        folder,
      );
      assert.equal(await succeed("./main", folder, { LD_LIBRARY_PATH: folder }), "8\n");
      assert.deepEqual(story(folder), [
        " > main() = 0",
        "main > measure(2, 9) = 7",
        "measure > between(2, 9) = <range>",
        "measure > width(<range>) = 7",
        "main > between(0, 1) = <range>",
        "main > width(<range>) = 1",
      ]);
      // A header's function is one function, whichever files hold a copy of it.
      await succeed("rm debug.info; ./main", folder, {
        LD_LIBRARY_PATH: folder,
        OUROBOROS_MAX_CALLS: "1",
      });
      const ends = readRecords(join(folder, "debug.info")).filter((record) => record.end);
      assert.deepEqual(ends.map(({ fn, n }) => `${fn} ${n}`).sort(), ["between 1", "width 1"]);
      assert.equal((await ok("unwrap", { path: folder })).ok, true);
      assert.equal(await succeed("find . -name 'ouroboros*'", folder), "");
    }),
);

const PLAIN = `#include <stdio.h>
#include <unistd.h>

static double half(int whole, const char *api_key) { return api_key ? whole / 2.0 : 0; }

int main(void) {
  if (chdir("/") != 0) return 1;
  printf("%.1f\\n", half(5, "k-123"));
  return 0;
}
`;

testWith(
  [CLANG],
  "c: clang builds it as C89, and the calls through libc work too",
  () =>
    withFolder({ "main.c": PLAIN }, async (folder) => {
      await ok("wrap_file", { path: folder });
      await succeed(
        `${CLANG} -std=c89 -pedantic -Wconversion -Wshadow ${STRICT} -DOUROBOROS_THROUGH_LIBC main.c -o app && ./app`,
        folder,
        { OUROBOROS_DEBUG_INFO: "relative.info" },
      );
      assert.deepEqual(story(folder, "relative.info"), [
        " > main() = 0",
        "main > half(5, <masked>) = 2.5",
      ]);
    }),
);

testWith(
  ["gcc"],
  "c: minimal records no values, and a trace that cannot be written stops nothing",
  () =>
    withFolder({ "main.c": PLAIN }, async (folder) => {
      await ok("wrap_file", { path: folder, minimal: true });
      await succeed(`gcc ${STRICT} main.c -o app && ./app`, folder);
      assert.deepEqual(story(folder), [" > main() = ", "main > half() = "]);
      assert.equal(readRecords(join(folder, "debug.info"))[0].min, true);
      await succeed("mkfifo unread", folder);
      for (const trace of ["missing/debug.info", "/dev/full", "unread", "."]) {
        assert.equal(await succeed("./app 2>&1", folder, { OUROBOROS_DEBUG_INFO: trace }), "2.5\n");
      }
      assert.equal(await succeed("ulimit -f 0; ./app", folder), "2.5\n");
      assert.equal(await succeed("rm debug.info; ulimit -v 10000; ./app", folder), "2.5\n");
      const gaps = readRecords(join(folder, "debug.info")).map(({ p, fn }) => `${p} ${fn}`);
      assert.deepEqual(gaps, ["gap main", "gap half"]);
    }),
);

const LONG = "語".repeat(300);
const VALUES = `#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void real(double x) { (void)x; }
static void text(const char *a, const char *b, const char *c, const char *d, const char *e,
                 const char *f, const char *g, const char *h) {
  if (a && b && c && d && e && f && g && h) return;
}
static int leaf(int n) { return n; }
static void spawn(int n) {
  if (n == 2 && fork() == 0) exit(leaf(0));
  wait(NULL);
}

int main(int count, char **words) {
  for (int at = 1; at < count; at++) real(strtod(words[at], NULL));
  const char *s = "${LONG}";
  text(s, s, s, s, s, s, s, s);
  for (int n = 0; n < 3; n++) spawn(n);
  return 0;
}
`;

testWith(
  ["gcc"],
  "c: reals are shortest, cuts are marked, and a forked child names its caller",
  () =>
    withFolder({ "main.c": VALUES }, async (folder) => {
      await ok("wrap_file", { path: folder });
      const reals = [0.1, 100, 1e16, 1e23, 5e-324, 2 ** -1022, 2 ** 60, Number.MAX_VALUE].concat(
        await fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), {
          seed: 7,
          numRuns: 1000,
        }),
        await fc.sample(fc.integer().map((whole) => whole / 1000), { seed: 7, numRuns: 500 }),
      );
      await succeed(
        `gcc ${STRICT} -fsanitize=undefined -fno-sanitize-recover main.c -o app && ./app ${
          reals.join(" ")
        }`,
        folder,
      );
      const calls = readCalls(join(folder, "debug.info"));
      const shown = calls.filter((call) => call.name === "real").map((call) => call.a);
      const digits = (number: string) => number.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "");
      assert.deepEqual(shown.slice(0, 5), ["0.1", "100.0", "1e+16", "1e+23", "5e-324"]);
      assert.deepEqual(shown.map(Number), reals.map(String).map(Number));
      assert.deepEqual(shown.map(digits), reals.map(String).map(digits));

      const values = calls.find((call) => call.name === "text").a.split(", ");
      assert.equal(values[0], `"${LONG.slice(0, 187)}…(len 900)"`);
      assert.equal(values.length, 7);
      assert.match(values[6], /^"語+…$/);

      await succeed("rm debug.info; ./app", folder, { OUROBOROS_MAX_CALLS: "1" });
      assert.deepEqual(story(folder).slice(-2), ["main > spawn(2) = void", "spawn > leaf(0) = 0"]);
    }),
);

testWith(["gcc"], "c: recursion that fitted the stack still does", () => {
  const text = `#include <stdio.h>

static long depth(long n) { return n ? depth(n - 1) + 1 : 0; }
int main(void) { printf("%ld\\n", depth(150000)); }
`;
  return withFolder({ "main.c": text }, async (folder) => {
    await ok("wrap_file", { path: folder });
    const command = "gcc main.c -o app && ulimit -S -s 8192 && ./app";
    assert.equal(await succeed(command, folder, { OUROBOROS_MAX_CALLS: "10" }), "150000\n");
  });
});

testWith(["gcc", "valgrind"], "c: Valgrind finds the program's errors, and none of ours", () => {
  const text = `#include <stdlib.h>
#include <string.h>

static char *fill(char *buffer, int unused) { (void)unused; return strcpy(buffer, "abc"); }
static int ignore(const char *stale) { return stale != 0; }
static int overrun(const char *text) { return text[5]; }
int main(int count, char **words) {
  char *buffer = malloc(5);
  int *unset = malloc(sizeof *unset);
  fill(buffer, *unset);
  if (count > 1 && words[1]) overrun(buffer);
  free(buffer);
  free(unset);
  return ignore(buffer) + ignore((char *)0x100000000000) - 2;
}
`;
  return withFolder({ "main.c": text }, async (folder) => {
    await ok("wrap_file", { path: folder });
    assert.equal(await succeed("gcc -w main.c -o app && valgrind -q ./app 2>&1", folder), "");
    assert.match(story(folder)[1], /^main > fill\(.*\) = "abc"$/);
    assert.match(story(folder)[3], /ignore\(<not captured>\)/);
    const report = await succeed("valgrind -q ./app overrun 2>&1", folder);
    assert.match(report, /Invalid read of size 1\n.* overrun /);
    assert.doesNotMatch(report, /ouro_/);
  });
});
