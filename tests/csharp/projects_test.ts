import assert from "node:assert/strict";
import { join } from "node:path";
import { withProject } from "../run/project.ts";
import { ok } from "../support/call.ts";
import { withDraft } from "../support/draft.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const CSC = `"${import.meta.dirname}/csc"`;

function project(properties: string, items = "") {
  return `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net8.0</TargetFramework>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <UseAppHost>false</UseAppHost>
    <NuGetAudit>false</NuGetAudit>
    ${properties}
  </PropertyGroup>
  <ItemGroup>${items}</ItemGroup>
</Project>`;
}

const SOLUTION = {
  "App/App.csproj": project(
    "<OutputType>Exe</OutputType><Nullable>enable</Nullable>",
    `<ProjectReference Include="Core/Core.csproj" /><Compile Remove="Core/**" />
     <Compile Include="../Shared/Linked.cs" />`,
  ),
  "App/Program.cs": `using Shop;
System.IO.Directory.SetCurrentDirectory("App");
for (int n = 0; n < 3; n++) Outer(n);
if (args.Length > 0) Till.Ring(9, Inner);
static void Outer(int n) {
  try { Till.Ring(n, Inner); } catch (System.FormatException e) { System.Console.WriteLine(e.Message); }
}
static int Inner(int n) => n < 2 ? Peek(new Cursor { At = n }) : throw new System.FormatException(Linked.Word());
static int Peek(Cursor cursor) => cursor.At;
class Generic { public static Window<T> Same<T>(Window<T> window) => window; }`,
  "App/Cursor.cs": "namespace Shop; ref struct Cursor { public int At; } ref struct Window<T> { }",
  "App/Core/Core.csproj": project(
    "<LangVersion>7.3</LangVersion><CheckForOverflowUnderflow>true</CheckForOverflowUnderflow>",
  ),
  "App/Core/Friends.cs": '[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("App")]',
  "App/Core/Drawer.cs": "namespace Shop { ref struct Drawer { } }",
  "App/Core/Money/Till.cs": `namespace Shop { static class Till {
  internal static int Ring(int n, System.Func<int, int> price) { int Local() => price(n); return Local(); }
  internal static Drawer Open(Drawer drawer) => drawer;
} }`,
  "Shared/Linked.cs":
    'namespace Shop; static class Linked { internal static string Word() => "third"; }',
};

// What `dotnet build` would compile for those projects, without its cost.
const BUILD = `${CSC} out/Core.dll -t:library -langversion:7.3 -checked '-recurse:App/Core/*.cs' &&
  ${CSC} out/App.dll -nullable -r:out/Core.dll App/*.cs Shared/Linked.cs`;

testWith(["dotnet"], "csharp: one call tree across assemblies", async () => {
  await withFolder(SOLUTION, async (folder) => {
    await ok("wrap_file", { path: folder });
    await succeed(BUILD, folder);
    const env = { OUROBOROS_DEBUG_INFO: "", OUROBOROS_MAX_CALLS: "1" };
    assert.equal(await succeed("dotnet out/App.dll", folder, env), "third\n");

    const trace = join(folder, "debug.info"), calls = readCalls(trace);
    assert.deepEqual(
      calls.map(({ parent, name, a, late }) => `${parent} > ${name}(${a})${late ? " late" : ""}`),
      [
        ...[" > Outer(0)", "Outer > Ring(0, Func(…))", "Ring > Local()", "Local > Inner(0)"],
        "Inner > Peek(<not captured>)",
        ...[" > Outer(2)", "Outer > Ring(2, Func(…))", "Ring > Local()", "Local > Inner(2)"]
          .map((call) => `${call} late`),
        "Inner > Word()",
      ],
    );
    assert.equal(new Set(calls.map(({ id }) => id.split("-")[0])).size, 1);
    assert.equal(readRecords(trace).filter((record) => record.end).length, 5);

    const crash = join(folder, "crash.info");
    await shell("ulimit -c 0; dotnet out/App.dll crash", folder, { OUROBOROS_DEBUG_INFO: crash });
    assert.deepEqual(
      readCalls(crash).slice(-4).map(({ name, x, r }) => `${name} ${x ?? r}`),
      [
        ...["Ring", "Local", "Inner"].map((name) => `${name} FormatException: third`),
        'Word "third"',
      ],
    );

    await succeed("rm -r out debug.info", folder);
    await ok("unwrap", { path: folder });
    assert.equal(await succeed("find . -name 'Ouroboros*'", folder), "");
  });
});

