import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { CALLS, lastingPlan } from "../../lib/instrument/capture.ts";
import { language } from "../../lib/languages/c/mod.ts";
import { applyEdits } from "../../lib/instrument/plan.ts";
import {
  readCompileCommands,
  safeFlags,
} from "../../lib/languages/c_family/project/compile_commands.ts";
import { runPlan } from "../../lib/run/run_plan.ts";
import { findProgram } from "../../lib/system/programs.ts";
import { withProject } from "../run/project.ts";
import { ok, refused } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const FORMAT = findProgram(["clang-format"]) ? "clang-format" : "clang-format-22";

function source(text: string, extension: string) {
  return {
    text,
    extension,
    encoding: "utf8" as const,
    label: "",
    tree: undefined!,
    plan: lastingPlan(CALLS),
    facts: undefined,
  };
}

Deno.test("c: what cannot be wrapped is named with its reason", () => {
  const text = `
    HANDLER(open, file) { serve(file); }
    #if WIDE
    long split(long n)
    #else
    int split(int n)
    #endif
    { return n; }
    __attribute__((naked)) void bare(void) { __asm__("ret"); }
    int next(int n) { __attribute__((musttail)) return next(n - 1); }
    char *getenv(const char *name) { return 0; }
    constexpr int square(int n) { return n * n; }
    Task later() { co_return 1; }
    TEST(Suite, Name) { check(); }
    namespace sign { enum type UNDERLYING(unsigned char) { none, minus }; }
    struct API Shape { int sides() const { return 3; } friend void swap(Shape&, Shape&) {} };
  `;
  assert.deepEqual(language.locate(source(text, ".h")).map(({ name, skip }) => [name, skip]), [
    ["HANDLER(open, file)", "a macro declares it"],
    ["split", "#if chooses its head or one of its braces"],
    ["bare", "it has no ordinary stack frame"],
    ["next", "it must end in a tail call"],
    ["getenv", "the recorder itself depends on it"],
    ["square", "it is constexpr, and may run in the compiler"],
    ["later", "it is a coroutine"],
    ["TEST(Suite, Name)", undefined],
    ["Shape::sides", undefined],
    ["swap", undefined],
  ]);
});

Deno.test("c: any run of tokens can be wrapped and given back", async () => {
  const piece = fc.constantFrom(
    ..."int f(int a) { } { } ( ) [ ] < > ; ; , : :: -> = * & ~ ... return return x x MACRO if else"
      .split(" "),
    ...'do try catch class namespace template operator requires __label__ "s" \' /* */'.split(" "),
    ...[
      "void g(T x) {",
      "struct s {",
      "enum e {",
      "typedef",
      "[&](int b) {",
      "for (",
      "while (x)",
      "switch (x) {",
      "case 1:",
      "T h() { T x;",
      "return x;",
      "\n",
      "\n#if A\n",
      "\n#else\n",
      "\n#endif\n",
    ],
  );
  const texts = fc.array(piece, { maxLength: 30, size: "max" }).map((pieces) => pieces.join(" "));
  await fc.assert(
    fc.property(texts, fc.constantFrom(".c", ".h", ".cpp"), (text, extension) => {
      const scratch = { ...source(text, extension), plan: runPlan({ lines: ["*"] }) };
      const probed = language.locate(scratch).filter((site) => !site.skip)
        .map((site) => ({ site, capture: scratch.plan.captureOf(site, "")!, ref: "00000000" }));
      applyEdits(text, language.edits(scratch, probed), language.marks);

      const plain = source(text, extension);
      const chosen = language.locate(plain).filter((site) => !site.skip)
        .map((site) => ({ site, capture: CALLS, ref: "00000000" }));
      const edits = chosen.length ? language.edits(plain, chosen) : [];
      const wrapped = applyEdits(text, edits, language.marks);
      const restored = language.marks.find(wrapped, () => false)
        .reduceRight((rest, mark) => rest.slice(0, mark.start) + rest.slice(mark.end), wrapped);
      assert.equal(restored, text);
    }),
    { seed: 3, numRuns: 2000 },
  );
});

// The macro erases the name, which leaves no `depth` to record.
const UNWRAPPABLE = `#define depth
static int deep(int depth) { return 0; }
`;

