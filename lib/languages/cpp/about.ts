import type { LanguageEntry } from "../about.ts";

/** C++'s files. Its folders and tools are C's. */
export const about: LanguageEntry = {
  name: "cpp",
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++"],
  aliases: { "c++": ".cpp" },
  judges: ["c++", "g++", "clang++"],
  alsoRead: /^compile_commands\.json$/,
  load: () => import("./mod.ts"),
};
