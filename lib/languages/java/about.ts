import { join } from "node:path";
import { homeFolder } from "../../system/user_folders.ts";
import type { ConfinedCommand, LanguageEntry } from "../about.ts";

function confinedVariables(
  { env, cache, sharedCache, temporary, network }: ConfinedCommand,
): Record<string, string> {
  const extended = (name: string, ...more: string[]): Record<string, string> => ({
    [name]: [env[name] ?? [], more].flat().join(" "),
  });
  return {
    // The JVM ignores TMPDIR.
    ...extended("JAVA_TOOL_OPTIONS", `-Djava.io.tmpdir=${temporary}`, "-XX:-UsePerfData"),
    // Offline, what the user has downloaded is all there is, and it serves read-only.
    ...(network && {
      GRADLE_USER_HOME: join(cache, "gradle"),
      ...extended(
        "MAVEN_OPTS",
        `-Dmaven.repo.local=${join(sharedCache, "maven")}`,
        // From Maven 3.9, what the user has is not downloaded again.
        `-Dmaven.repo.local.tail=${join(homeFolder(), ".m2/repository")}`,
      ),
    }),
  };
}

/** Java's files, folders and tools. */
export const about: LanguageEntry = {
  name: "java",
  extensions: [".java"],
  judges: ["javac"],
  buildFiles: /^(pom\.xml|module-info\.java|build\.gradle.*)$/,
  buildFolders: [{ name: /^(target|build|\.gradle)$/ }],
  cacheFolders: [{ name: /^\.gradle$/ }],
  searchPaths: ["CLASSPATH"],
  archives: /\.jar$/,
  confinedVariables,
  load: () => import("./mod.ts"),
};
