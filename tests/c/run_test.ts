import assert from "node:assert/strict";
import { join } from "node:path";
import { findProgram } from "../../lib/system/programs.ts";
import { ok, refused } from "../support/call.ts";
import { type Files, withFolder } from "../support/folder.ts";
import { readRecords } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const CLANG = findProgram(["clang"]) ? "clang" : "clang-22";
const UNCONFINED = { policy: { unconfined: true } };

/** Runs each command in turn in one project, with the user's cache, which holds the compiled recorder. */
function runs(files: Files, commands: string[], options: object = {}) {
  return withFolder(files, async (dir) => {
    const replies = [];
    for (const command of commands) {
      const reply = await ok(
        "trace_run",
        { dir, command: ["bash", "-c", command], ...options },
        UNCONFINED,
      );
      replies.push({ ...reply, records: readRecords(reply.debug_info) });
    }
    Deno.removeSync(join(replies[0].scratch, "../.."), { recursive: true });
    return replies;
  });
}

const HALVING = {
  "half.h":
    "#ifndef HALF_H\n#define HALF_H\ntypedef struct { int whole; } number;\nint half(const number *of);\n#endif\n",
  "half.c": `#include "half.h"

int half(const number *of) {
  int whole = of->whole;
  if (whole % 2)
    return -1;
  return whole / 2;
}
`,
  "check.c": `#include <assert.h>
#include <stdlib.h>
#include "half.h"

int main(int count, char **words) {
  number given = {atoi(words[1])};
  assert(half(count > 2 ? 0 : &given) >= 0);
  return 0;
}
`,
};

testWith(
  ["gcc", "cmake", "make"],
  "c: CTest's tests are named, and a second run compiles nothing",
  async () => {
    const script = `cmake_minimum_required(VERSION 3.10)
project(half C)
enable_testing()
add_executable(check check.c half.c)
add_test(NAME even COMMAND check 4)
add_test(NAME odd COMMAND sh -c "./check 3; exit $?")
add_test(NAME later COMMAND sh -c "./check 6; exit 77")
set_tests_properties(later PROPERTIES SKIP_RETURN_CODE 77)
`;
    const command = "cmake -B build >/dev/null && make -C build all test ARGS=-j2";
    const [first, second] = await runs({ ...HALVING, "CMakeLists.txt": script }, [
      command,
      command,
    ]);
    assert.match(first.stdout, /Building C object/);
    assert.doesNotMatch(second.stdout, /Building C object/);
    const { records } = second, half = records.find(({ p, fn }) => p === "fn" && fn === "half");
    const tests = records.filter(({ p }) => p === "test").map(({ id, name }) => {
      const own = (kind: string) =>
        records.find(({ p, te, f }) => p === kind && te === id && (f ?? half.f) === half.f);
      const ran = own("ran").fns.find(([f]: string[]) => f === half.f).slice(1);
      return [name, own("end").outcome, own("in").a, ran, own("fail")?.file, own("fail")?.line];
    });
    assert.deepEqual(tests.sort(), [
      ["even", "passed", "number(whole=4)", [1, [4, 5, 7], [], [5]], undefined, undefined],
      ["later", "skipped", "number(whole=6)", [1, [4, 5, 7], [], [5]], undefined, undefined],
      ["odd", "failed", "number(whole=3)", [1, [4, 5, 6], [5], []], "check.c", 7],
    ]);
  },
);

testWith(
  ["gcc"],
  "c: a crash leaves what ran and the line that each call had reached",
  async () => {
    const [{ records, signal, returncode }] = await runs(HALVING, [
      "gcc -O2 -flto *.c -o app && exec ./app 4 null",
    ]);
    assert.ok(signal === "SIGSEGV" || returncode === 139);
    const nameOf = (id: string) => records.find((record) => record.id === id).fn;
    assert.deepEqual(records.filter(({ p }) => p === "at").map(({ id, l }) => [nameOf(id), l]), [[
      "half",
      4,
    ], ["main", 7]]);
    const { te, fns } = records.find(({ p }) => p === "ran");
    assert.deepEqual([te, fns.map((each: unknown[]) => each[2])], [undefined, [[4], [6, 7]]]);
  },
);

testWith(
  ["gcc"],
  "c: a watch that does not compile is named",
  () =>
    withFolder(HALVING, async (dir) => {
      await refused(
        "trace_run",
        { dir, command: ["true"], watch: ["half:of->part"] },
        /half:of->part.*no member/,
        UNCONFINED,
      );
    }),
);

testWith(["gcc", "cmake", "make"], "c: a build outside the project is recorded, and named", () => {
  const script = `project(half C)
enable_testing()
add_executable(check check.c half.c)
add_test(NAME even COMMAND check 4)
`;
  const files = Object.entries({ ...HALVING, "CMakeLists.txt": script })
    .map(([name, text]) => [`project/${name}`, text]);
  return withFolder(Object.fromEntries(files), async (top) => {
    const dir = join(top, "project"), build = "cmake -S . -B ../build && make -C ../build all";
    const run = () => ok("trace_run", { dir, command: ["sh", "-c", `${build} test`] }, UNCONFINED);
    await run();
    // A plain build in between leaves objects that are newer than the copy.
    await succeed(`make -C ../build clean && ${build}`, dir);
    const reply = await run();
    const records = readRecords(reply.debug_info);
    Deno.removeSync(join(reply.scratch, "../.."), { recursive: true });
    const { id, name } = records.find(({ p }) => p === "test");
    const calls = records.filter(({ p, te }) => p === "in" && te === id).map(({ fn }) => fn);
    assert.deepEqual([name, calls], ["even", ["main", "half"]]);
    const note = reply.note.replaceAll(top, "");
    assert.match(note, /outside the project, in \/build\/check, .* more below \/build\./);
  });
});

