import { join } from "node:path";
import type { LanguageEntry } from "../about.ts";

/** Elixir's files, folders and tools. */
export const about: LanguageEntry = {
  name: "elixir",
  extensions: [".ex", ".exs"],
  judges: ["elixir"],
  buildFiles: /^mix\.exs$/,
  buildFolders: [{ name: /^_build$/ }],
  cacheFolders: [{ name: /^(_build|\.elixir_ls)$/ }],
  foreignPaths: ["/deps/", "_build/"],
  confinedVariables: ({ cache, network }) => ({ ...(network && { HEX_HOME: join(cache, "hex") }) }),
  load: () => import("./mod.ts"),
};
