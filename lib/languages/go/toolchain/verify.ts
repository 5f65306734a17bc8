import { basename, dirname, join } from "node:path";
import type { Fault, Source } from "../../../instrument/language.ts";
import { WATCH_OPENING } from "../emit/probes.ts";
import type { GoFacts } from "../project/facts.ts";
import { helpers } from "../project/helper.ts";
import { askGo } from "./go_command.ts";
import { inTemporaryFolder } from "../../../system/files.ts";

/** What the compiler says of a package in which one file, and its helper, stand as wrapped. */
async function complaintsOf(plain: Source<GoFacts>, path: string, text: string): Promise<string> {
  return await inTemporaryFolder(async (folder) => {
    const files = [{ path, text }, ...helpers(plain)], overlay = join(folder, "overlay.json");
    files.forEach(({ text }, at) => Deno.writeTextFileSync(join(folder, `${at}.go`), text));
    const places = files.map(({ path }, at) => [path, join(folder, `${at}.go`)]);
    Deno.writeTextFileSync(overlay, JSON.stringify({ Replace: Object.fromEntries(places) }));
    const verb = path.endsWith("_test.go") ? ["test", "-c", "-vet=off"] : ["build"];
    const flags = ["-gcflags=-e", "-overlay", overlay, "-o", join(folder, "built")];
    const target = plain.facts.module ? "." : basename(path);
    const { stderr } = await askGo([...verb, ...flags, target], dirname(path), Deno.env.toObject());
    return stderr.replace(/^.*\b0\.go:/gm, `${basename(path)}:`);
  });
}

/** Our own probes always build, so the compiler is asked only about what the user wants watched. */
export async function verify(plain: Source<GoFacts>, wrapped: string): Promise<Fault[]> {
  const { facts: { redefined }, path, plan } = plain;
  if (redefined) {
    const remedy = "give it a go.mod, or start from the folder of one";
    return [{ line: 0, cause: `its package redefines ${redefined}; ${remedy}` }];
  }
  const isWatch = (code = ""): boolean => code.includes(`, ${WATCH_OPENING}`);
  if (!path || !plan.disposable || !isWatch(wrapped)) return [];
  const lines = wrapped.split("\n"), complaints = await complaintsOf(plain, path, wrapped);
  return [...complaints.matchAll(/^(.*\.go):(\d+):\d+: (.*)/gm)]
    .filter(([, file, line]) => basename(file) === basename(path) && isWatch(lines[+line - 1]))
    .map(([, , line, cause]) => ({ line: Number(line), cause }));
}
