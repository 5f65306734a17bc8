// Whole commands on real projects: plain, under a coverage tool, under `run` and under `why`.
import { join } from "node:path";
import { digestTrace } from "../lib/present/digest/digest.ts";
import { scratchFor } from "../lib/run/scratch.ts";
import { type RunRequest, type RunResult, traceRun } from "../lib/run/trace_run.ts";
import { removeTree } from "../lib/system/files.ts";
import { callProgram } from "../lib/system/programs.ts";
import { readingAhead } from "../lib/trace/index/open.ts";
import { type Project, treeOf } from "./failures/bugs.ts";
import { duration, output, ratioRow, type Row, timed, TOOL } from "./measuring.ts";

interface Subject extends Project {
  /** For a project that comes inside another's source: a script that leaves it alone in the tree. */
  isolate?: string;
  command?: string[];
  /** The coverage tool's name, and how it changes the test command. */
  coverage?: [name: string, (command: string[]) => string[]];
  /** A text of a source, and what takes its place so that a test fails. */
  fault: [file: string, from: string, to: string];
}

function gcov(flags: string): Subject["coverage"] {
  const covered = (script: string): string =>
    script.replaceAll(/\bbuild\b/g, "covered").replace("cmake ", `cmake -D${flags}=--coverage `);
  return ["gcov", (command) => command.with(-1, covered(command.at(-1)!))];
}

const SUBJECTS: Record<string, Subject> = {
  python: {
    ...{ language: "python", package: "tomlkit", new: "0.15.3" },
    coverage: [
      "coverage.py",
      (command) => command.toSpliced(command.indexOf("-m"), 0, "-m", "coverage", "run"),
    ],
    fault: ["tomlkit/_utils.py", "merge_dicts(d1[k], dict(v))", "pass"],
  },
  javascript: {
    ...{ language: "javascript", package: "fast-uri", new: "4.2.4" },
    coverage: ["V8's coverage", (command) => ["env", "NODE_V8_COVERAGE=.coverage", ...command]],
    fault: ["lib/schemes.js", "? 443 : 80", "? 444 : 80"],
  },
  go: {
    ...{ language: "go", package: "github.com/BurntSushi/toml", new: "v1.4.0" },
    coverage: ["-cover", (command) => command.toSpliced(2, 0, "-cover")],
    fault: ["meta.go", "return true", "return false"],
  },
  java: {
    ...{ language: "java", package: "commons-cli:commons-cli", new: "1.9.0" },
    coverage: [
      "JaCoCo",
      (command) => command.map((word) => word === "-Djacoco.skip" ? "jacoco:prepare-agent" : word),
    ],
    fault: ["src/main/java/org/apache/commons/cli/Util.java", "length > 1", "length > 9"],
  },
  c: {
    ...{ language: "c", package: "cjson", new: "1.7.15" },
    coverage: gcov("CMAKE_C_FLAGS"),
    fault: ["cJSON.c", "10 + input[i] - 'A'", "11 + input[i] - 'A'"],
  },
  cpp: {
    ...{ language: "c", package: "tinyxml2", new: "9.0.0+dfsg" },
    coverage: gcov("CMAKE_CXX_FLAGS"),
    fault: ["tinyxml2.cpp", "*value = true;", "*value = false;"],
  },
  // Without NuGet there is no coverage tool. A loop of 360 million calls is shortened.
  csharp: {
    ...{ language: "c", package: "flatbuffers", new: "2.0.8+dfsg1" },
    isolate:
      `find . -type f ! -name '*.cs' ! -name 'monsterdata_test.*' ! -name '*Core.Test.csproj' -delete
      find . -mindepth 1 -maxdepth 1 ! -name net ! -name tests -exec rm -r {} +
      cd tests/FlatBuffers.Test; sed -i 's/reps = 1000000/reps = 1000/' FlatBuffersExampleTests.cs
      echo '<configuration><packageSources><clear/></packageSources></configuration>' >nuget.config
      sed -i 's/netcoreapp3.1/net8.0/
        s|<PackageReference .*|<Reference Include="$(MSBuildBinPath)/Newtonsoft.Json.dll" />|' *.csproj`,
    command: ["sh", "-c", "cd tests/FlatBuffers.Test && dotnet run"],
    fault: ["net/FlatBuffers/ByteBuffer.cs", "_buffer.Length - length", "_buffer.Length"],
  },
  elixir: {
    ...{ language: "c", package: "elixir-lang", new: "1.14.0.dfsg" },
    // One test reads its own stack, and so sees the helper.
    isolate: `mv lib/eex .eex; rm -r ./*; mv .eex/* .
      sed -i '/does not affect backtrace/i @tag :skip' test/eex_test.exs`,
    command: ["mix", "test"],
    coverage: ["--cover", (command) => [...command, "--cover", "--export-coverage", "all"]],
    fault: ["lib/eex/compiler.ex", "_ when count > 0", "_ when count > 1"],
  },
};