testWith(["dotnet"], "csharp: run traces dotnet run, and changes no file", async () => {
  const files = {
    "nuget.config": "<configuration><packageSources><clear/></packageSources></configuration>",
    "App.csproj": project(
      "<OutputType>Exe</OutputType><EnableDefaultCompileItems>false</EnableDefaultCompileItems>",
      '<Compile Include="Program.cs;Money/Till.cs" />',
    ),
    "Program.cs": "System.Console.Write(Till.Share(6, 3));\nTill.Share(1, 0);",
    "Money/Till.cs": "static class Till {\n  internal static int Share(int a, int b) => a / b;\n}",
  };
  await withProject(files, async ({ project, env, run }) => {
    // A home of its own makes every run a first use, where dotnet would greet and send telemetry.
    Object.assign(env, {
      DOTNET_CLI_HOME: env.XDG_CACHE_HOME,
      DOTNET_NOLOGO: "1",
      DOTNET_CLI_TELEMETRY_OPTOUT: "1",
      DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
    });
    const reply = await run(["dotnet", "run", "--disable-build-servers"]);
    assert.equal(reply.stdout, "2", reply.stderr);
    assert.ok(reply.stderr.includes(`${project}/Money/Till.cs:line 2`), reply.stderr);
    assert.deepEqual(
      readCalls(reply.debug_info).map(({ file, line, a, r, x }) => [file, line, a, r ?? x]),
      [
        ["Money/Till.cs", 2, "6, 3", "2"],
        ["Money/Till.cs", 2, "1, 0", "DivideByZeroException: Attempted to divide by zero."],
      ],
    );
  });
});

/** Builds and runs a draft's sources, and gives each call with its values. */
async function callsOfDraft(draft: string, compiler: string) {
  await succeed(`${compiler} '-recurse:*.cs' && dotnet ../out/app.dll`, draft);
  return readCalls(join(draft, "debug.info")).map(({ name, a, r }) => `${name}(${a}) ${r}`);
}

testWith(["dotnet"], "csharp: ref structs that a draft gets after their users", async () => {
  const files = {
    "src/Program.cs": `static class Pool { internal static int Size<T>(Pool<T> pool) => pool.Size; }
class Other { class Lexer { } }
static class Program {
  static Pool<T> Find<T>(ref T cell) { for (int n = 0; ; n++) if (n == 2) return new() { Size = n }; }
  static Box<T> Same<T>(Box<T> box) { int Peek(Pool<T> pool) => 0; Peek(default); return box; }
  static unsafe int Lex(Lexer lexer, StringBuilder text, Address at, out Lexer rest) { rest = lexer; return *at; }
  static Guid Pass(List<int> items, Guid id) => id;
  static unsafe void Main() { Pass(default, default); int n = 7; Pool.Size(Find(ref n)); Same(new Box<int>(1)); Lex(default, default, &n, out _); }
}`,
    "src/types/Types.cs": `global using unsafe Address = int*;
ref struct Pool<T> { public int Size; } ref struct Lexer { } ref struct StringBuilder { }
ref struct List<T> { } ref struct Guid { }
record Box<T>(T Item) { public T Open() => Item; }`,
    "app.csproj": project("<OutputType>Exe</OutputType>"),
  };
  await withDraft(files, async ({ base, draft, clean }) => {
    assert.deepEqual(await callsOfDraft(draft, `${CSC} ../out/app.dll -nullable -unsafe`), [
      "Main() void",
      "Pass(<not captured>, <not captured>) <not captured>",
      "Find(7) <not captured>",
      "Size(<not captured>) 2",
      "Same(Box(Item=1)) Box(Item=1)",
      "Peek(<not captured>) 0",
      "Lex(<not captured>, <not captured>, <not captured>) 7",
    ]);
    await ok("finish", { base, unwrap: true });
    assert.equal(await succeed("find . -name 'Ouroboros*'", clean), "");
  });
});

testWith(["dotnet"], "csharp: before C# 10, only types known to be safe are read", async () => {
  const files = {
    "Early.cs": "struct Early { public int At; } ref struct Cursor { } struct Enumerator { }",
    "Program.cs": `using System;
static class Program {
  static Late Use(Early early, Cursor cursor, Late late, System.Text.SpanRuneEnumerator runes, DayOfWeek day) => late;
  static bool Step(Span<int>.Enumerator items) => items.MoveNext();
  static void Main() => Use(new Early { At = 1 }, default, default, default, DayOfWeek.Monday);
}`,
    "app.csproj": project("<LangVersion>7.3</LangVersion>"),
    "Late.cs": "ref struct Late { }",
  };
  await withDraft(files, async ({ draft }) => {
    const unread = "<not captured>";
    assert.deepEqual(await callsOfDraft(draft, `${CSC} ../out/app.dll -langversion:7.3`), [
      "Main() void",
      `Use(Early(At=1), ${unread}, ${unread}, ${unread}, DayOfWeek.Monday) ${unread}`,
    ]);
  });
});

