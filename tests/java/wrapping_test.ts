import assert from "node:assert/strict";
import { join } from "node:path";
import { plainSource } from "../support/source.ts";
import { language } from "../../lib/languages/java/mod.ts";
import { planEdits } from "../../lib/instrument/plan.ts";
import { runPlan } from "../../lib/run/run_plan.ts";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { testWith } from "../support/toolchains.ts";
import { fixture } from "./support.ts";

function source(text: string) {
  return plainSource(language, text, "A.java");
}

async function functionsOf(text: string) {
  return (await planEdits(language, source(text))).functions;
}

Deno.test("java: a function that is too long for line probes says so", async () => {
  const text = `class A { int n; void fits() { n++; } void huge() { ${"n++;".repeat(601)} } }`;
  const { functions } = await planEdits(language, { ...source(text), plan: runPlan({}) });
  assert.deepEqual(functions.map((each) => each.statementLines), [[1], []]);
  assert.equal(functions[0].whyNoLines, undefined);
  assert.match(functions[1].whyNoLines!, /over 600 statements/);
});

Deno.test("java: functions are named by the types and functions round them", async () => {
  const functions = await functionsOf(`class A {
    A() {}
    abstract void none();
    enum Op { PLUS { int apply() { return 1; } } }
    record Range(int low, int... rest) { Range {} }
    void sort() {
      class Local { void run() {} }
      new java.util.Comparator<String>() { public int compare(String a, String b) { return 0; } };
    }
  }`);
  assert.deepEqual(functions.map(({ name, params }) => `${name}(${params})`), [
    "A.A()",
    "A.Op.PLUS.apply()",
    "A.Range.Range(low,rest)",
    "A.sort()",
    "A.sort.Local.run()",
    "A.sort.<Comparator>.compare(a,b)",
  ]);
});

Deno.test("java: a carriage return alone ends a comment and a line", async () => {
  const functions = await functionsOf("class A { // note\r void f() {}\r}");
  assert.deepEqual(functions.map(({ name, line }) => [name, line]), [["A.f", 2]]);
});

Deno.test("java: a function that cannot be wrapped says why, and spares the others", async () => {
  const returns = Array.from({ length: 1001 }, (_, n) => `if (n == ${n}) return n;`).join("");
  const [huge, odd, inlined, fine] = await functionsOf(
    `class A { int huge(int n) { ${returns} } void odd() { int # = 1; } 
      @InlineMe(replacement = "fine()") void old() { fine(); } void fine() {} }`,
  );
  assert.match(huge.skip!, /over 1000 returns/);
  assert.match(odd.skip!, /cannot parse/);
  assert.match(inlined.skip!, /@InlineMe/);
  assert.equal(fine.capture?.values, true);
});

testWith(["javac"], "java: the judge passes other releases' syntax and unknown names", async () => {
  const verdicts = await language.judge([
    "import no.such.Thing; @Made class A extends Missing {}",
    fixture("Newer.java"),
    "class Old { void f() { int _ = 1; yield(_); } }",
    "class B {\n void f() { else {} } }",
  ].map(source));
  assert.deepEqual(verdicts.map(({ kind }) => kind === "broken"), [false, false, false, true]);
  assert.equal(verdicts[0].kind, "valid");
});

Deno.test("java: Java 25 is wrapped whole, whichever javac is at hand", async () => {
  const code = fixture("Newer.java");
  assert.equal((await ok("wrap_code_snippet", { code, language: "java" })).functions_wrapped, 4);
});

// The fixture is Till.java, wrapped and then put through google-java-format 1.24.
Deno.test("java: a formatted file unwraps to the same program", () =>
  withFolder({ "Till.java": fixture("Till.formatted.java") }, async (folder) => {
    const path = join(folder, "Till.java");
    await ok("unwrap", { path });
    assert.equal(
      Deno.readTextFileSync(path).replace(/\s/g, ""),
      fixture("Till.java").replace(/\s/g, ""),
    );
  }));

Deno.test("java: marker comments that a formatter padded are still found", () =>
  withFolder({ "Till.java": fixture("Till.java") }, async (folder) => {
    const path = join(folder, "Till.java");
    await ok("wrap_file", { path });
    const padded = Deno.readTextFileSync(path)
      .replace(/\/\*(<o|\w{3}>)\*\//g, "/* $1 */")
      .replaceAll("/*<ouro*/", "/*\n * <ouro\n */");
    Deno.writeTextFileSync(path, padded);
    await ok("unwrap", { path });
    assert.equal(Deno.readTextFileSync(path), fixture("Till.java"));
  }));
