// Published releases, fetched by name and version with each registry's own client.
import { dirname, join } from "node:path";
import { entryAt, removeTree } from "../../lib/system/files.ts";
import { cacheFolder } from "../../lib/system/user_folders.ts";
import { output } from "../measuring.ts";

/** Where releases, buggy trees and their traces are kept. */
export const WORK: string = join(cacheFolder(), "ouroboros-bench", "failures");

/** A Python with pytest, and what the packages' tests import. */
export const TEST_PYTHON: string = join(WORK, "venv/bin/python");

const PYTHON_NEEDS = "pytest==8.4.2 setuptools wheel flit_core hatchling hatch-vcs poetry-core " +
  "setuptools_scm pytz pyyaml python-dateutil wcwidth markupsafe trio fauxpy";

/** How one language's packages are fetched and tested. The scripts get a package and a version. */
export interface Ecosystem {
  /** Leaves the release, ready to test, in a new folder `release`. */
  fetch: string;
  /** `tests` narrows a large project's suite. */
  command(tree: string, tests: string[]): string[];
  /** Matches once for each failed test in the output. */
  failure: RegExp;
}

const UNPACK = "mkdir release; tar -xf *gz -C release --strip-components=1";

const DEBIAN_SOURCE = `
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u >sources.list
  apt=(apt-get -qq -o Dir::Etc::SourceList=$PWD/sources.list -o Dir::Etc::SourceParts=none
    -o Dir::State::Lists=$PWD/lists -o Dir::Cache=$PWD/cache)
  mkdir -p lists/partial cache release
  "\${apt[@]}" update; "\${apt[@]}" source --download-only "$1"
  tar -xf "$1_$2".orig.tar.?z -C release --strip-components=1`;

function existing(tree: string, ...names: string[]): string[] {
  return names.filter((name) => entryAt(join(tree, name)));
}

/** By language. */
export const ECOSYSTEMS: Record<string, Ecosystem> = {
  python: {
    fetch:
      `[ -x ${TEST_PYTHON} ] || { python3 -m venv ${WORK}/venv; ${TEST_PYTHON} -m pip install -q ${PYTHON_NEEDS}; }
      ${TEST_PYTHON} -m pip download -q --no-deps --no-binary "$1" --no-build-isolation "$1==$2"; ${UNPACK}`,
    command: (tree, tests) => [
      ...["env", `PYTHONPATH=${existing(tree, "src", ".")[0]}`, "PYTHONDONTWRITEBYTECODE=1"],
      ...[TEST_PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "no:fauxpy"],
      ...["-o", "addopts=", ...tests.length ? tests : existing(tree, "tests", "test")],
    ],
    failure: /^(FAILED|ERROR) /gm,
  },
  javascript: {
    fetch: `npm pack --silent "$1@$2"; ${UNPACK}; cd release
      for name in $(node -p 'Object.keys(require("./package.json").devDependencies ?? {}).join(" ")'); do
        grep -rqE "require\\(.$name['\\"/]" test || npm pkg delete "devDependencies[$name]"
      done
      npm install --silent --ignore-scripts --legacy-peer-deps`,
    command: (tree) => {
      const tests = [...Deno.readDirSync(join(tree, "test"))].map(({ name }) => `test/${name}`)
        .filter((name) => name.endsWith(".js")).sort();
      const runner = existing(tree, "node_modules/tape/bin/tape");
      return ["node", ...runner.length ? runner : ["--test", "--test-reporter=tap"], ...tests];
    },
    failure: /^not ok \d+ (?!.*# TODO)/gm,
  },
  go: {
    fetch:
      `cp -r "$(go mod download -json "$1@$2" | sed -n 's/^\\t"Dir": "\\(.*\\)",/\\1/p')" release
      chmod -R u+w release`,
    command: (_, tests) => ["go", "test", "-vet=off", "-count=1", ...tests.length ? tests : ["."]],
    failure: /^--- FAIL: /gm,
  },
  java: {
    fetch: `for kind in pom jar:sources jar:test-sources; do
        mvn -q dependency:copy "-Dartifact=$1:$2:$kind" -DoutputDirectory=.
      done
      for set in main test; do mkdir -p release/src/$set/{java,resources}; done
      cp *.pom release/pom.xml
      unzip -q *[0-9]-sources.jar '*.java' -d release/src/main/java
      unzip -q *-test-sources.jar '*.java' -d release/src/test/java
      unzip -q *[0-9]-sources.jar -x '*.java' 'META-INF/*' -d release/src/main/resources || true
      unzip -q *-test-sources.jar -x '*.java' 'META-INF/*' -d release/src/test/resources || true`,
    command: (_, tests) => [
      ...["mvn", "-q", "-Drat.skip", "-Djacoco.skip", "-Danimal.sniffer.skip", "test"],
      ...tests.length ? [`-Dtest=${tests}`] : [],
    ],
    failure: /^\[ERROR\] (?!Tests run).* <<< /gm,
  },
  c: {
    fetch: DEBIAN_SOURCE,
    command: () => [
      ...["sh", "-c"],
      "cmake -S . -B build >/dev/null && make -s -C build >/dev/null && " +
      "ctest --test-dir build --output-on-failure",
    ],
    failure: /^\s+\d+ - \S+ \(/gm,
  },
};

/** The folder of a release. */
export async function release(language: string, name: string, version: string): Promise<string> {
  const folder = join(WORK, "releases", `${name.replace(/\W+/g, "-")}-${version}`);
  if (entryAt(folder)) return folder;
  const cwd = `${folder}.download`;
  removeTree(cwd);
  Deno.mkdirSync(cwd, { recursive: true });
  await output(["bash", "-ec", ECOSYSTEMS[language].fetch, "fetch", name, version], { cwd });
  Deno.renameSync(join(cwd, "release"), folder);
  removeTree(cwd);
  return folder;
}

/** Makes `tree` a copy of a release. Its installed packages are linked. */
export async function copyRelease(folder: string, tree: string): Promise<void> {
  removeTree(tree);
  Deno.mkdirSync(dirname(tree), { recursive: true });
  const script = 'mkdir "$2"; tar -C "$1" --exclude=./node_modules -c . | tar -C "$2" -x';
  await output(["bash", "-ec", script, "copy", folder, tree]);
  for (const name of existing(folder, "node_modules")) {
    Deno.symlinkSync(join(folder, name), join(tree, name));
  }
}
