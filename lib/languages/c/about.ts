import { join } from "node:path";
import type { LanguageEntry } from "../about.ts";

/** C's files, and the folders and tools that it shares with C++. */
export const about: LanguageEntry = {
  name: "c",
  extensions: [".c", ".h"],
  judges: ["cc", "gcc", "clang"],
  buildFiles: /^compile_commands\.json$/,
  buildFolders: [
    { name: /^(build|obj|bin|CMakeFiles|\.deps|\.libs)$/ },
    { holds: "CMakeCache.txt" },
    { holds: "meson-private" },
  ],
  buildNotes: /\.(d|gch|pch|lo|la)$/,
  generatedFolders: [{ name: /^CMakeFiles$/ }],
  foreignPaths: ["CMakeFiles/", "googletest/", "googlemock/", "catch.hpp", "catch_amalgamated.*"],
  searchPaths: ["LD_LIBRARY_PATH"],
  confinedVariables: ({ cache }) => ({ CCACHE_DIR: join(cache, "ccache") }),
  load: () => import("./mod.ts"),
};
