import type { PlannedRun } from "../../instrument/language.ts";

// Maven plugins that judge or rewrite the text of sources, or the API that classes use. They would
// fail the build over the added code and the helper, often before any test has run.
const SKIPPED = [
  ...["checkstyle", "pmd", "cpd", "spotbugs", "findbugs", "editorconfig", "license", "rat"],
  ...["animal.sniffer", "forbiddenapis", "modernizer"],
  ...["spotless.check", "spotless.apply", "formatter", "impsort", "fmt", "gcf", "prettier"],
  "spring-javaformat",
];
const OPTIONS = [
  ...SKIPPED.map((plugin) => `-D${plugin}.skip=true`),
  "-Dlicense.skipCheckLicense=true",
  // The helper would count towards a least coverage.
  "-Djacoco.haltOnFailure=false",
];

/** Turns Maven's style checks off. The user's own options come later, and so win. */
export function prepareRun({ environment }: PlannedRun): Promise<Record<string, string>> {
  const options = [...OPTIONS, environment.MAVEN_OPTS ?? ""];
  return Promise.resolve({ MAVEN_OPTS: options.join(" ").trim() });
}
