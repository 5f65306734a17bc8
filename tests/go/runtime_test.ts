import assert from "node:assert/strict";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { type Files, withFolder } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const MANIFEST = { "go.mod": "module example.com/app\ngo 1.20\n" };
const WIDE = Array.from({ length: 30 }, (_, at) => `p${at}`);
const PROGRAM = `package main
import ("os"; "strings")
func login(user, password string) int { return len(password) }
func grow(n int) int { var pad [2000]int; if n > 0 { return grow(n-1) + pad[n] }; return 0 }
func inner(n int) { if n == 50 { grow(100); panic(nil) } }
func outer(label string, items []int) { defer func() { recover() }(); inner(items[0]) }
func wide(${WIDE} string) {}
func main() {
  login("ada", "hunter2")
  long := strings.Repeat("\\"😀", 300)
  wide(${WIDE.map(() => "long")})
  for i := 0; i < 100; i++ { outer("turn", []int{i}) }
  switch os.Args[1] {
  case "exit": os.Exit(3)
  case "kill": self, _ := os.FindProcess(os.Getpid()); self.Kill(); select {}
  case "crash": var m map[int]int; m[0] = 1
  }
  os.Stdout.WriteString("done")
}
`;

function withProgram(options: object, use: (folder: string, trace: string) => Promise<void>) {
  return withFolder({ ...MANIFEST, "main.go": PROGRAM }, async (folder) => {
    await ok("wrap_file", { path: folder, ...options });
    await succeed("go build -o app .", folder);
    await use(folder, join(folder, "debug.info"));
  });
}

function lastCount(trace: string, name: string) {
  const { n, end } = readRecords(trace).findLast((it) => it.p === "count" && it.fn === name);
  return [n, end];
}

testWith(
  ["go"],
  "go runtime: limits, secrets and bad traces",
  () =>
    withProgram({}, async (folder, trace) => {
      const run = async (mode: string, env: Record<string, string> = {}) => {
        await succeed("rm -f debug.info", folder);
        return await shell(`./app ${mode}`, folder, env);
      };
      const named = (name: string) => readCalls(trace).filter((call) => call.name === name);

      await run("return", { OUROBOROS_MAX_CALLS: "5" });
      assert.deepEqual(lastCount(trace, "outer"), [95, true]);
      assert.equal(named("login")[0].a, '"ada", <masked>');
      assert.deepEqual(named("login")[0].al, [5, 8]);
      const { a, al } = named("wide")[0];
      assert.match(a, /…$/);
      assert.equal([...a].length, al.reduce((sum: number, length: number) => sum + 2 + length));
      const late = named("outer").at(-1);
      assert.deepEqual([late.a, late.late, late.r], ['"turn", [50]', true, "void"]);
      assert.deepEqual([named("inner").at(-1).pa, named("inner").at(-1).x], [
        late.id,
        "panic: nil",
      ]);

      assert.equal((await run("exit", { OUROBOROS_MAX_CALLS: "5" })).code, 3);
      assert.deepEqual(lastCount(trace, "outer"), [95, true]);
      await run("kill", { OUROBOROS_MAX_CALLS: "5" });
      assert.deepEqual(lastCount(trace, "outer"), [1, undefined]);

      const crashed = await run("crash", { OUROBOROS_SECRETS: "U_ser", OUROBOROS_MAX_CALLS: "x" });
      assert.match(
        crashed.stderr,
        /^panic: assignment to entry in nil map\n\ngoroutine 1 .*\nmain\.main/,
      );
      assert.match(named("main")[0].x, /nil map/);
      assert.equal(named("login")[0].a, '<masked>, "hunter2"');
      assert.equal(named("outer").length, 100);

      await run("return", { OUROBOROS_VALUE_LIMIT: "1000" });
      assert.equal(named("wide")[0].al[0], 902);

      await run("return", { OUROBOROS_MAX_BYTES: "1000" });
      assert.equal(readRecords(trace).filter((record) => record.p === "limit").length, 1);
      assert.ok(named("outer").length < 100 && readCalls(trace).every((call) => !call.inFlight));

      await succeed("mkfifo pipe", folder);
      for (const path of ["missing/debug.info", ".", "pipe", "/dev/full"]) {
        const { code, stdout, stderr } = await run("return", { OUROBOROS_DEBUG_INFO: path });
        assert.deepEqual([code, stdout, stderr], [0, "done", ""]);
      }
    }),
);

testWith(
  ["go"],
  "go runtime: minimal records no value",
  () =>
    withProgram({ minimal: true }, async (folder, trace) => {
      await shell("./app crash", folder);
      const calls = readCalls(trace);
      assert.ok(calls.length > 200 && calls.every((call) => call.a === "" && !call.r));
      assert.match(calls[0].x, /^runtime\.\w+$/);
      assert.deepEqual(calls[1].params, ["user", "password"]);
      assert.ok(readRecords(trace).every((record) => record.p !== "fn" || record.min));
    }),
);

const TESTED: Files = {
  ...MANIFEST,
  "lib.go": "package app\nfunc one() int { return 1 }\n" +
    "func sum() (n int) { for n < 10 { n += one() }; return }\n",
  "lib_test.go": `package app
import "testing"
func TestSum(t *testing.T) {
  for i := 0; i < 4; i++ { t.Run("", func(t *testing.T) { t.Parallel(); sum() }) }
}
`,
};

for (const [wrapped, limit] of [[".", 2], ["lib.go", 5]] as const) {
  testWith(
    ["go"],
    `go runtime: counts end exact under go test, with ${wrapped} wrapped`,
    () =>
      withFolder(TESTED, async (folder) => {
        await ok("wrap_file", { path: join(folder, wrapped) });
        await succeed("go test -count=1", folder, { OUROBOROS_MAX_CALLS: `${limit}` });
        const counts = readRecords(join(folder, "debug.info")).filter((it) => it.fn === "one");
        assert.ok(counts.some(({ n, end }) => n === 40 - limit && end));
      }),
  );
}

testWith(["go"], "go runtime: a late entry keeps its true time", () =>
  withFolder({
    ...MANIFEST,
    "main.go": `package main
import "time"
func fresh() {}
func slow(wait bool) { if wait { time.Sleep(1100 * time.Millisecond); fresh() } }
func main() {
  slow(false)
  go func() { time.Sleep(1050 * time.Millisecond); other() }()
  slow(true)
}
func other() {}
`,
  }, async (folder) => {
    await ok("wrap_file", { path: folder });
    await succeed("go run .", folder, { OUROBOROS_MAX_CALLS: "1" });
    const calls = readCalls(join(folder, "debug.info"));
    const late = calls.find((call) => call.late),
      fresh = calls.find((call) => call.name === "fresh");
    assert.ok(Date.parse(late.t) >= Date.parse(calls[0].t) - 1);
    assert.ok(Date.parse(fresh.t) - Date.parse(late.t) >= 1099 && late.d >= 1.1);
  }));
