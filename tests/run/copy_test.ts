import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { listProject } from "../../lib/run/listing.ts";
import { prepareCopy } from "../../lib/run/prepare_copy.ts";
import { plainTextPath } from "../../lib/run/source_records.ts";
import { ancestry, entryAt, removeTree } from "../../lib/system/files.ts";
import { walk } from "../../lib/system/walk.ts";
import { isHelperPath } from "../../lib/workspace/helper_names.ts";
import { withFolder } from "../support/folder.ts";

const folders = fc.array(fc.constantFrom("a", "bin", "build", "é"), { maxLength: 2 });
const paths = fc.tuple(folders, fc.constantFrom("a", "bin", "build", "x.js", "y.txt"))
  .map(([above, name]) => join(...above, name));
const changes = fc.record({
  how: fc.constantFrom("write", "write", "write", "folder", "link", "remove", "rename", "chmod"),
  path: paths,
  other: paths,
  number: fc.nat(9),
});
type Change = typeof changes extends fc.Arbitrary<infer T> ? T : never;

function makeRoom(top: string, path: string) {
  for (
    const folder of ancestry(dirname(path)).reverse().filter((each) => each.length > top.length)
  ) {
    if (entryAt(folder)?.isDirectory) continue;
    removeTree(folder);
    Deno.mkdirSync(folder);
  }
}

function apply(top: string, { how, path: relative, other, number }: Change) {
  const path = join(top, relative);
  makeRoom(top, path);
  if (how === "chmod") return entryAt(path)?.isFile && Deno.chmodSync(path, 0o700);
  if (how === "rename") {
    if (!entryAt(path)) return;
    Deno.renameSync(path, `${top}.moving`);
    apply(top, { how: "remove", path: other, other, number });
    return Deno.renameSync(`${top}.moving`, join(top, other));
  }
  removeTree(path);
  if (how === "folder") Deno.mkdirSync(path);
  if (how === "link") Deno.symlinkSync(`nowhere${number}`, path);
  if (how !== "write") return;
  // Every version has the same size and time, as after `cp -p` or a quick edit.
  Deno.writeTextFileSync(path, `function f() { return ${number}; }\n`);
  Deno.utimeSync(path, 1e9, 1e9);
}

function contents(top: string, textOf: (relative: string) => string) {
  return [...walk(top)].filter(({ path }) => !isHelperPath(path)).map((found) =>
    found.isFile
      ? [found.relative, entryAt(found.path)!.mode, textOf(found.relative)]
      : [found.relative, found.isSymlink && Deno.readLinkSync(found.path)]
  );
}

Deno.test("whatever changes between runs, the copy ends equal to the project", async () => {
  // What a command leaves in a build folder is meant to stay.
  const byCommand = changes.filter(({ path, other }) => !/bin|build/.test(path + other));
  const round = fc.tuple(
    fc.array(changes, { maxLength: 8 }),
    fc.array(byCommand, { maxLength: 2 }),
  );
  const holds = fc.asyncProperty(
    fc.array(round, { minLength: 3, maxLength: 6 }),
    (rounds) =>
      withFolder({}, async (top) => {
        const [project, copy] = [join(top, "project"), join(top, "copy")];
        for (const folder of [project, copy]) Deno.mkdirSync(folder);
        const scratch = { project, top, copy, original: project, cache: top };
        const view = { project, visibleAt: copy, originalAt: project, isProtected: false };
        for (const [byUser, inCopy] of rounds) {
          for (const change of byUser) apply(project, change);
          const { sources } = await prepareCopy(scratch, listProject(view), {}, {});
          const plainInCopy = (relative: string) => {
            const text = Deno.readTextFileSync(join(copy, relative));
            if (!sources.has(relative)) return text;
            const plain = Deno.readTextFileSync(plainTextPath(scratch, relative));
            assert.ok(text !== plain && new RegExp(`\\b${/\d/.exec(plain)}\\b`).test(text), text);
            return plain;
          };
          assert.deepEqual(
            contents(copy, plainInCopy),
            contents(project, (relative) => Deno.readTextFileSync(join(project, relative))),
          );
          assert.equal((await prepareCopy(scratch, listProject(view), {}, {})).rewrapped, 0);
          // No command starts within the tick in which its files were copied.
          await new Promise((resume) => setTimeout(resume, 12));
          for (const change of inCopy) if (change.how !== "rename") apply(copy, change);
        }
      }),
  );
  await fc.assert(holds, { seed: 14, numRuns: 40 });
});
