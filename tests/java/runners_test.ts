import assert from "node:assert/strict";
import { join } from "node:path";
import { walk } from "../../lib/system/walk.ts";
import { withProject } from "../run/project.ts";
import { QUICK_JAVAC } from "../support/recipes.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { testWith } from "../support/toolchains.ts";
import { JDK, JUNIT_4 } from "./support.ts";

const SHOP = Object.fromEntries(
  [...walk(join(import.meta.dirname!, "fixtures/shop"), () => true)].filter(({ isFile }) => isFile)
    .map(({ relative, path }) => [relative, Deno.readTextFileSync(path)]),
);

function testsOf(trace: string) {
  const records = readRecords(trace);
  const about = (id: string, kind: string) =>
    records.filter(({ p, te }) => p === kind && te === id);
  return Object.fromEntries(
    records.filter(({ p }) => p === "test").map((test) => [test.name, {
      ...test,
      outcome: about(test.id, "end")[0]?.outcome,
      fail: about(test.id, "fail")[0],
      ran: about(test.id, "ran").flatMap(({ fns }) => fns),
      calls: about(test.id, "in"),
    }]),
  );
}

function outcomes(trace: string) {
  return Object.values(testsOf(trace)).map(({ name, outcome }) => `${name} ${outcome}`).sort();
}

testWith(
  [...JDK, "mvn"],
  "java: JUnit 4 and 5 under Maven, confined, and then with a focus",
  () =>
    withProject(SHOP, async ({ env, run }) => {
      env.MAVEN_OPTS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
      const { debug_info: trace, stdout } = await run(["mvn", "-o", "-B", "test"], "--confined");
      assert.deepEqual(outcomes(trace), [
        "shop.BrokenTest failed",
        "shop.CartTest$AtOnce.left passed",
        "shop.CartTest$AtOnce.right passed",
        "shop.CartTest.adds(int)[1] passed",
        "shop.CartTest.adds(int)[2] failed",
        "shop.CartTest.assumes skipped",
        "shop.CartTest.child passed",
        "shop.CartTest.deep passed",
        "shop.CartTest.mocks passed",
        "shop.CartTest.off skipped",
        "shop.CartTest.values passed",
        "shop.OldTest.adds[0] passed",
        "shop.OldTest.adds[1] failed",
        "shop.OldTest.raises[0] passed",
        "shop.OldTest.raises[1] passed",
      ], stdout);

      const tests = testsOf(trace), failed = tests["shop.CartTest.adds(int)[2]"];
      const given = (test: string, fn: string) =>
        tests[test].calls.filter((call: { fn: string }) => call.fn === fn).map((
          { a }: { a: string },
        ) => a);
      const file = "src/test/java/shop/CartTest.java";
      assert.deepEqual([failed.file, failed.line, failed.fail.file, failed.fail.line], [
        file,
        18,
        file,
        20,
      ]);
      assert.match(failed.fail.message, /<200> but was: <199>/);
      const add = readCalls(trace).find(({ fn }) => fn === "Cart.add").f;
      assert.deepEqual(failed.ran.find(([f]: string[]) => f === add), [add, 2, [7, 8, 10], [7], [
        7,
      ]]);
      assert.deepEqual(given("shop.CartTest.deep", "Cart.down"), ["50", "49", "48"]);
      assert.deepEqual(given("shop.CartTest$AtOnce.left", "Cart.take"), ['"left"']);
      assert.deepEqual(given("shop.CartTest$AtOnce.right", "Cart.take"), ['"right"']);
      assert.deepEqual(given("shop.OldTest.adds[1]", "Cart.add"), ["200"]);
      assert.deepEqual(given("shop.CartTest.values", "Cart.take"), [
        ...Array(2).fill('{"n": [1.5, null, "a"], "password": <masked>}'),
        'HttpRequest(method="GET", uri=http://shop.test/cart)',
      ]);
      assert.ok(readCalls(trace).some(({ a }) => a === '"in a child"'));

      const focus = ["shop.CartTest.adds(int)[2]", "shop.OldTest.adds[1]"];
      env.OUROBOROS_FOCUS = join(env.XDG_CACHE_HOME, "focus");
      env.OUROBOROS_FOCUS_ONLY = "1";
      Deno.writeTextFileSync(env.OUROBOROS_FOCUS, focus.join("\n"));
      const second = await run(["mvn", "-o", "-B", "test"]);
      assert.deepEqual(outcomes(second.debug_info), focus.map((name) => `${name} failed`));
      assert.equal(second.stdout.match(/Nothing to compile/g)?.length, 2, second.stdout);
    }),
);

testWith(
  JDK,
  "java: a plain copy of a class is a gap, a hung test has its line, and a bad watch is named",
  () =>
    withProject({
      "shop/Till.java": "package shop; class Till { static int open() { return 1; } }",
      "shop/HangTest.java": `package shop; import org.junit.Test;
      public class HangTest { @Test public void hangs() throws Exception {
        int opened = Till.open();
        new ProcessBuilder("kill", "" + ProcessHandle.current().pid()).start(); Thread.sleep(60000); } }`,
      "Till.txt": "package shop; class Till { static int open() { return 1; } }",
    }, async ({ run }) => {
      const script =
        `mkdir old; cp Till.txt old/Till.java; ${QUICK_JAVAC} -d out old/Till.java shop/HangTest.java -cp $0
      java -cp out:$0 org.junit.runner.JUnitCore shop.HangTest`;
      const { debug_info: trace, stderr } = await run(["sh", "-c", script, JUNIT_4]);
      const found = (kind: string, key: string) =>
        readRecords(trace).filter(({ p }) => p === kind).map((record) => record[key]);
      assert.deepEqual(outcomes(trace), ["shop.HangTest.hangs undefined"], stderr);
      assert.deepEqual(testsOf(trace)["shop.HangTest.hangs"].ran[0][2], [3, 4]);
      assert.deepEqual([found("gap", "fn"), found("at", "l")], [["Till.open"], [4]]);

      const { error } = await run(["true"], "--watch", "open:missing + 1");
      assert.match(error, /'Till.open:missing \+ 1'.*cannot find symbol \(variable missing\)/);
    }),
);
