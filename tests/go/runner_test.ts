// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { withProject } from "../run/project.ts";
import { writeFiles } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const LIBRARY = `package app
func Double(n int) int {
  if n == 3 {
    return 7
  }
  return n * 2
}
func Deep(n int) int { if n == 0 { return 0 }; return Deep(n-1) }
func Crash(items []int) int { return items[1] }
func Stuck() { <-make(chan int) }
`;

// Stands for testify and its like: code that is not wrapped, and that starts subtests itself.
const FOREIGN = `package check
import "testing"
func Equal(t interface{ Helper(); Errorf(string, ...any) }, want, got int) {
  if t.Helper(); want != got { t.Errorf("expected: %d\\nactual: %d", want, got) }
}
type Suite struct{ t *testing.T }
func (s *Suite) T() *testing.T { return s.t }
func (s *Suite) Run(t *testing.T, name string, method func()) {
  t.Run(name, func(t *testing.T) { s.t = t; method() })
}
func Later(work func()) { go func() { go work() }() }
`;

const TESTS = `package app
import ("fmt"; "os"; "testing"; "example.com/app/third_party/check")
func TestMain(m *testing.M) { Deep(0); os.Exit(m.Run()) }
func TestTable(t *testing.T) {
  for n := 2; n < 5; n++ {
    if got := Double(n); got != n*2 {
      t.Errorf("Double(%d) = %d", n, got)
    }
    t.Log("only a log")
  }
}
func TestParallel(t *testing.T) {
  for _, n := range []int{2, 3} {
    t.Run(fmt.Sprint(n), func(t *testing.T) {
      t.Parallel()
      check.Equal(t, n*2, Double(n))
    })
  }
}
func must(t *testing.T, holds bool) { if t.Helper(); !holds { t.Fatal("does not hold") } }
func TestHelper(t *testing.T) {
  must(t, Double(3) == 6)
}
func TestGoroutine(t *testing.T) {
  done := make(chan int)
  check.Later(func() { done <- Double(21) })
  <-done
}
func TestSkip(t *testing.T) { t.Skip("not today") }
func TestBare(t *testing.T) { t.Log("why"); t.Fail() }
func TestDeep(t *testing.T) { Deep(50) }
type suite struct{ check.Suite }
func (s *suite) method() { check.Equal(s.T(), 6, Double(3)) }
func TestSuite(t *testing.T) { s := &suite{}; s.Run(t, "Method", s.method) }
func TestAllocations(t *testing.T) {
  var kept []int
  if n := testing.AllocsPerRun(100, func() { kept = make([]int, 2); Crash(kept) }); n != 1 { t.Error(n) }
}
func ExampleDouble() {
  fmt.Println(Double(3))
  // Output: 6
}
func ExampleDeep() {
  fmt.Println(Deep(1), "\\nx") // Unordered output: x
}
func Example() {
  fmt.Println("b\\na")
  // Unordered output:
  // a
  // b
}
`;

const testOf = (name: string, body: string) =>
  `package ${name}\nimport ("testing"; "example.com/app")\nfunc TestTable(t *testing.T) {\n${body}\n}\n`;

const PROJECT = {
  "go.mod": "module example.com/app\ngo 1.22\n",
  "app.go": LIBRARY,
  "app_test.go": TESTS,
  "third_party/check/check.go": FOREIGN,
  "crash/crash_test.go": testOf("crash", "app.Crash(nil)"),
  "hang/hang_test.go": testOf("hang", "app.Stuck()"),
};

/** Each test with its outcome, failures, and what it ran by the function's name. */
function testsOf(trace: string) {
  const records = readRecords(trace),
    names = new Map(records.filter(({ p }) => p === "fn").map(({ f, fn }) => [f, fn]));
  return records.filter(({ p }) => p === "test").map((test) => {
    const own = (kind: string) => records.filter(({ p, te }) => p === kind && te === test.id);
    const ran = own("ran").flatMap(({ fns }) => fns).map(([f, ...rest]) => [names.get(f), rest]);
    const [end] = own("end"), calls = own("in");
    return {
      ...test,
      outcome: end?.outcome,
      fails: own("fail"),
      ran: Object.fromEntries(ran),
      calls,
    };
  });
}

function verdicts(tests: any[]) {
  return Object.fromEntries(
    tests.map(({ name, outcome, fails }) => [
      name,
      [outcome, ...fails.map(({ line, message }: any) => `${line}: ${message}`)].join(" | "),
    ]),
  );
}

const VERDICTS = {
  "TestTable": "failed | 7: Double(3) = 7",
  "TestParallel": "failed",
  "TestParallel/2": "passed",
  "TestParallel/3": "failed | 16: expected: 6\nactual: 7",
  "TestHelper": "failed | 22: does not hold",
  "TestGoroutine": "passed",
  "TestSkip": "skipped",
  "TestBare": "failed | 30: why",
  "TestDeep": "passed",
  "TestSuite": "failed",
  "TestSuite/Method": "failed | 33: expected: 6\nactual: 7",
  "TestAllocations": "passed",
  "ExampleDouble": "failed | 39: got:\n7\nwant:\n6",
  "ExampleDeep": "failed | 43: got:\n0 \nx\nwant:\nx",
  "Example": "passed",
};

