import assert from "node:assert/strict";
import { join } from "node:path";
import { ok, refused } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { RECIPES } from "../support/recipes.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const recipe = RECIPES[".cs"];

testWith(["dotnet"], "csharp: minimal, and a trace that is full or cannot be written", async () => {
  const program = `class P {
  static string Echo(string text) => text;
  static void Fail(int n) => throw new FormatException("private");
  static void Main() { try { Fail(1); } catch (FormatException) { Console.Write(Echo("hi")); } }
}`;
  await withFolder({ ...recipe.extra, "Program.cs": program }, async (folder) => {
    await ok("wrap_file", { path: join(folder, "Program.cs"), minimal: true });
    await succeed(`${recipe.build!("")} && ${recipe.run("")} && mkfifo unread`, folder);
    assert.deepEqual(
      readCalls(join(folder, "debug.info")).map(({ fn, a, r, x }) => [fn, a, r ?? x]),
      [["P.Main", "", ""], ["P.Fail", "", "FormatException"], ["P.Echo", "", ""]],
    );
    const trace = join(folder, "debug.info"), before = readRecords(trace).length;
    await succeed(recipe.run(""), folder, { OUROBOROS_MAX_BYTES: "100" });
    assert.deepEqual(readRecords(trace).slice(before).map(({ p }) => p), ["limit"]);
    for (const OUROBOROS_DEBUG_INFO of ["missing/debug.info", "out", "/dev/full", "unread"]) {
      const { code, stdout, stderr } = await shell(recipe.run(""), folder, {
        OUROBOROS_DEBUG_INFO,
      });
      assert.deepEqual([code, stdout, stderr], [0, "hi", ""], OUROBOROS_DEBUG_INFO);
    }
  });
});

Deno.test("csharp: each function left out has its reason", async () => {
  const source = `using Job = System.Threading.Tasks.Task<int>;
class P {
  async Job Aliased() => 1;
  void Cut(
#if A
    int extra
#endif
  ) { }
  string Quoted() => """
#endif
#if NOT_A_DIRECTIVE
""";
  IEnumerable<int> Sometimes() {
#if A
    yield break;
#else
    return [];
#endif
  }
  List<
#nullable disable
    object> Oblivious() => [null];
#if A
  int First() { return Pick(
#else
  int Second<T>(T item) where T : new() { if (item is Point(1, 2) { }) new Box(1) { }; return 2; }
  int First() { return Pick(0,
#endif
    1); }
}`;
  await withFolder({ "P.cs": source }, async (folder) => {
    const { functions_wrapped, skipped } = await ok("wrap_file", { path: join(folder, "P.cs") });
    assert.equal(functions_wrapped, 1);
    assert.deepEqual(skipped, [
      {
        name: "P.Aliased",
        line: 3,
        reason: "it is async, and its result's type is hidden by an alias",
      },
      { name: "P.Cut", line: 4, reason: "an #if cuts through it" },
      { name: "P.Sometimes", line: 13, reason: "an #if cuts through it" },
      { name: "P.Oblivious", line: 22, reason: "#nullable changes within its signature" },
      { name: "P.First", line: 24, reason: "an #if cuts through it" },
      ...[["P.Second", 26], ["P.First", 27]].map(([name, line]) => (
        { name, line, reason: "it is in a later branch of an #if that cuts through a declaration" }
      )),
    ]);
  });
});

// No compiler that the tests install knows C# 13 or 14.
Deno.test("csharp: a type parameter that may allow ref structs is not boxed", async () => {
  const code = `class P : Base {
  void Own<T, U>(T a, T? b, U c) where T : allows ref struct where U : new() { }
  public override void Inherited<T>(T d) { }
}
partial class Part<T> { void Elsewhere(T e) { } }`;
  const wrapped = (await ok("wrap_code_snippet", { code, language: "csharp" })).code;
  assert.deepEqual(
    wrapped.match(/(Keep|Invoke)\([a-e]\)/g),
    ["Invoke(a)", "Invoke(b)", "Keep(c)", "Invoke(d)", "Invoke(e)"],
  );
});

Deno.test("csharp: a Lock is never converted to object", async () => {
  const code = "class P { Lock? Pick(Lock gate) => gate; }";
  const wrapped = (await ok("wrap_code_snippet", { code, language: "csharp" })).code;
  assert.match(wrapped, /\.Via\(\(Lock __\) => __\)\.Invoke\(gate\).*\.KeepRef\(in __r\)/);
});

Deno.test("csharp: the receiver of an extension block is its members' first parameter", async () => {
  const code = `static class Words { extension(string text) {
  public int Size => text.Length;
  public string Cut(int at) => text[at..];
  public static string Dash() => "-";
} }`;
  const wrapped = (await ok("wrap_code_snippet", { code, language: "csharp" })).code;
  assert.deepEqual(
    wrapped.match(/Words\.\w+;\d;[\w,]*/g),
    ["Words.get_Size;2;text", "Words.Cut;3;text,at", "Words.Dash;4;"],
  );
});

testWith(["dotnet"], "csharp: only syntax errors refuse a file", async () => {
  const files = {
    "Missing.cs": "using Absent; class A : Unknown { Gone F() => nothing; }",
    "Newer.cs": "static class B { extension(string s) { public int Size() => s.Length; } }",
    "Error.cs": "#if !NET\n#error needs .NET\n#endif\nclass C { int F() => 1; }",
    "Either.cs": "#if A\nclass D {\n#elif B\nstruct D {\n#endif\nint F() => 1; }",
  };
  await withFolder(files, async (folder) => {
    assert.equal((await ok("wrap_file", { path: folder })).functions_wrapped, 4);
  });
  const code = "class E {\n  void F() { if (true) else { } }\n}";
  await refused("wrap_code_snippet", { code, language: "csharp" }, /line 2/);
});

testWith(["dotnet"], "csharp: unwraps after dotnet format", async () => {
  const source = `class P
{
    int size;
    int Twice => size * 2;
    void Reset() => size = 0;
    int Add(int a, Version b)
    {
        try
        {
            return a + b.Major;
        }
        catch (Exception)
        {
            return 0;
        }
    }
}
`;
  await withFolder({ "P.cs": source }, async (folder) => {
    const path = join(folder, "P.cs");
    await ok("wrap_file", { path });
    const wrapped = Deno.readTextFileSync(path);
    await succeed("dotnet format whitespace --folder .", folder);
    assert.notEqual(Deno.readTextFileSync(path), wrapped);
    await ok("unwrap", { path });
    assert.equal(Deno.readTextFileSync(path).replace(/\s/g, ""), source.replace(/\s/g, ""));
  });
});
