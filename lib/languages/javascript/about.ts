import { join } from "node:path";
import { cacheFolder } from "../../system/user_folders.ts";
import type { LanguageEntry } from "../about.ts";
import { withDenoPermissions } from "./toolchain/deno_permissions.ts";

/** The files, folders and tools of JavaScript and TypeScript. */
export const about: LanguageEntry = {
  name: "javascript",
  extensions: [".js", ".cjs", ".mjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"],
  aliases: { js: ".js", jsx: ".jsx", typescript: ".ts", ts: ".ts", tsx: ".tsx" },
  judges: [],
  buildFiles: /^(package|deno|[jt]sconfig.*)\.jsonc?$/,
  dependencyFolders: [{
    name: /^node_modules$/,
    // So a workspace's own packages, which are links, lead to their copies.
    opened: { subfolders: /^(@|\.bin$)/, caches: /^\.(cache|vite|tmp)/ },
    alsoAbove: "node_modules",
  }],
  foreignPaths: ["*.min.js"],
  draftIgnores: ["node_modules/"],
  searchPaths: ["NODE_PATH"],
  adjustCommand: (command, { cwd, writable, isConfined }) =>
    withDenoPermissions(command, cwd, writable, isConfined),
  confinedVariables: ({ env, cache, network }) => ({
    DENO_DIR: network ? join(cache, "deno") : env.DENO_DIR ?? join(cacheFolder(), "deno"),
    npm_config_cache: join(cache, "npm"),
    npm_config_update_notifier: "false",
  }),
  load: () => import("./mod.ts"),
};