Deno.test("csharp: C# 12 on .NET 9 gives no lambda a ref struct, wherever that is set", async () => {
  const files = {
    ".git/HEAD": "",
    "eng/Common.props":
      '<Project ToolsVersion="15.0"><PropertyGroup><LangVersion>12</LangVersion></PropertyGroup></Project>',
    "Directory.Build.props":
      '<Project><Import Project="$(MSBuildThisFileDirectory)eng\\Common.props" /></Project>',
    "Lib.csproj": project("").replace("net8.0", "net9.0"),
    "A.cs": "class A { void Read(Utf8JsonReader reader, Order order) { } }",
    "Order.cs": "class Order { }",
  };
  await withFolder(files, async (folder) => {
    const path = join(folder, "A.cs");
    await ok("wrap_file", { path });
    assert.match(Deno.readTextFileSync(path), /\.Skip\(\)\.Keep\(order\)\.Enter/);
  });
});

testWith(["dotnet"], "csharp: wrapped code builds where style rules are errors", async () => {
  const rules = ["IDE0008", "IDE0011", "IDE0055", "IDE0058", "IDE2001", "CA2000"];
  const files = {
    "nuget.config": "<configuration><packageSources><clear/></packageSources></configuration>",
    ".editorconfig": ["root = true", "[*.cs]"]
      .concat(rules.map((rule) => `dotnet_diagnostic.${rule}.severity = error`)).join("\n"),
    "Lib.csproj": project("<EnforceCodeStyleInBuild>true</EnforceCodeStyleInBuild>"),
    "A.cs": `static class A
{
    internal static System.Collections.Generic.IEnumerable<int> Ones(System.Version version)
    {
        yield return version.Major;
    }
}
`,
  };
  await withFolder(files, async (folder) => {
    assert.equal((await ok("wrap_file", { path: join(folder, "A.cs") })).functions_wrapped, 1);
    await succeed("dotnet build --disable-build-servers", folder, {
      DOTNET_CLI_TELEMETRY_OPTOUT: "1",
      DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
    });
  });
});

testWith(["dotnet"], "csharp: files of a folder with no project compile together", async () => {
  const files = {
    "Main.cs": "class P { static void Main() => System.Console.Write(A.One() + B.Two()); }",
    "a/A.cs": "class A { public static int One() => 1; }",
    "b/B.cs": "class B { public static int Two() => 2; }",
  };
  await withFolder(files, async (folder) => {
    for (const name of Object.keys(files)) await ok("wrap_file", { path: join(folder, name) });
    const build = `STANDARD=1 ${CSC} out/app.dll -langversion:7.3 '-recurse:*.cs'`;
    assert.equal(await succeed(`${build} && dotnet out/app.dll`, folder), "3");
    const calls = readCalls(join(folder, "debug.info"));
    assert.deepEqual(calls.map((call) => call.parent), ["", "Main", "Main"]);
  });
});

Deno.test("csharp: a helper that a file was wrapped with outlives a later project file", async () => {
  const files = {
    ".git/HEAD": "",
    "src/a/A.cs": "class A { int One() => 1; }",
    "src/a/B.cs": "class B { int Two() => 2; }",
  };
  await withFolder(files, async (folder) => {
    const { runtime_header } = await ok("wrap_file", { path: join(folder, "src/a/A.cs") });
    writeFiles(folder, { "src/Lib.csproj": project("") });
    await ok("wrap_file", { path: join(folder, "src/a/B.cs") });
    await ok("unwrap", { path: join(folder, "src/a/B.cs") });
    assert.ok(Deno.statSync(runtime_header).isFile);
    await ok("unwrap", { path: join(folder, "src") });
    assert.equal(await succeed("find . -name 'Ouroboros*'", folder), "");
  });
});

Deno.test("csharp: a project that would not compile the helper is left plain, and told", async () => {
  const unlisted = "<EnableDefaultCompileItems>false</EnableDefaultCompileItems>";
  const files = {
    "Lib.csproj": project(unlisted, '<Compile Include="A.cs" />'),
    "A.cs": "class A { int One() => 1; }",
  };
  await withFolder(files, async (folder) => {
    const path = join(folder, "A.cs");
    const { skipped } = await ok("wrap_file", { path });
    assert.match(skipped[0].reason, /Lib.csproj lists its sources/);
    assert.equal(Deno.readTextFileSync(path), files["A.cs"]);
    const items = '<Compile Include="A.cs" /><Compile Include="OuroborosRuntime*.cs" />';
    writeFiles(folder, { "Lib.csproj": project(unlisted, items) });
    assert.equal((await ok("wrap_file", { path })).functions_wrapped, 1);
  });
});
