import type { LanguageEntry } from "./about.ts";
import { about as c } from "./c/about.ts";
import { about as cpp } from "./cpp/about.ts";
import { about as csharp } from "./csharp/about.ts";
import { about as elixir } from "./elixir/about.ts";
import { about as go } from "./go/about.ts";
import { about as java } from "./java/about.ts";
import { about as javascript } from "./javascript/about.ts";
import { about as python } from "./python/about.ts";

export type { LanguageEntry };

/** Every language, in the order that `ouroboros languages` prints. */
export const LANGUAGES: LanguageEntry[] = [python, javascript, c, cpp, elixir, go, java, csharp];

/** The names to offer for a snippet's language. */
export const LANGUAGE_NAMES: string = LANGUAGES.map(({ name }) => name).join(", ")
  .replace("javascript", "javascript, typescript");

/** Languages that cannot be recorded, by extension, so that a run can say so. */
export const UNSUPPORTED: Record<string, string> = Object.fromEntries(
  [
    "Rust rs,Ruby rb,PHP php,Kotlin kt,Scala scala,Groovy groovy,Clojure clj,Swift swift",
    "Objective-C m,Objective-C++ mm,Dart dart,Lua lua,Perl pm,Haskell hs,OCaml ml,Erlang erl",
    "Gleam gleam,F# fs,VB.NET vb,Zig zig,Nim nim,Julia jl,R r,Fortran f90,CUDA cu,Cython pyx",
    "Vue vue,Svelte svelte",
  ].join().split(",").map((pair) => pair.split(" ")).map(([name, ending]) => [`.${ending}`, name]),
);

/** The language of files with this extension. */
export function languageOfExtension(extension: string): LanguageEntry | undefined {
  return LANGUAGES.find((entry) => entry.extensions.includes(extension.toLowerCase()));
}

/** What all the languages say under one key, as one list. */
export function gathered<Key extends keyof LanguageEntry>(
  key: Key,
): FlatArray<NonNullable<LanguageEntry[Key]>[], 1>[] {
  return LANGUAGES.flatMap((entry): unknown => entry[key] ?? []) as never;
}