const HIDDEN = {
  "hide.h": "#define twice(n) n++; n++\n#define when(n) if (n > 9) n = 0\n#define nothing(n)\n",
  "main.c": `#include <stdio.h>
#include <stdlib.h>
#include "hide.h"
struct part { int known; int grid[2][2]; union { int a; char b; }; };
static int bent(int n) {
  if (n > 5) twice(n);
  if (n < 5) if (n > 5) twice(n);
  while (n < 8) twice(n);
  if (n > 99) when(n); else n += 100;
  for (; n < 0; n++) nothing(n);
  if (n) return n; else quick_exit(n);
}
static int unsure(struct part *of) {
#pragma GCC ivdep
  while (of->known < 1) of->known++;
  return of->known;
}
int main(void) {
  static struct part one;
  return printf("%d %d", bent(1), unsure(&one)) < 0;
}
`,
};

testWith(["gcc", "g++"], "c: a header's macros get no braces, and gaps are said", async () => {
  const flags = "-Wall -Wextra -Werror -Wno-multistatement-macros -Wno-dangling-else";
  const builds = ["gcc", "g++"].map((compiler) => `${compiler} ${flags} main.c -o app && ./app`);
  for (const reply of await runs(HIDDEN, builds, { lines: ["bent", "unsure"] })) {
    const { stdout, stderr, records, note } = reply;
    assert.equal(stdout, "9 1", stderr);
    const { f } = records.find(({ fn }) => fn === "bent");
    const ran = records.find(({ p }) => p === "ran").fns.find(([ref]: string[]) => ref === f);
    // The macro at line 9 takes the `else` for its own, so neither arm runs.
    assert.deepEqual(ran.slice(2), [[6, 7, 8, 9, 10, 11], [7, 11], [6, 7]]);
    assert.match(note, /unsure records no lines: it holds an #include or a #pragma\./);
    assert.equal(records.find(({ p, fn }) => p === "in" && fn === "unsure").a, "part(known=0, …)");
  }
});

const BOTH_LANGUAGES = `#include <stdio.h>

enum size { SMALL, LARGE = -2 };
typedef struct box { float side; enum size size; unsigned open : 1; char name[4]; } box;

static float scale(float by, const box *of, enum size size) {
  float side = of->side;
  int round;
  for (round = 0; round < 2 && puts("round"); round++)
    if (size == LARGE) side *= by;
  switch (round) {
    case 1: return by;
    default: break;
  }
  return side;
}

static box grown(box from) { from.open = 1; return from; }

int main(void) {
  box first = {1.5f, SMALL, 0, "one"};
  first = grown(first);
  return scale(2.0f, &first, LARGE) < 6.0f;
}
`;

const CPP = `#include <vector>

namespace {
class Till {
 public:
  enum class Coin { small, large };
  explicit Till(float start) : sum_(start) {}
  std::vector<Coin> ring(float price, Coin coin);

 private:
  float sum_;
};

std::vector<Till::Coin> Till::ring(float price, Coin coin) {
  std::vector<Coin> coins;
  auto add = [&](float part) { sum_ += part; return sum_; };
  if (add(price) > 1.0f) coins.push_back(coin);
  return coins;
}
}

int main() { return Till(1.0f).ring(2.0f, Till::Coin::large).empty(); }
`;

// These speak of a function's frame or of how it was optimised, which wrapping does change.
const OF_THE_MACHINE =
  "=|traditional|system-headers|inline|stack|suggest-|-Wabi$|analyzer|long-long|hsa|chkp";

testWith(["gcc", "g++", CLANG], "c: no warning is new, whichever are on", async () => {
  const all = (language: string) =>
    `$(gcc -Q --help=warnings,${language} --help=warnings,common | awk '$1 ~ /^-W[a-z]/ { print $1 }' | grep -vE -- '${OF_THE_MACHINE}')`;
  const command = [
    `gcc -std=c89 -pedantic -O1 ${all("c")} -c main.c`,
    `${CLANG} -std=c89 -Weverything -c main.c`,
    `g++ -std=c++11 -pedantic ${all("c++")} -fsyntax-only till.cpp`,
    `${CLANG} -std=c++20 -Weverything -Wno-c++98-compat-pedantic -fsyntax-only till.cpp`,
  ].map((each) =>
    `${each} 2>&1 | sed -nE 's/^([^:]*:[0-9]+):.*(warning|error): .*(\\[-W.*\\]|.{30})$/\\1 \\3/p' | sort -u; echo`
  ).join("; ");
  const files = { "main.c": BOTH_LANGUAGES, "till.cpp": CPP };
  await withFolder(files, async (folder) => {
    const plain = (await shell(command, folder)).stdout;
    const added = (stdout: string) =>
      stdout.split("\n").filter((line) => !plain.split("\n").includes(line));
    assert.match(plain, /-Wpadded/);
    const [{ stdout }] = await runs(files, [command], { lines: ["scale", "ring"] });
    assert.deepEqual(added(stdout), []);
    await ok("wrap_file", { path: folder });
    // To clang, a mark looks like a misspelled Doxygen comment.
    const inPlace = added((await shell(command, folder)).stdout);
    assert.deepEqual(inPlace.filter((line) => !line.includes("-Wdocumentation")), []);
  });
});

testWith(
  ["gcc"],
  "c: a build and a program with environments of their own are recorded",
  async () => {
    const [{ records, stdout }] = await runs(HALVING, [
      'env -i PATH="$PATH" gcc -static *.c -o app && env -i ./app 4 && find . -name debug.info',
    ]);
    assert.equal(stdout, "");
    assert.deepEqual(records.filter(({ p }) => p === "out").map(({ r }) => r), ["2", "0"]);
  },
);
