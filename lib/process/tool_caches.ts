// Points build tools at folders that a confined command may write.
import { basename, dirname, join } from "node:path";
import { entryAt, ifPresent, writeAtomically } from "../system/files.ts";
import { cacheFolder, homeFolder } from "../system/user_folders.ts";

/** Makes a project's cache. Once a command has run it may hold links, so we never write there again. */
export function prepareCache(cache: string): void {
  if (entryAt(cache)) return;
  // With this file in place NuGet does not take its lock in /tmp.
  writeAtomically(join(cache, "dotnet/.local/share/NuGet/Migrations/1"), "");
  // pip gets a user folder here; the packages in the real one stay importable.
  const installed = join(Deno.env.get("PYTHONUSERBASE") ?? join(homeFolder(), ".local"), "lib");
  for (const { name } of ifPresent(() => [...Deno.readDirSync(installed)]) ?? []) {
    if (!name.startsWith("python")) continue;
    const packages = JSON.stringify(join(installed, name, "site-packages"));
    const link = join(cache, "python/lib", name, "site-packages/user.pth");
    writeAtomically(link, `import site; site.addsitedir(${packages})\n`);
  }
}

/** Whether this is a plain `pip install` for a Python whose own folders are out of bounds. */
function installsForUser([program, ...args]: string[]): boolean {
  const isPip = /^pip[\d.]*$/.test(basename(program)) || args.slice(0, 2).join(" ") === "-m pip";
  return isPip && args.includes("install") && !entryAt(join(dirname(program), "../pyvenv.cfg")) &&
    !args.some((arg) => /^(-t$|--(target|prefix|root|python)\b)/.test(arg));
}

/** Where a command keeps things, and whether it can download. */
export interface ToolFolders {
  cache: string;
  temporary: string;
  network: boolean;
}

/** The variables to add to `env` for `command`, whose program is given by its full path. */
export function toolVariables(
  command: string[],
  env: Record<string, string>,
  { cache, temporary, network }: ToolFolders,
): Record<string, string> {
  const extended = (name: string, more: string): string => `${env[name] ?? ""} ${more}`.trim();
  const nugetPackages = env.NUGET_PACKAGES ?? join(homeFolder(), ".nuget/packages");
  // Offline, what the user has downloaded is all there is, and it serves read-only.
  const downloads: Record<string, string> = network
    ? {
      GOPATH: join(cache, "go"),
      GOMODCACHE: join(cache, "go/pkg/mod"),
      DENO_DIR: join(cache, "deno"),
      HEX_HOME: join(cache, "hex"),
      GRADLE_USER_HOME: join(cache, "gradle"),
      MAVEN_OPTS: extended("MAVEN_OPTS", `-Dmaven.repo.local=${join(cache, "maven")}`),
    }
    : { DENO_DIR: env.DENO_DIR ?? join(cacheFolder(), "deno") };
  return {
    ...downloads,
    TMPDIR: temporary,
    TMP: temporary,
    TEMP: temporary,
    XDG_CACHE_HOME: cache,
    GOCACHE: join(cache, "go-build"),
    CCACHE_DIR: join(cache, "ccache"),
    npm_config_cache: join(cache, "npm"),
    npm_config_update_notifier: "false",
    PIP_CACHE_DIR: join(cache, "pip"),
    PYTHONUSERBASE: join(cache, "python"),
    // A system's guard on its own packages has nothing to protect from the project's cache.
    ...(installsForUser(command) && { PIP_USER: "1", PIP_BREAK_SYSTEM_PACKAGES: "1" }),
    // The JVM ignores TMPDIR.
    JAVA_TOOL_OPTIONS: extended(
      "JAVA_TOOL_OPTIONS",
      `-Djava.io.tmpdir=${temporary} -XX:-UsePerfData`,
    ),
    DOTNET_CLI_HOME: join(cache, "dotnet"),
    DOTNET_NOLOGO: "1",
    DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK: "1",
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
    NUGET_PACKAGES: join(cache, "nuget"),
    ...(entryAt(nugetPackages) && { NUGET_FALLBACK_PACKAGES: nugetPackages }),
    // The compiler server and MSBuild's extra nodes meet in /tmp, whatever TMPDIR says.
    UseSharedCompilation: "false",
    BuildInParallel: "false",
    RestoreBuildInParallel: "false",
    RestoreDisableParallel: "true",
    MSBUILDDISABLENODEREUSE: "1",
  };
}
