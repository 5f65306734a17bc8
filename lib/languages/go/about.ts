import { join } from "node:path";
import type { LanguageEntry } from "../about.ts";

/** Go's files, folders and tools. */
export const about: LanguageEntry = {
  name: "go",
  extensions: [".go"],
  judges: ["gofmt"],
  buildFiles: /^go\.(mod|work)$/,
  dependencyFolders: [{ name: /^vendor$/, holds: "modules.txt", isCopied: true }],
  confinedVariables: ({ cache, sharedCache, network }) => ({
    GOCACHE: join(sharedCache, "go-build"),
    // Offline, what the user has downloaded is all there is, and it serves read-only.
    ...(network && { GOPATH: join(cache, "go"), GOMODCACHE: join(sharedCache, "go-modules") }),
  }),
  load: () => import("./mod.ts"),
};