testWith(
  ["gcc"],
  "c: a function that wrapping would break is left out, and the rest builds",
  () =>
    withFolder(
      { "main.c": `${UNWRAPPABLE}\nint main(void) { return deep(0); }\n` },
      async (folder) => {
        const { functions_wrapped, skipped } = await ok("wrap_file", {
          path: join(folder, "main.c"),
        });
        assert.equal(functions_wrapped, 1);
        assert.equal(skipped[0].name, "deep");
        assert.match(skipped[0].reason, /does not build when wrapped/);
        await succeed("gcc main.c -o app && ./app", folder);
      },
    ),
);

testWith(["gcc"], "c: so it is under run, in a file whose header the build will make", () => {
  const text = `#include "made/config.h"
${UNWRAPPABLE}
static count twice(count n) { return 2 * n; }
int main(void) { return twice(deep(0)); }
`;
  return withProject({ "main.c": text }, async ({ run }) => {
    const configure = "mkdir -p made && echo 'typedef int count;' > made/config.h";
    const reply = await run(["sh", "-c", `${configure} && gcc main.c -o app && ./app`]);
    assert.equal(reply.returncode, 0, reply.stderr);
    assert.deepEqual(readCalls(reply.debug_info).map(({ name }) => name), ["main", "twice"]);
    assert.match(reply.note, /1 function\(s\) could not be wrapped/);
  });
});

testWith(["gcc"], "c: a header that the build copies elsewhere still builds", () => {
  const files = {
    "CMakeLists.txt": "file (COPY ${CMAKE_CURRENT_SOURCE_DIR}/src/half.h\n  DESTINATION out)\n",
    "src/half.h": "\nstatic inline int half(int n) { return n / 2; }\n",
    "app/main.c": "#include <half.h>\n\nint main(void) { return half(1); }\n",
  };
  const build = "mkdir -p out && cp src/half.h out && gcc -Iout app/main.c -o out/a && out/a";
  return withProject(files, async ({ project, run }) => {
    const { debug_info } = await run(["sh", "-c", build]);
    assert.deepEqual(readCalls(debug_info).map(({ name }) => name), ["main", "half"]);
    const { skipped } = await ok("wrap_file", { path: project });
    assert.match(`${skipped[0].name}: ${skipped[0].reason}`, /^half: .* copies this header/);
    await succeed(build, project);
  });
});

testWith(["gcc"], "c: a function that a macro declares is recorded without values", () => {
  const text = `#define COMMAND(name) static int name(int size)
#define GIVE(value) return value
#define RECORD(name) typedef struct name

RECORD(pair) { int low, high; } pair;
COMMAND(grow) { GIVE(size + 1); }
COMMAND(clamp) { return size > 2 ? 2 : size; }
pair both;
int main(void) { return clamp(grow(5)) - 2; }
`;
  return withFolder({ "main.c": text }, async (folder) => {
    const { skipped } = await ok("wrap_file", { path: folder });
    assert.deepEqual(skipped.map(({ reason }) => reason), ["a macro declares it"]);
    await succeed("gcc -Wall -Wextra -Werror main.c -o app && ./app", folder);
    assert.deepEqual(
      readCalls(join(folder, "debug.info")).slice(1).map(({ name, a, r }) => [name, a, r]),
      ["COMMAND(grow)", "COMMAND(clamp)"].map((name) => [name, "<not captured>", "<not captured>"]),
    );
  });
});

testWith(["gcc"], "c: macros beside a parameter may declare more of them", () => {
  const text = `#define leading_ int depth,
#define trailing , int depth
typedef int count;

count before(leading_ count *n) { return depth + *n; }
count after(int n trailing) { return depth + n; }
count unused(int n trailing) { return depth; }
int main(void) { count one = 1; return before(2, &one) + after(3, 4) + unused(5, 6) - 16; }
`;
  return withFolder({ "main.c": text }, async (folder) => {
    assert.deepEqual((await ok("wrap_file", { path: folder })).skipped, []);
    await succeed("gcc main.c -o app && ./app", folder);
    assert.deepEqual(
      readCalls(join(folder, "debug.info")).slice(1).map(({ name, a, r }) => `${name}(${a}) ${r}`),
      ["before(<leading_ count *>) 3", "after(3) 7", "unused(<not captured>) 6"],
    );
  });
});

