// One program in eight languages must leave the same trace. `--filter go:` runs one language.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { writeFiles } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { PROGRAMS } from "./programs.ts";

const top = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ouroboros-test-" }));
addEventListener("unload", () => Deno.removeSync(top, { recursive: true }));
const built = new Set<string>();

/** The folder of a language's wrapped and built program. */
async function prepared({ language, recipe, files }: typeof PROGRAMS[number]) {
  const folder = join(top, language);
  if (!built.has(language)) {
    writeFiles(folder, files());
    await ok("wrap_file", { path: folder });
    if (recipe.build) await succeed(recipe.build(""), folder);
    built.add(language);
  }
  return folder;
}

function named(calls: ReturnType<typeof readCalls>, name: string) {
  return calls.filter((call) => call.name.toLowerCase() === name);
}

function sameQuotes(text: string) {
  return text.replaceAll("'", '"');
}

const SCENARIO = [
  "scenario > add(2, 3) = 5",
  "scenario > fib(4) = 3",
  ...["fib(3) = 2", "fib(2) = 1", "fib(1) = 1", "fib(0) = 0", "add(1, 0) = 1", "fib(1) = 1"]
    .concat(["add(1, 1) = 2", "fib(2) = 1", "fib(1) = 1", "fib(0) = 0", "add(1, 0) = 1"])
    .concat(["add(2, 1) = 3"]).map((call) => `fib > ${call}`),
  'scenario > greet("ada") = "hello ada"',
  'scenario > login("ada", <masked>) = 7',
];

for (const program of PROGRAMS) {
  const { language, recipe } = program;
  const raises = language !== "c";

  const traced = async (mode: string, env: Record<string, string> = {}) => {
    const folder = await prepared(program), trace = join(folder, `${crypto.randomUUID()}.info`);
    const command = `${recipe.run("")} ${mode}`;
    assert.equal(await succeed(command, folder, { ...env, OUROBOROS_DEBUG_INFO: trace }), "done\n");
    return { trace, calls: readCalls(trace), records: readRecords(trace) };
  };

  testWith(recipe.needs, `${language}: calls, nesting, arguments and outcomes`, async () => {
    const { calls } = await traced("calls");
    const inner = calls.slice(calls.indexOf(named(calls, "scenario")[0]) + 1);
    const check = inner.pop();
    assert.deepEqual(
      inner.map((c) => sameQuotes(`${c.parent} > ${c.name}(${c.a}) = ${c.r}`.toLowerCase())),
      SCENARIO,
    );
    assert.match(raises ? check.x : check.r, raises ? /^\S+: .*bad 7777/ : /^-1$/);
    const [login] = named(calls, "login");
    assert.deepEqual(login.params, ["user", "password"]);
    assert.equal(login.file, join(top, language, recipe.file));
    const source = new TextDecoder().decode(program.files()[recipe.file] as Uint8Array);
    assert.match(source.split("\n")[login.line - 1], /login\(/i);
  });

  testWith(
    recipe.needs,
    `${language}: the list of secrets can be changed or turned off`,
    async () => {
      const argumentsUnder = async (OUROBOROS_SECRETS: string) =>
        sameQuotes(named((await traced("calls", { OUROBOROS_SECRETS })).calls, "login")[0].a);
      assert.equal(await argumentsUnder("off"), '"ada", "hunter2"');
      assert.equal(await argumentsUnder("pin,user"), '<masked>, "hunter2"');
    },
  );

  testWith(
    recipe.needs,
    `${language}: past the call limit, counts stay exact and raises show`,
    async () => {
      const { trace, calls, records } = await traced("many", { OUROBOROS_MAX_CALLS: "100" });
      const checks = named(calls, "check");
      assert.equal(checks.filter((call) => !call.late).length, 100);
      assert.deepEqual(
        checks.filter((call) => call.late).map((
          call,
        ) => [call.a, call.parent.toLowerCase(), !!call.x]),
        raises ? [["7777", "many", true]] : [],
      );
      const last = records.findLast((record) => record.p === "count");
      assert.deepEqual([last.n, last.end, last.f], [9900, true, checks[0].f]);
      const { by_function } = await ok("trace_stats", { path: trace, function: "check" });
      assert.equal(by_function[0].count, 10_000);
    },
  );

  testWith(recipe.needs, `${language}: recording stops at the size limit`, async () => {
    const { trace, calls, records } = await traced("many", { OUROBOROS_MAX_BYTES: "100000" });
    assert.equal(records.filter((record) => record.p === "limit").length, 1);
    assert.ok(Deno.statSync(trace).size < 100_000 + 70_000);
    assert.deepEqual(calls.filter((call) => call.inFlight), []);
  });

  testWith(
    recipe.needs,
    `${language}: a killed loop is in flight, with a lower bound`,
    async () => {
      const folder = await prepared(program);
      await shell(
        `${recipe.run("")} spin & for _ in $(seq 600); do
         grep -qs '"n":8192' debug.info && break; sleep 0.1
       done; kill -9 $!; wait`,
        folder,
        { OUROBOROS_MAX_CALLS: "100" },
      );
      const { in_flight, by_function } = await ok("trace_stats", {
        path: join(folder, "debug.info"),
      });
      const spin = in_flight.find((call: { name: string }) => /spin/i.test(call.name));
      assert.equal(spin.args, "7");
      assert.ok(by_function[0].count >= 8192);
      assert.doesNotMatch(Deno.readTextFileSync(join(folder, "debug.info")), /"end"/);
    },
  );
}

testWith(
  PROGRAMS.flatMap(({ recipe }) => recipe.needs),
  "all eight append to one file at once, each from four threads",
  async () => {
    const trace = join(top, "shared.info");
    for (const program of PROGRAMS) await prepared(program);
    await Promise.all(
      PROGRAMS.map(({ language, recipe }) =>
        succeed(`${recipe.run("")} threads`, join(top, language), { OUROBOROS_DEBUG_INFO: trace })
      ),
    );
    const calls = readCalls(trace);
    const workers = named(calls, "worker"), adds = named(calls, "add");
    assert.equal(new Set(workers.map((worker) => worker.th)).size, 8 * 4);
    for (const worker of workers) {
      const own = adds.filter((add) => add.pa === worker.id && add.th === worker.th);
      assert.equal(own.length, 500, worker.file);
    }
    const { malformed, in_flight } = await ok("trace_stats", { path: trace });
    assert.deepEqual([malformed, in_flight], [0, []]);
  },
);
