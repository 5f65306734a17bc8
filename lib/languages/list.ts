import type { Language } from "../instrument/language.ts";

/** A language's name and files. Its module loads on first use, to keep start-up short. */
export interface LanguageEntry {
  name: string;
  /** The first is that of a snippet. */
  extensions: string[];
  /** Other accepted names, each with its snippet's extension. */
  aliases?: Record<string, string>;
  /** Any one of these programs judges syntax; none is listed where the judge is built in. */
  judges: string[];
  /** Names of the files that decide where helpers go and how they are imported. */
  buildFiles?: RegExp;
  load(): Promise<{ language: Language }>;
}

/** Every language, in the order that `ouroboros languages` prints. */
export const LANGUAGES: LanguageEntry[] = [
  {
    name: "python",
    extensions: [".py"],
    judges: ["python3", "python"],
    load: () => import("./python/mod.ts"),
  },
  {
    name: "javascript",
    extensions: [".js", ".cjs", ".mjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"],
    aliases: { js: ".js", jsx: ".jsx", typescript: ".ts", ts: ".ts", tsx: ".tsx" },
    judges: [],
    buildFiles: /^(package|deno|[jt]sconfig.*)\.jsonc?$/,
    load: () => import("./javascript/mod.ts"),
  },
  {
    name: "c",
    extensions: [".c", ".h"],
    judges: ["cc", "gcc", "clang"],
    buildFiles: /^compile_commands\.json$/,
    load: () => import("./c/mod.ts"),
  },
  {
    name: "cpp",
    extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++"],
    aliases: { "c++": ".cpp" },
    judges: ["c++", "g++", "clang++"],
    load: () => import("./cpp/mod.ts"),
  },
  {
    name: "elixir",
    extensions: [".ex", ".exs"],
    judges: ["elixir"],
    buildFiles: /^mix\.exs$/,
    load: () => import("./elixir/mod.ts"),
  },
  {
    name: "go",
    extensions: [".go"],
    judges: ["gofmt"],
    buildFiles: /^go\.(mod|work)$/,
    load: () => import("./go/mod.ts"),
  },
  {
    name: "java",
    extensions: [".java"],
    judges: ["javac"],
    buildFiles: /^(pom\.xml|module-info\.java|build\.gradle.*)$/,
    load: () => import("./java/mod.ts"),
  },
  {
    name: "csharp",
    extensions: [".cs"],
    aliases: { "c#": ".cs" },
    judges: ["dotnet"],
    buildFiles: /\.(csproj|props)$/,
    load: () => import("./csharp/mod.ts"),
  },
];

/** The language of files with this extension. */
export function languageOfExtension(extension: string): LanguageEntry | undefined {
  return LANGUAGES.find((entry) => entry.extensions.includes(extension.toLowerCase()));
}
