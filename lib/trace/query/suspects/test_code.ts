import type { Trace } from "../../index/trace.ts";

const TEST_FOLDER = /(^|\/)([\w.]*[._-])?(tests?|specs?|__tests__|testdata|testFixtures)\//i;
const TEST_FILE =
  /(^|[/._-])(tests?|specs?|unittests?|conftest)\.\w+$|(^|\/)test[_-][^/]*$|(Tests?|Spec|IT)\.\w+$/;
const TEST_PROGRAM = /(?<!la|con|fas|shor|grea)tests?\.\w+$|(^|\/)test\w*\.\w+$/i;

/** Whether a path is named as tests and their helpers are. */
export function isTestPath(file: string): boolean {
  return TEST_FOLDER.test(file) || TEST_FILE.test(file);
}

/** For each definition of a trace, whether it is part of the tests and not of what they test. */
export function testCodeOf(trace: Trace): boolean[] {
  const { definitions, tests } = trace.index;
  const places = new Set(tests.all.map(({ file, line }) => `${file}:${line}`));
  // As in xmltest.cpp, where the name alone would not tell.
  const programs = new Set(
    definitions.all.filter(({ name, file }) => name === "main" && TEST_PROGRAM.test(file ?? ""))
      .map(({ file }) => file),
  );
  const isTest = definitions.all.map(({ file, line }) =>
    isTestPath(file ?? "") || programs.has(file) || places.has(`${file}:${line}`)
  );
  // In a project that is one test file, the code under test is in there too.
  return isTest.every(Boolean)
    ? definitions.all.map(({ file, line, name }) =>
      places.has(`${file}:${line}`) || /(^|\W)test/i.test(name)
    )
    : isTest;
}
