import assert from "node:assert/strict";
import { join } from "node:path";
import { entryAt, ifPresent } from "../../lib/system/files.ts";
import { ok } from "../support/call.ts";
import { startOuroboros, until } from "../support/cli.ts";
import { withDraft } from "../support/draft.ts";
import { writeFiles } from "../support/folder.ts";

const CODE = "export const half = (n) => n / 2;\n";

function names(folder: string) {
  return [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
}

Deno.test("finish leaves out records, caches and built files, and says which", () =>
  withDraft({ "a.mjs": CODE }, async ({ outside, base, draft, clean }) => {
    writeFiles(draft, {
      "debug.info": "{}\n",
      "__pycache__/a.pyc": "x",
      "app": "\x7fELF and more",
      "blob.bin": "a\0b",
      "odd.py": 'x = "\0"',
      "run.sh": "echo",
    });
    Deno.chmodSync(join(draft, "run.sh"), 0o755);
    Deno.symlinkSync("run.sh", join(draft, "inner"));
    Deno.symlinkSync(outside, join(draft, "outer"));
    const reply = await ok("finish", { base });
    assert.deepEqual(reply.skipped.map(({ path }: { path: string }) => path), [
      "app",
      "blob.bin",
      "outer",
    ]);
    assert.match(reply.skipped[0].reason, /ELF/);
    assert.deepEqual([reply.instrumentation_removed, reply.synced], [false, names(clean)]);
    assert.match(reply.note, /still instrumented/);
    assert.notEqual(Deno.readTextFileSync(join(clean, "a.mjs")), CODE);
    assert.equal(Deno.statSync(join(clean, "run.sh")).mode! & 0o777, 0o755);

    await ok("finish", { base, unwrap: true });
    assert.deepEqual(names(clean), [".gitignore", "a.mjs", "inner", "odd.py", "run.sh"]);
    assert.equal(Deno.readTextFileSync(join(clean, "a.mjs")), CODE);
  }));

Deno.test("finish never deletes or overwrites what the user put in clean", () =>
  withDraft(
    { "gone.txt": "1", "edited.txt": "1", "left.txt": "1", "kept.txt": "1", "sub/x.txt": "1" },
    async ({ outside, base, draft, clean }) => {
      await ok("finish", { base });
      const folder = Deno.statSync(clean).ino;
      writeFiles(clean, {
        "mine.txt": "mine",
        "edited.txt": "mine",
        "left.txt": "mine",
        "both.txt": "mine",
      });
      Deno.removeSync(join(clean, "sub"), { recursive: true });
      Deno.symlinkSync(outside, join(clean, "sub"));
      writeFiles(draft, { "edited.txt": "2", "kept.txt": "2", "both.txt": "2" });
      for (const name of ["gone.txt", "left.txt"]) Deno.removeSync(join(draft, name));

      const reply = await ok("finish", { base });
      assert.deepEqual(reply.removed, ["gone.txt"]);
      assert.deepEqual(reply.skipped.map(({ path }: { path: string }) => path), [
        "both.txt",
        "edited.txt",
        "sub/x.txt",
      ]);
      assert.deepEqual(
        ["mine", "edited", "left", "both", "kept"].map((n) =>
          Deno.readTextFileSync(join(clean, `${n}.txt`))
        ),
        ["mine", "mine", "mine", "mine", "2"],
      );
      assert.equal(entryAt(join(outside, "x.txt")), undefined);
      assert.equal(Deno.statSync(clean).ino, folder);
    },
  ));

for (const stage of ["next", "aside"]) {
  Deno.test(`a finish killed at its ${stage} folder leaves the old state or the new one`, () =>
    withDraft({}, async ({ base, draft, clean }) => {
      const numbers = Array.from({ length: 400 }, (_, n) => n);
      const fill = (text: string) =>
        writeFiles(draft, Object.fromEntries(numbers.map((n) => [`${n}.txt`, text])));
      const versions = () =>
        new Set(
          numbers.map((n) => ifPresent(() => Deno.readTextFileSync(join(clean, `${n}.txt`)))),
        );
      fill("old");
      await ok("finish", { base });
      writeFiles(clean, { "mine.txt": "mine" });
      fill("new");

      const tool = startOuroboros(["finish", base]);
      let ended = false;
      tool.status.then(() => ended = true);
      await until(
        () => ended || (entryAt(join(base, `.clean.ouroboros-${stage}`)) && entryAt(clean)),
        0,
      );
      if (!ended) tool.kill("SIGKILL");
      await tool.status;
      assert.equal(versions().size, 1);

      assert.deepEqual((await ok("finish", { base })).skipped, []);
      assert.deepEqual([...versions()], ["new"]);
      assert.equal(Deno.readTextFileSync(join(clean, "mine.txt")), "mine");
      assert.deepEqual(names(base), [".ouroboros", "clean", "draft"]);
    }));
}
