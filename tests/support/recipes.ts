import type { Files } from "./folder.ts";

/** How a user builds and runs a folder that holds one program. Arguments may follow `run`. */
export interface Recipe {
  file: string;
  needs: string[];
  build?: (flags: string) => string;
  run: (flags: string) => string;
  extra?: Files;
}

const STRICT = "-Wall -Wextra -Werror -pthread";

/** Without the optimising compiler, which would take most of so short a run. */
export const QUICK_JAVAC = "javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC";

function node(file: string): Recipe {
  return { file, needs: ["node"], run: (flags) => `node ${flags} ${file}` };
}

/** By the extension of the program. */
export const RECIPES: Record<string, Recipe> = {
  ".py": { file: "main.py", needs: ["python3"], run: (flags) => `python3 ${flags} main.py` },
  ".js": node("main.js"),
  ".cjs": node("main.cjs"),
  ".mjs": node("main.mjs"),
  ".ts": {
    file: "main.ts",
    needs: [],
    build: () => `"${Deno.execPath()}" check -q main.ts`,
    run: (flags) => `"${Deno.execPath()}" run -q -A ${flags} main.ts`,
  },
  ".c": {
    file: "main.c",
    needs: ["gcc"],
    build: (flags) => `gcc -std=gnu11 ${STRICT} ${flags} *.c -o app -lm`,
    run: () => "./app",
  },
  ".cpp": {
    file: "main.cpp",
    needs: ["g++"],
    build: (flags) => `g++ -std=c++20 ${STRICT} ${flags} *.cpp -o app`,
    run: () => "./app",
  },
  ".go": {
    file: "main.go",
    needs: ["go"],
    build: (flags) => `go vet ./... && go build ${flags} -o app .`,
    run: () => "./app",
    extra: { "go.mod": "module example.com/app\n\ngo 1.23\n" },
  },
  ".java": {
    file: "Main.java",
    needs: ["javac", "java"],
    build: (flags) => `${QUICK_JAVAC} -encoding UTF-8 ${flags} -d out $(find . -name '*.java')`,
    run: () => "java -cp out Main",
  },
  ".cs": {
    file: "Program.cs",
    needs: ["dotnet"],
    build: (flags) =>
      `"${import.meta.dirname}/../csharp/csc" out/app.dll -nullable -unsafe ${flags} *.cs usings.g`,
    run: () => "dotnet out/app.dll",
    extra: {
      "usings.g": ["", ".Collections.Generic", ".IO", ".Linq", ".Threading", ".Threading.Tasks"]
        .map((name) => `global using System${name};`).join("\n"),
    },
  },
  ".ex": {
    file: "main.ex",
    needs: ["elixirc", "elixir"],
    build: (flags) => `elixirc ${flags} -o out $(find . -name '*.ex')`,
    run: () => "elixir -pa out -e 'Main.main()' --",
  },
  ".exs": { file: "main.exs", needs: ["elixir"], run: () => "elixir main.exs" },
};
