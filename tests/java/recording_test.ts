import assert from "node:assert/strict";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { callsIn, fixture, JAVAC, JDK } from "./support.ts";

testWith(
  JDK,
  "java: values, masking, time and a trace that cannot be written",
  () =>
    withFolder({ "Values.java": fixture("Values.java") }, async (folder) => {
      await ok("wrap_file", { path: join(folder, "Values.java") });
      await succeed(`${JAVAC} Values.java && java Values`, folder);
      const calls = callsIn(folder), wide = calls.pop();
      assert.deepEqual(calls.slice(1).map((call) => call.a), [
        'Account(name="ada", apiKey=<masked>, self=<cycle>)',
        '{"Authorization": <masked>, "token": "t"}',
        "[null, 'c', -1, 2.5, true, LOW, int[].class, Optional(1)]",
        '[1.50, 2020-02-29, IllegalStateException("no")]',
        "[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, …(len 11)]",
        String.raw`"q\"\\\n\u0000\ud83d ` + 'é€😀"',
        "<lambda>",
        "Scanner(<not captured>)",
        `"${"x".repeat(198)}"`,
        `"${"😀".repeat(188)}…(len 398)"`,
        'Recent(most=2, {"a": 1})',
        "Watched(<not captured>)",
        '[{"db.password": <masked>}, {SECRET: <masked>}]',
        '"ada", <masked>',
      ]);
      assert.match(wide.a, /😀…$/);
      assert.deepEqual([wide.r, wide.line, wide.params.join("")], ["void", 12, "abcdefg"]);
      assert.ok(Math.abs(Date.parse(wide.t) - Date.now()) < 600_000, wide.t);

      const other = join(folder, "other.info");
      await succeed("java Values", folder, {
        OUROBOROS_DEBUG_INFO: other,
        OUROBOROS_SECRETS: "Na_me",
      });
      assert.equal(readCalls(other)[1].a, 'Account(name=<masked>, apiKey="k-123", self=<cycle>)');

      await succeed("mkfifo pipe", folder);
      for (const path of ["missing/debug.info", ".", "pipe"]) {
        const ran = await shell("timeout 60 java Values", folder, { OUROBOROS_DEBUG_INFO: path });
        assert.deepEqual(ran, { code: 0, stdout: "", stderr: "" }, path);
      }
    }),
);

testWith(
  JDK,
  "java: any value fits its limit, has its length in al, and keeps its ends",
  () =>
    withFolder({ "Shapes.java": fixture("Shapes.java") }, async (folder) => {
      await ok("wrap_file", { path: join(folder, "Shapes.java") });
      await succeed(`${JAVAC} Shapes.java`, folder);
      for (const limit of [200, 600]) {
        const trace = join(folder, `${limit}.info`);
        await succeed("java Shapes", folder, {
          OUROBOROS_DEBUG_INFO: trace,
          OUROBOROS_VALUE_LIMIT: `${limit}`,
        });
        const calls = readCalls(trace).filter(({ name }) => name === "take");
        assert.equal(calls.length, 500);
        assert.equal(Math.max(...calls.flatMap(({ al }) => al)), limit);
        for (const { a, al } of calls) {
          const rest = [...a],
            values = al.map((length: number) =>
              rest.splice(0, length + 2).slice(0, length).join("")
            );
          assert.equal(values.join(", "), a);
          if (limit > 200) continue;
          assert.match(values[2], /, …\(len 52\)\]$/);
          if (values[0].startsWith("Shapes(")) assert.match(values[0], /aLongFieldName=null/);
        }
      }
    }),
);

testWith(JDK, "java: minimal records no value and no message", () =>
  withFolder({
    "Main.java": `class Main {
      static int check(int n) { if (n < 0) throw new IllegalStateException("low"); return n; }
      public static void main(String[] args) { check(1); check(-1); } }`,
  }, async (folder) => {
    await ok("wrap_file", { path: join(folder, "Main.java"), minimal: true });
    assert.equal((await shell(`${JAVAC} Main.java && java Main`, folder)).code, 1);
    assert.deepEqual(
      callsIn(folder).slice(1).map(({ a, r, x }) => [a, r, x]),
      [["", "", undefined], ["", undefined, "IllegalStateException"]],
    );
    assert.equal(readRecords(join(folder, "debug.info"))[0].min, true);
  }));

testWith(JDK, "java: an overflow past the call limit leaves no call open", () =>
  withFolder({
    "Main.java": `class Main {
      static int dive(int n) { return dive(n + 1) + 1; }
      public static void main(String[] args) {
        for (int i = 0; i < 3; i++) try { dive(0); } catch (StackOverflowError e) {} } }`,
  }, async (folder) => {
    await ok("wrap_file", { path: join(folder, "Main.java") });
    await succeed(`${JAVAC} Main.java && java -Xss256k Main`, folder, { OUROBOROS_MAX_CALLS: "5" });
    const calls = callsIn(folder);
    assert.deepEqual(calls.filter((call) => call.inFlight), []);
    assert.deepEqual(
      calls.filter((call) => call.parent === "main").map(({ a, x }) => `${a} ${x}`),
      Array(3).fill("0 StackOverflowError"),
    );
  }));

testWith(JDK, "java: a mock is named, and none of its methods is called", () =>
  withFolder({
    // What the helper needs of Mockito. Here, every list of one item is a mock.
    "org/mockito/Mockito.class": "",
    "MockMethodDispatcher.java": `package org.mockito.internal.creation.bytebuddy.inject;
      public class MockMethodDispatcher {
        private static final java.util.Map<String, Object> ALL = java.util.Map.of("", new MockMethodDispatcher());
        public boolean isMock(Object any) { return any.equals(java.util.List.of(1)); } }`,
    "Main.java": `import java.util.*;
      class Main { static class Shop$MockitoMock$x { int inner; }
        static void take(Object... all) {}
        public static void main(String[] args) {
          take(new ArrayList<>(List.of(1)), new ArrayList<>(List.of(1, 2)), new Shop$MockitoMock$x()); } }`,
  }, async (folder) => {
    await ok("wrap_file", { path: join(folder, "Main.java") });
    await succeed(`${JAVAC} -d boot Mock*.java && java -Xbootclasspath/a:boot Main.java`, folder);
    assert.equal(callsIn(folder)[1].a, "[<mock ArrayList>, [1, 2], <mock Shop>]");
  }));
