// Release c013a63 wrote everything in fixtures/ but the `plain` files. Never write them again.
import assert from "node:assert/strict";
import { extname, join } from "node:path";
import { ok } from "../support/call.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { RECIPES } from "../support/recipes.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const FIXTURES = join(import.meta.dirname!, "fixtures");
const EXTENSIONS = [".py", ".js", ".c", ".cpp", ".go", ".java", ".cs", ".ex"];

/** A repository makes paths relative, and a lone Java source would have its helper inside. */
const PROJECT = { ".git/HEAD": "", "Other.java": "class Other {}\n" };

const fixture = (name: string) => Deno.readTextFileSync(join(FIXTURES, name));

/** Who was called by whom, and how each call ended. The spelling of values may change. */
async function callsIn(path: string) {
  const { records, malformed, in_flight } = await ok("read_trace", { path });
  assert.deepEqual([malformed, in_flight], [0, []]);
  // deno-lint-ignore no-explicit-any
  const calls = new Map<string, any>(records.map((record: any) => [record.call_id, record]));
  return [...calls.values()].map(({ name, args, outcome_kind, outcome, parent_id, line }) => [
    name,
    calls.get(parent_id)?.name,
    line,
    outcome_kind,
    /add(\/2)?$/i.test(name) && `${args} → ${outcome}`,
  ]);
}

for (const extension of EXTENSIONS) {
  const { file, needs, build, run, extra } = RECIPES[extension];
  const [plain, wrapped] = [fixture(`plain${extension}`), fixture(`wrapped${extension}`)];
  const trace = join(FIXTURES, `trace${extension}.info`);

  testWith(
    needs,
    `${file} as released: its trace reads, and it records and unwraps`,
    () =>
      withFolder({ ...PROJECT, ...extra, [file]: plain }, async (path) => {
        const stored = await callsIn(trace);
        assert.ok(stored.some((call) => call.includes("2, 3 → 5")));
        assert.match((await ok("trace_digest", { path: trace })).text, /fib/i);
        assert.match((await ok("call_tree", { path: trace })).text, /scenario/i);

        // This puts today's helper beside the released wrapping.
        await ok("wrap_file", { path });
        writeFiles(path, { [file]: wrapped });
        assert.equal(
          await succeed(`${build?.("") ?? ":"} >&2 && ${run("")} calls`, path),
          "done\n",
        );
        assert.deepEqual(await callsIn(path), stored);
        await ok("unwrap", { path });
        assert.equal(Deno.readTextFileSync(join(path, file)), plain);
      }),
  );
}

testWith(
  ["tar", "xz", "git", "python3"],
  "a released draft is read, changed, run and finished",
  () =>
    withFolder({}, async (base) => {
      await succeed(`tar -xJf "${FIXTURES}/draft.tar.xz"`, base);
      const commits = async () => Number(await succeed("git -C draft rev-list --count HEAD", base));
      const before = await commits();
      const sources = (await ok("list_files", { base })).files
        .filter((path: string) => /\/(main|program)\.\w+$/i.test(path));
      assert.equal(sources.length, EXTENSIONS.length);
      for (const rel_path of sources) {
        const { content } = await ok("read_file", { base, rel_path, unwrapped: true });
        assert.equal(content, fixture(`plain${extname(rel_path)}`));
      }

      await ok("write_file", { base, rel_path: "py/new.py", content: "def new():\n    pass\n" });
      assert.equal(await commits(), before + 1);
      const ran = await ok("execute", { base, command: ["python3", "py/main.py", "calls"] });
      assert.equal(ran.stdout, "done\n");
      const twice = await ok("read_trace", { path: ran.debug_info, name: "scenario" });
      assert.equal(twice.matched, 2, "the stored run, and this one");

      const { clean } = await ok("finish", { base, unwrap: true });
      for (const path of sources) {
        assert.equal(Deno.readTextFileSync(join(clean, path)), fixture(`plain${extname(path)}`));
      }
      assert.equal(await succeed("find . -iname 'ouroboros*'", clean), "");
    }),
);