testWith(["gcc"], "c: a missing header or macro is not a broken file", async () => {
  const files = {
    "header.c": '#include "absent.h"\n\nhandle open_it(void) { return 0; }\n',
    "macro.c": 'API int size(void) { return sizeof "v" VERSION; }\n',
  };
  await withFolder(files, async (folder) => {
    assert.equal((await ok("wrap_file", { path: folder })).functions_wrapped, 2);
  });
});

testWith(["gcc"], "c: the project's flags decide, and its commands are never run", async () => {
  const files = {
    "inc dir/limit.h": "#define LIMIT 3\n",
    "good.c": "#include <limit.h>\n\nint top(void) { return LIMIT + sizeof NAME; }\n",
    "bad.c": "#include <limit.h>\n\nint top(void) { return LIMIT + undeclared; }\n",
    "build/cc": '#!/bin/sh\ntouch "$(dirname "$0")/ran"\n',
  };
  await withFolder(files, async (folder) => {
    const directory = join(folder, "build"), script = join(directory, "cc");
    Deno.chmodSync(script, 0o755);
    const entries = ["good.c", "bad.c"].map((name) => ({
      directory,
      file: `../${name}`,
      command:
        `${script} -wrapper ${script} "-I../inc dir" -DNAME=\\"a\\" -MD -o out.o -c ../${name}`,
    }));
    Deno.writeTextFileSync(join(directory, "compile_commands.json"), JSON.stringify(entries));
    const reply = await ok("wrap_file", { path: join(folder, "good.c") });
    assert.doesNotMatch(JSON.stringify(reply), /does not compile/);
    await refused("wrap_file", { path: join(folder, "bad.c") }, /line 3: .*undeclared/);
    assert.equal(await succeed("find . -name ran -o -name '*.[od]'", folder), "");
  });
});

Deno.test("c: only flags that shape the reading of a source are passed on", () => {
  const unsafe =
    "-fplugin=x.so -Xclang -load -B /x -specs=x @more -Wp,-MD,x -Wl,-z -mllvm -x -o a -D @f";
  assert.deepEqual(
    safeFlags(`${unsafe} -I inc -DA=1 -std=c11 -Wall -fno-rtti -m32`.split(" "), "/p"),
    [
      ..."-I /p/inc -DA=1 -std=c11 -Wall -fno-rtti -m32".split(" "),
    ],
  );
});

Deno.test("c: a compile_commands.json is read as compilers read their arguments", () => {
  const words =
    "ccache distcc clang @flags.rsp -x c++ --std=c++20 --include-directory=inc -target arm64 -c a.c";
  const entries = [{
    directory: ".",
    file: "a.c",
    arguments: words.split(" "),
    command: "gcc -DNO",
  }];
  const files = {
    "compile_commands.json": JSON.stringify(entries),
    "flags.rsp": '"-DA=b c"\n@flags2',
    flags2: "-Wall",
  };
  return withFolder(files, (folder) => {
    const [{ compiler, language, flags }] = readCompileCommands(
      join(folder, "compile_commands.json"),
    );
    assert.deepEqual([compiler, language], ["clang", "c++"]);
    assert.deepEqual(flags, [
      "-DA=b c",
      "-Wall",
      "-std=c++20",
      "-I",
      join(folder, "inc"),
      "--target=arm64",
    ]);
  });
});

testWith([FORMAT, "gcc"], "c: wrapped files survive clang-format", async () => {
  for (const name of ["c/cases/basics.c", "cpp/cases/exceptions_pass_through.cpp"]) {
    const file = name.replace(/.*\//, "");
    const text = Deno.readTextFileSync(join(import.meta.dirname!, "..", name));
    await withFolder({ [file]: text }, async (folder) => {
      const path = join(folder, file);
      await ok("wrap_file", { path });
      await succeed(`${FORMAT} -i --style=LLVM ${file} && gcc -fsyntax-only ${file}`, folder);
      await ok("unwrap", { path });
      const letters = (code: string) => code.replace(/\s|\/\//g, "");
      assert.equal(letters(Deno.readTextFileSync(path)), letters(text));
    });
  }
});
