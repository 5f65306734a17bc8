import assert from "node:assert/strict";
import { join } from "node:path";
import { snapshot, withProject } from "../run/project.ts";
import { writeFiles } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const UNITS = "package units\nfunc Feet(m int) int { return m * 3 }\n";
const MAIN = 'package main\nimport "example.com/units"\nfunc main() { println(units.Feet(2)) }\n';
const APP = "module example.com/app\ngo 1.23\nrequire example.com/units v1.0.0\n";

function tree({ debug_info, returncode, stderr, error }: Record<string, string>) {
  assert.equal(returncode, 0, stderr ?? error);
  return readCalls(debug_info).map((call) => `${call.parent}>${call.name}`);
}

testWith(["go"], "go run: the project's own module is recorded from vendor", () =>
  withProject({
    "go.mod": `${APP}replace example.com/units => ./units\n`,
    "main.go": MAIN,
    "units/go.mod": "module example.com/units\ngo 1.21\n",
    "units/units.go": UNITS,
    ".gitignore": "vendor\n",
  }, async ({ project, run }) => {
    const whole = [">main", "main>Feet"];
    assert.deepEqual(tree(await run(["sh", "-c", "go mod vendor && go run ."])), whole);
    await succeed("go mod vendor", project);
    // The child has an environment of its own, too.
    assert.deepEqual(tree(await run(["sh", "-c", "go build -o app . && env -i ./app"])), whole);

    writeFiles(project, { "units/units.go": UNITS.replace("3", "4") });
    const stale = await run(["go", "run", "."]);
    assert.deepEqual([tree(stale), stale.stderr], [[">main"], "6\n"]);
    const gap = readRecords(stale.debug_info).find(({ p }) => p === "gap");
    assert.match(
      `${gap.fn}: ${gap.why}`,
      /^Feet: .*vendor\/example.com\/units\/units.go.* differs/,
    );
  }));

testWith(
  ["go"],
  "go run: --package records a module of the cache, which stays as it is",
  () =>
    withProject({ "go.mod": APP, "main.go": MAIN }, async ({ project, env, run }) => {
      const top = join(project, ".."), module = "example.com/units@v1.0.0";
      writeFiles(top, {
        [`${module}/units.go`]: UNITS,
        "proxy/example.com/units/@v/v1.0.0.mod": "module example.com/units\n",
        "proxy/example.com/units/@v/v1.0.0.info": '{"Version":"v1.0.0"}',
      });
      const zip = "git init -q && git add . && git archive --format=zip $(git write-tree)";
      await succeed(
        `${zip} --prefix=${module}/ >../../proxy/example.com/units/@v/v1.0.0.zip`,
        join(top, module),
      );
      Object.assign(env, {
        GOPROXY: `file://${top}/proxy`,
        GOSUMDB: "off",
        GOMODCACHE: join(top, "modules"),
      });
      try {
        await succeed("go mod tidy", project, env);
        const before = snapshot(join(top, "modules", module));
        const reply = await run(["go", "run", "."], "--package", "units");
        assert.deepEqual(tree(reply), [">main", "main>Feet"]);
        assert.deepEqual(snapshot(join(top, "modules", module)), before);
      } finally {
        await succeed("go clean -modcache", project, env);
      }
    }),
);

testWith(
  ["go"],
  "go run: with no go.mod, and with a watch that does not compile",
  () =>
    withProject({
      "main.go": "package main\nfunc half(n int) int { return n / 2 }\nfunc main() { half(4) }\n",
    }, async ({ run }) => {
      const reply = await run(["go", "run", "main.go"], "--lines", "half");
      assert.deepEqual(tree(reply), [">main", "main>half"]);
      const { error } = await run(["go", "run", "main.go"], "--watch", "half:missing+1");
      assert.match(error, /half:missing\+1.*undefined: missing/);
    }),
);

testWith(
  ["go"],
  "go run: a workspace's vendored fork, and a file that is generated anew",
  () =>
    withProject({
      "go.work": "go 1.23\nuse ./app\n",
      "app/go.mod": `${APP}replace example.com/units => ../fork\n`,
      "app/main.go": MAIN,
      "app/made.go": "package main\nfunc made() {}\n",
      "fork/go.mod": "module example.com/fork\ngo 1.21\n",
      "fork/units.go": UNITS,
    }, async ({ project, run }) => {
      await succeed("go work vendor", project);
      const generate = "echo 'package main; func made() {}' >app/made.go";
      const reply = await run(["sh", "-c", `${generate} && go run ./app`]);
      assert.deepEqual(tree(reply), [">main", "main>Feet"]);
      const gaps = readRecords(reply.debug_info).filter(({ p }) => p === "gap");
      assert.deepEqual(gaps.map(({ file }) => file), ["app/made.go"]);
    }),
);
