import assert from "node:assert/strict";
import { join } from "node:path";
import { findProgram } from "../../lib/system/programs.ts";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const CLANG = findProgram(["clang++"]) ? "clang++" : "clang++-22";

const PROGRAM = `#include <pthread.h>
#include <stdexcept>
#include <vector>

static std::vector<int> pick(const std::vector<int>& from, int at) {
  if (at > 1) throw std::out_of_range("no such item");
  return std::vector<int>(1, from[0] + at);
}

static void* quit(void*) { pthread_exit(nullptr); }

int main() {
  for (int at = 0; at < 3; at++) {
    try { pick({7, 8}, at); } catch (const std::exception&) {}
  }
  pthread_t thread;
  pthread_create(&thread, nullptr, quit, nullptr);
  return pthread_join(thread, nullptr);
}
`;

function outcomes(compiler: string, minimal = false) {
  return withFolder({ "main.cpp": PROGRAM }, async (folder) => {
    await ok("wrap_file", { path: folder, minimal });
    await succeed(
      `${compiler} -Wall -Wextra -Werror -pedantic -pthread main.cpp -o app && ./app`,
      folder,
      {
        OUROBOROS_MAX_CALLS: "1",
      },
    );
    return readCalls(join(folder, "debug.info")).slice(1)
      .map((call) =>
        `${call.late ? "late " : ""}${call.name}(${call.a}) ${call.r ?? call.x ?? "in flight"}`
      );
  });
}

testWith(
  [CLANG],
  "cpp: with clang, a raise past the limit is written with its arguments",
  async () => {
    assert.deepEqual(await outcomes(`${CLANG} -std=c++17`), [
      "pick([7, 8], 0) [7]",
      "late pick([7, 8], 2) std::out_of_range: no such item",
      "quit() in flight",
    ]);
  },
);

testWith(["g++"], "cpp: minimal records only the exception's type", async () => {
  assert.deepEqual(await outcomes("g++ -std=c++11", true), [
    "pick() ",
    "late pick() std::out_of_range",
    "quit() in flight",
  ]);
});

testWith(["g++"], "cpp: without RTTI a raise is recorded, and said to be unread", async () => {
  const [, raised] = await outcomes("g++ -std=c++17 -fno-rtti");
  assert.equal(raised, "late pick([7, 8], 2) exception: <not captured>");
});
