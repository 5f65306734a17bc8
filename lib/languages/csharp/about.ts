import { join } from "node:path";
import { entryAt } from "../../system/files.ts";
import { homeFolder } from "../../system/user_folders.ts";
import type { ConfinedCommand, LanguageEntry } from "../about.ts";

function confinedVariables({ env, cache }: ConfinedCommand): Record<string, string> {
  const packages = env.NUGET_PACKAGES ?? join(homeFolder(), ".nuget/packages");
  return {
    DOTNET_CLI_HOME: join(cache, "dotnet"),
    DOTNET_NOLOGO: "1",
    DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK: "1",
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
    NUGET_PACKAGES: join(cache, "nuget"),
    ...(entryAt(packages) && { NUGET_FALLBACK_PACKAGES: packages }),
    // The compiler server and MSBuild's extra nodes meet in /tmp, whatever TMPDIR says.
    UseSharedCompilation: "false",
    BuildInParallel: "false",
    RestoreBuildInParallel: "false",
    RestoreDisableParallel: "true",
    MSBUILDDISABLENODEREUSE: "1",
  };
}

/** C#'s files, folders and tools. */
export const about: LanguageEntry = {
  name: "csharp",
  extensions: [".cs"],
  aliases: { "c#": ".cs" },
  judges: ["dotnet"],
  buildFiles: /\.(csproj|props)$/,
  alsoRead: /\.cs$/,
  alsoReadIfItHolds: /\b(ref|partial)\s+struct\b|\bglobal\s+using\b[^;]*=/,
  buildFolders: [{ name: /^(obj|bin)$/ }, { name: /^artifacts$/, holds: "obj" }],
  generatedFolders: [{ name: /^obj$/, holds: "project.assets.json" }, {
    name: /^artifacts$/,
    holds: "obj",
  }],
  foreignPaths: ["obj/"],
  archives: /\.dll$/,
  // With this file in place NuGet does not take its lock in /tmp.
  cacheFiles: () => ({ "dotnet/.local/share/NuGet/Migrations/1": "" }),
  confinedVariables,
  load: () => import("./mod.ts"),
};