/** The lines of an output, without what depends on the timing of parallel tests. */
function timeless(output: string) {
  return output.replace(/[\d.]+s\b|^=== NAME .*\n/gm, "").split("\n").sort();
}

testWith(
  ["go"],
  "go test: tests, their failures and what they ran",
  () =>
    withProject(PROJECT, async ({ project, run }) => {
      for (const flags of [[], ["-v", "-race"]]) {
        const { debug_info, stdout } = await run(["go", "test", "-vet=off", ...flags]);
        const plain = await succeed(`go test -vet=off ${flags.join(" ")} || true`, project);
        assert.deepEqual(timeless(stdout), timeless(plain));
        const tests = testsOf(debug_info), records = readRecords(debug_info);
        assert.deepEqual(verdicts(tests), VERDICTS);
        const named = (name: string) => tests.find((test) => test.name === name);
        const argumentsOf = (test: string, name: string) =>
          named(test).calls.filter(({ fn }: any) => fn === name).map(({ a }: any) => a);

        const failedAt = records.findIndex(({ p }) => p === "fail");
        assert.equal(records[failedAt - 1].r, "7");
        assert.deepEqual(named("TestHelper").fails[0].stack.flat(), [
          "app_test.go",
          20,
          "app_test.go",
          22,
        ]);
        assert.equal(named("TestParallel/3").pa, named("TestParallel").id);
        assert.deepEqual(named("TestParallel/2").ran.Double, [1, [3, 6], [], [3]]);
        assert.deepEqual(named("TestParallel/3").ran.Double, [1, [3, 4], [3], []]);
        assert.equal(named("TestParallel").ran.Double, undefined);
        assert.deepEqual(argumentsOf("TestGoroutine", "Double"), ["21"]);
        assert.deepEqual(argumentsOf("TestDeep", "Deep"), ["50", "49", "48"]);
        assert.equal(named("TestDeep").ran.Deep[0], 51);
        assert.equal(records.find(({ p, fn }) => p === "out" && fn === "TestSkip").skip, true);
        assert.equal(records.find(({ p }) => p === "ran").te, undefined);
      }

      writeFiles(project, { focus: "TestDeep\n" });
      const focused = await run(["sh", "-c", "OUROBOROS_FOCUS=$PWD/focus go test -vet=off"]);
      const written = readCalls(focused.debug_info).filter(({ te }) => te).map(({ name }) => name);
      const countOf = (name: string) => written.filter((each) => each === name).length;
      assert.deepEqual([countOf("Deep"), countOf("Double")], [51 + 2, 3]);

      const { debug_info } = await run([
        "go",
        "test",
        "-vet=off",
        "-timeout=1s",
        "./crash",
        "./hang",
      ]);
      const [crash, hang] = testsOf(debug_info).sort((a, b) => a.file.localeCompare(b.file));
      assert.match(verdicts([crash]).TestTable, /^failed \| 4: .*index out of range \[1\]/);
      assert.deepEqual(crash.fails[0].stack[0], ["app.go", 9]);
      assert.deepEqual([hang.outcome, hang.ran.Stuck], [undefined, [1, [10], [], []]]);
      const stuck = readCalls(debug_info).find(({ name }) => name === "Stuck");
      assert.ok(
        readRecords(debug_info).some(({ p, id, l }) => p === "at" && id === stuck.id && l === 10),
      );
    }),
);

testWith(
  ["go"],
  "go test: the lines that ran are those that -cover counts",
  () =>
    withProject({ "go.mod": "module example.com/real\ngo 1.23\n" }, async ({ project, run }) => {
      const goRoot = (await succeed("go env GOROOT", project)).trim();
      const files = ["scanner.go", "scanner_test.go"].map((name) => [
        name,
        Deno.readTextFileSync(join(goRoot, "src/text/scanner", name)),
      ]);
      writeFiles(project, Object.fromEntries(files));
      const profile = await succeed("go test -vet=off -coverprofile=../c . && cat ../c", project);
      const { debug_info, returncode } = await run(["go", "test", "-vet=off"]);
      assert.equal(returncode, 0);

      const records = readRecords(debug_info);
      const own = new Set(records.filter(({ file }) => file === "scanner.go").map(({ f }) => f));
      const ran = new Set<number>(
        records.flatMap(({ fns }) => fns ?? []).filter(([f]) => own.has(f)).flatMap((fn) => fn[2]),
      );
      const blocks = [...profile.matchAll(/:(\d+)\.\d+,(\d+)\.\d+ (\d+) (\d+)$/gm)]
        .map((found) => found.slice(1).map(Number));
      const linesOf = ([from, to]: number[]) =>
        [...ran].filter((line) => from <= line && line <= to);
      const covered = blocks.filter(([, , , count]) => count);
      assert.ok(covered.length > 100 && blocks.length > covered.length);
      assert.deepEqual(
        covered.filter((block) => linesOf(block).length < Math.min(block[2], 1)),
        [],
      );
      const counted = new Set(covered.flatMap(linesOf));
      assert.deepEqual([...ran].filter((line) => !counted.has(line)), []);
      const statements = records.filter(({ p, f }) => p === "source" && own.has(f))
        .flatMap(({ statements }) => statements);
      const isInside = (line: number) => covered.some(([from, to]) => from < line && line < to);
      assert.deepEqual(statements.filter((line) => isInside(line) && !ran.has(line)), []);
    }),
);
