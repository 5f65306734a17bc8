import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { VARIABLES } from "../../../format/limits.ts";
import type { PlannedRun } from "../../../instrument/language.ts";
import { asciiLiteral } from "../../../instrument/text.ts";
import {
  entryAt,
  foldersAbove,
  ifPresent,
  isWithin,
  removeTree,
  writeAtomically,
} from "../../../system/files.ts";
import { settingsOf } from "../project/facts.ts";
import { recordingJar } from "./recording_jar.ts";

// Maven plugins that judge or rewrite the text of sources, or the API that classes use. They would
// fail the build over the added code and the helper, often before any test has run.
const SKIPPED = [
  ...["checkstyle", "pmd", "cpd", "spotbugs", "findbugs", "editorconfig", "license", "rat"],
  ...["animal.sniffer", "forbiddenapis", "modernizer"],
  ...["spotless.check", "spotless.apply", "formatter", "impsort", "fmt", "gcf", "prettier"],
  "spring-javaformat",
];
const MAVEN_OPTIONS = [
  ...SKIPPED.map((plugin) => `-D${plugin}.skip=true`),
  "-Dlicense.skipCheckLicense=true",
  // The helper would count towards a least coverage.
  "-Djacoco.haltOnFailure=false",
  // Wrapped jars must not reach a repository.
  ...["-Dmaven.install.skip=true", "-Dmaven.deploy.skip=true"],
];

// A daemon that is already running sees the project, not its copy. A cache would skip the tests.
const GRADLE_OPTIONS = ["-Dorg.gradle.daemon=false", "-Dorg.gradle.caching=false"];
const GRADLE_FILES = ["build", "settings"].flatMap((
  name,
) => [`${name}.gradle`, `${name}.gradle.kts`]);

/** Tells wrapped code and the agent of this run, in a file that children find without variables. */
function writeSettings({ copy, files, supportFolder, environment }: PlannedRun, jar: string): void {
  const functions = join(supportFolder, "functions");
  const rows = files.flatMap(({ label, functions }) =>
    functions.map(({ name, line }) => `${label}\t${name}\t${line}\n`)
  );
  writeAtomically(functions, rows.join(""));
  const variables = Object.values(VARIABLES).map((name) => [name, environment[name] ?? ""]);
  const settings = [["jar", jar], ["functions", functions], ...variables]
    .map(([key, value]) => `${key}=${asciiLiteral(value).slice(1, -1)}\n`);
  writeAtomically(settingsOf(copy), settings.join(""));
}

/** No option skips Gradle's publishing, so it goes to the copy. That hides ~/.m2 from the build. */
function ownMavenLocal({ command = [], visibleAt }: PlannedRun): string[] {
  const publishes = /ToMavenLocal|\bpTML\b/.test(command.join(" "));
  return publishes ? [`"-Dmaven.repo.local=${join(visibleAt, "build/maven-local")}"`] : [];
}

/** Gradle takes tests that passed for up to date as long as their results are there. */
function forgetTestResults(folders: string[], copy: string): void {
  for (const folder of folders) {
    const results = ifPresent(() => Deno.realPathSync(join(folder, "build/test-results")));
    if (results && isWithin(results, copy)) removeTree(results);
  }
}

/**
 * The options that start the agent, by variable. Every JVM reads JAVA_TOOL_OPTIONS, but says so on
 * stderr, so that is left for builds other than Maven's. Surefire adds its `debug` text to the
 * command line of the tests' JVM, whatever the project's `argLine` is.
 */
function agentOptions(run: PlannedRun, jar: string): Record<string, string[]> {
  const { copy, files, command = [] } = run;
  const agent = `-javaagent:${jar}=${Buffer.from(settingsOf(copy)).toString("base64url")}`;
  const parents = new Set(files.map(({ label }) => dirname(join(copy, label))));
  const folders = [
    ...new Set([...parents].flatMap((folder) => foldersAbove(join(folder, "any"), copy))),
  ];
  const textAt = (path: string): string => ifPresent(() => Deno.readTextFileSync(path)) ?? "";
  const poms = folders.map((folder) => textAt(join(folder, "pom.xml"))).join("");
  const gradle = folders.filter((folder) =>
    GRADLE_FILES.some((name) => entryAt(join(folder, name)))
  );
  forgetTestResults(gradle, copy);

  if (poms && !/\s/.test(jar) && !(gradle.length && !/\bmvn/.test(command.join(" ")))) {
    const isUnforked = /forkCount[>=]0\b|forkMode[>=]never/.test(poms + command.join(" "));
    const forks = ["surefire", "failsafe"].map((plugin) => `-Dmaven.${plugin}.debug=${agent}`);
    return { MAVEN_OPTS: isUnforked ? [agent, ...forks] : forks };
  }
  const mayRunJunit = poms || gradle.length || /junit/i.test(command.join(" ")) ||
    files.some(({ label }) => /^import .*\bjunit\./m.test(textAt(join(copy, label))));
  return mayRunJunit ? { JAVA_TOOL_OPTIONS: [/\s/.test(agent) ? `"${agent}"` : agent] } : {};
}

/** Readies the recorder and the build tools. The user's own options come later, and so win. */
export async function prepareRun(run: PlannedRun): Promise<Record<string, string>> {
  const built = await recordingJar();
  if ("jar" in built) writeSettings(run, built.jar);
  const agent = "jar" in built ? agentOptions(run, built.jar) : {};
  const options = {
    ...agent,
    MAVEN_OPTS: [...agent.MAVEN_OPTS ?? [], ...MAVEN_OPTIONS],
    GRADLE_OPTS: [...GRADLE_OPTIONS, ...ownMavenLocal(run)],
  };
  return Object.fromEntries(
    Object.entries(options).map((
      [name, words],
    ) => [name, [...words, run.environment[name] ?? ""].join(" ").trim()]),
  );
}

/** Makes any wrapped class that was left somewhere fall silent, and says if nothing could be recorded. */
export async function finishRun({ copy, files }: PlannedRun): Promise<object[]> {
  removeTree(settingsOf(copy));
  const built = await recordingJar();
  if ("jar" in built) return [];
  return files.flatMap(({ label: file, functions }) =>
    functions.map(({ name: fn, line }) => ({ p: "gap", fn, file, line, why: built.failure }))
  );
}
