import { createRequire } from "node:module";
import { join } from "node:path";
import { Refusal } from "../../lib/refusal.ts";
import { callProgram } from "../../lib/system/programs.ts";

/** The digest is improved on `tune`, and figures are given for `report`. */
export type Half = "tune" | "report";

/** The trace of a small input is short, and that of one hundreds of times larger is long. */
export type Size = "short" | "long";

/** Both sizes, in the order of the tables. */
export const SIZES: Size[] = ["short", "long"];

/** Texts by relative path. */
export type Files = Record<string, string>;

/** How a language's program is built and run. The input, a number of steps, follows `command`. */
interface Recipe {
  needs: string[];
  command: string;
  project?: Files;
}

/** A program under `programs/`, which may be the driver of a real library. */
export interface Subject extends Recipe {
  name: string;
  language: keyof typeof RECIPES;
  half: Half;
  steps: Record<Size, number>;
  /** Reads the library from where it is installed. */
  library?: () => Promise<Files>;
}

const RECIPES = {
  python: { needs: ["python3"], command: "PYTHONHASHSEED=0 python3 main.py" },
  javascript: { needs: ["node"], command: "node main.mjs" },
  typescript: { needs: ["deno"], command: "deno run -q -A main.ts" },
  c: { needs: ["gcc"], command: "gcc *.c -o app && ./app" },
  cpp: { needs: ["g++"], command: "g++ -std=c++17 *.cpp -o app && ./app" },
  go: {
    needs: ["go"],
    command: "go run .",
    project: { "go.mod": "module example.com/app\n\ngo 1.23\n" },
  },
  java: { needs: ["javac"], command: "javac -d out $(find . -name '*.java') && java -cp out Main" },
  csharp: {
    needs: ["dotnet"],
    command: "dotnet run --disable-build-servers --",
    project: {
      "app.csproj": '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>' +
        "<TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>\n",
    },
  },
  elixir: { needs: ["elixir"], command: "elixir main.exs" },
} satisfies Record<string, Recipe>;

function own(name: string, language: Subject["language"], half: Half): Subject {
  return { name, language, half, ...RECIPES[language], steps: { short: 8, long: 3200 } };
}

function driver(subject: Subject, library: Subject["library"]): Subject {
  return { ...subject, library, steps: { short: 2, long: 600 } };
}

function readFolder(folder: string, below = "", wanted = /./): Files {
  const names = [...Deno.readDirSync(join(folder, below))]
    .filter(({ isFile, name }) => isFile && wanted.test(name)).map(({ name }) => name).sort();
  return Object.fromEntries(
    names.map((name) => [join(below, name), Deno.readTextFileSync(join(folder, below, name))]),
  );
}

async function ask(program: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await callProgram(program, args);
  if (code !== 0) {
    throw new Refusal(`${program} ${args.join(" ")} failed: ${stderr}`, "Mend that and try again.");
  }
  return stdout.trim();
}

function fromPython(below: string, wanted: RegExp): Subject["library"] {
  const where = "import sysconfig; print(sysconfig.get_path('stdlib'))";
  return async () => {
    const files = readFolder(await ask("python3", "-c", where), below, wanted);
    // In a package of its own, since the interpreter may have loaded the original at its start.
    return Object.fromEntries(
      Object.entries(files).map(([name, text]) => [join("copied", name), text]),
    );
  };
}

async function goRegexpSyntax(): Promise<Files> {
  const folder = join(await ask("go", "env", "GOROOT"), "src", "regexp");
  return readFolder(folder, "syntax", /(?<!_test)\.go$/);
}

async function npmIgnore(): Promise<Files> {
  await import("ignore");
  const path = createRequire(import.meta.url).resolve("ignore");
  return { "ignore.cjs": await Deno.readTextFile(path) };
}

/** Each half has a program in each of the eight languages, and some real libraries. */
export const SUBJECTS: Subject[] = [
  own("calculator", "python", "tune"),
  own("router", "javascript", "tune"),
  own("calendar", "c", "tune"),
  own("warehouse", "cpp", "tune"),
  own("robot", "go", "tune"),
  own("grades", "java", "tune"),
  own("payroll", "csharp", "tune"),
  own("numerals", "elixir", "tune"),
  driver(own("tomllib", "python", "tune"), fromPython("tomllib", /\.py$/)),
  driver(own("ipaddress", "python", "tune"), fromPython("", /^ipaddress\.py$/)),
  own("ledger", "python", "report"),
  own("checkout", "typescript", "report"),
  own("hashing", "c", "report"),
  own("fractions", "cpp", "report"),
  own("scheduler", "go", "report"),
  own("booking", "java", "report"),
  own("sensors", "csharp", "report"),
  own("vending", "elixir", "report"),
  driver(own("configparser", "python", "report"), fromPython("", /^configparser\.py$/)),
  driver(own("ignore", "javascript", "report"), npmIgnore),
  driver(own("regexp", "go", "report"), goRegexpSyntax),
];

/** The source of a subject, its library included. */
export async function sourcesOf({ name, library }: Subject): Promise<Files> {
  return { ...readFolder(join(import.meta.dirname!, "programs", name)), ...await library?.() };
}