/** A row whose target is a multiple of the plain command's time, and some seconds more. */
function targetRow(
  what: string,
  beside: string,
  ours: number,
  theirs: number,
  [times, more]: number[],
): Row {
  const isMet = ours <= theirs * times + more;
  return { ...ratioRow(what, beside, ours, theirs), target: `${times}x + ${more} s`, isMet };
}

async function measure(name: string, subject: Subject): Promise<Row[]> {
  const { tree: cwd, command: usual } = await treeOf(subject);
  const { command = usual, coverage, fault, isolate } = subject;
  if (isolate) await output(["bash", "-ec", isolate], { cwd });
  const time = (status: "passes" | "fails", [program, ...args]: string[]): Promise<number> =>
    timed(async () => {
      const { code, stdout, stderr } = await callProgram(program, args, { cwd });
      if ((code === 0) !== (status === "passes")) {
        throw new Error(`${name}: ${(stdout + stderr).slice(-2000)}`);
      }
    });
  const run = [...TOOL, "run", "--", ...command];
  removeTree(scratchFor(cwd).top);
  const first = await time("passes", run), second = await time("passes", run);
  const { seconds, trace } = await readingAhead<RunRequest, RunResult>(traceRun, {
    dir: cwd,
    command,
    policy: { unconfined: true },
  });
  const reading = await timed(() => digestTrace(trace, { budget: 8000 }));
  const path = join(cwd, fault[0]), text = Deno.readTextFileSync(path);
  Deno.writeTextFileSync(path, `${text}\n`);
  const edited = await time("passes", run);
  Deno.writeTextFileSync(path, text.replace(fault[1], fault[2]));
  await time("fails", run);
  const why = await time("fails", [...TOOL, "why", "--", ...command]);

  Deno.writeTextFileSync(path, text);
  const clean = await time("passes", command), plain = await time("passes", command);
  Deno.writeTextFileSync(path, `${text}\n`);
  const rebuilt = await time("passes", command);
  const covered = coverage?.[1](command);
  if (covered) await time("passes", covered);
  const split = Object.entries({ ...seconds, reading }).map(([part, each]) =>
    `${part} ${duration(each)}`
  );
  return [
    ...covered
      ? [ratioRow(`${name}: ${coverage![0]}`, "plain", await time("passes", covered), plain)]
      : [],
    targetRow(`${name}: a first \`run\``, "a clean build and test", first, clean, [1.5, 3]),
    targetRow(`${name}: a second \`run\``, "plain", second, plain, [1.5, 1]),
    { what: `${name}: of which`, beside: "", costs: split.join(", "), result: "", target: "" },
    ratioRow(`${name}: \`run\` after an edit`, "plain after it", edited, rebuilt),
    targetRow(`${name}: \`why\``, "plain", why, plain, [2.5, 2]),
  ];
}

/** One measurement a project, named `commands-` and the language. */
export const COMMANDS: Record<string, () => Promise<Row[]>> = Object.fromEntries(
  Object.entries(SUBJECTS).map((
    [name, subject],
  ) => [`commands-${name}`, () => measure(name, subject)]),
);
