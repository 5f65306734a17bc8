import assert from "node:assert/strict";
import { join } from "node:path";
import { walk } from "../../lib/system/walk.ts";
import { withProject } from "../run/project.ts";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { callsIn, JAVAC, JDK } from "./support.ts";

function chain(folder: string) {
  return callsIn(folder).map((call) => `${call.parent}>${call.name}`);
}

testWith(JDK, "java: main and test roots share a package and a tree, at source level 8", () => {
  const files = {
    "src/main/java/shop/Cart.java": `/* package wrong; */ package shop;
      class Cart { static int total() { return shop.tax.Rate.of(2); } }`,
    "src/main/java/shop/tax/Rate.java": `package shop.tax;
      public class Rate { public static int of(int n) { return n * 3; } }`,
    "src/main/java/shop/tax/String.java": "package shop.tax; class String {}",
    "src/test/java/shop/CartTest.java": `package shop;
      class CartTest { public static void main(String[] args) { Cart.total(); } }`,
  };
  return withFolder(files, async (folder) => {
    await ok("wrap_file", { path: folder });
    await succeed(`${JAVAC} --release 8 -d out $(find src -name '*.java')`, folder);
    await succeed("java -cp out shop.CartTest && rm -r out", folder);
    assert.deepEqual(chain(folder), [">main", "main>total", "total>of"]);

    await ok("unwrap", { path: folder });
    const left = [...walk(join(folder, "src"), () => true)].filter(({ isFile }) => isFile);
    assert.deepEqual(
      left.map(({ path }) => Deno.readTextFileSync(path)).sort(),
      Object.values(files).sort(),
    );
  });
});

testWith(JDK, "java: modules share a tree, and show each other's objects", () =>
  withFolder({
    "src/app/module-info.java": "module app { requires lib; }",
    "src/app/app/Main.java": `package app; import lib.Lib;
      class Main { public static void main(String[] args) { Lib.take(new Main()); } int own = 5; }`,
    "src/lib/module-info.java": "module lib { exports lib; }",
    "src/lib/lib/Lib.java": `package lib;
      public class Lib { private Lib() {} public static void take(Object any) {} }`,
  }, async (folder) => {
    const script = `${JAVAC} --module-source-path src -m app,lib -d out &&
      java --limit-modules app -p out -m app/app.Main`;
    const run = await ok("trace_run", { dir: folder, command: ["sh", "-c", script] }, {
      policy: { unconfined: true },
    });
    const underRun = readCalls(run.debug_info).map(({ a }) => a);
    assert.deepEqual(underRun, ["[]", "Main(own=5)"], run.stderr);

    await ok("wrap_file", { path: folder });
    await succeed(script, folder);
    assert.deepEqual(chain(folder), [">main", "main>take"]);
    assert.equal(callsIn(folder)[1].a, "Main(own=5)");
  }));

testWith(JDK, "java: a class loader of the program's own joins the tree", () =>
  withFolder({
    "host/Host.java": `class Host { public static void main(String[] args) throws Exception {
      java.net.URL[] path = { new java.io.File("plugin").toURI().toURL() };
      new java.net.URLClassLoader(path, null).loadClass("Plugin").getMethod("go").invoke(null);
      System.getProperties().store(java.io.OutputStream.nullOutputStream(), null); } }`,
    "plugin/Plugin.java": "public class Plugin { public static void go() {} }",
  }, async (folder) => {
    await ok("wrap_file", { path: folder });
    await succeed(`${JAVAC} host/Host.java plugin/*.java && java -cp host Host`, folder);
    assert.deepEqual(chain(folder), [">main", "main>go"]);
  }));

testWith(
  JDK,
  "java: a bare folder builds from its main file, with a snippet in it",
  () =>
    withFolder({
      "Main.java": "class Main { public static void main(String[] args) { Util.half(8); } }",
    }, async (folder) => {
      const code = "class Util { static int half(int n) { return n / 2; } }";
      const snippet = await ok("wrap_code_snippet", { code, language: "java" });
      Deno.writeTextFileSync(join(folder, "Util.java"), snippet.code);
      await ok("wrap_file", { path: join(folder, "Main.java") });
      assert.ok(Deno.readTextFileSync(join(folder, "Main.java")).length < 1000);
      await succeed(`${JAVAC} Main.java && java Main`, folder);
      assert.deepEqual(chain(folder), [">main", "main>half"]);
    }),
);

testWith(JDK, "java: a single-file program still runs from its source", () =>
  withFolder({
    "Tool.java": `package tools; import java.awt.List; import java.util.*;
      class Tool { public static void main(String[] args) { System.out.print("ran"); }
        static class Node {} Stack<Node> open; } // unlike Notes`,
    "Node.java": "class Node {}",
    "Notes.java": "class Notes {}",
    "Stack.java": "class Stack { public static void main(String[] args) {} }",
  }, async (folder) => {
    await ok("wrap_file", { path: join(folder, "Tool.java") });
    assert.equal(await succeed("java Tool.java", folder), "ran");
    assert.deepEqual(chain(folder), [">main"]);
  }));

testWith(
  JDK,
  "java: under run, a command may list the sources that it compiles",
  () =>
    withProject({
      "src/Main.java": "class Main { public static void main(String[] args) { Util.half(8); } }",
      "src/Util.java": "interface Util { static int half(int n) { return n / 2; } }",
    }, async ({ project, run }) => {
      const build = `${JAVAC} -d out src/Main.java src/Util.java && java -cp out Main`;
      const { returncode, stderr } = await run(["sh", "-c", build], "--trace", "../debug.info");
      assert.equal(returncode, 0, stderr);
      assert.deepEqual(chain(join(project, "..")), [">main", "main>half"]);
    }),
);

Deno.test("java: run turns style checks and installing off, unless the user turns one on", () =>
  withProject({ "A.java": "class A { void f() {} }" }, async ({ env, run }) => {
    env.MAVEN_OPTS = "-Dcheckstyle.skip=false";
    const { stdout } = await run([
      "sh",
      "-c",
      "printenv MAVEN_OPTS GRADLE_OPTS",
      "publishToMavenLocal",
    ]);
    assert.match(stdout, /-Dmaven\.install\.skip=true -Dmaven\.deploy\.skip=true /);
    assert.match(
      stdout,
      /gradle\.daemon=false .*"-Dmaven\.repo\.local=.*my project.build.maven-local"$/m,
    );
    assert.match(
      stdout,
      /-Dcheckstyle\.skip=true .*-Dlicense\.skip=true .*checkstyle\.skip=false$/m,
    );
  }));
