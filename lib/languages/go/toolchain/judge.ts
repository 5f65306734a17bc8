import { Buffer } from "node:buffer";
import { join } from "node:path";
import { callProgram, findProgram } from "../../../system/programs.ts";
import type { Source, Verdict } from "../../../instrument/language.ts";
import { inTemporaryFolder } from "../../../system/files.ts";

/** gofmt takes declarations with no package clause from its input alone. */
async function complaintsOf(gofmt: string, sources: Source[]): Promise<string> {
  const bytes = sources.map(({ text, encoding }) => Buffer.from(text, encoding));
  if (sources.length === 1) {
    const { stderr } = await callProgram(gofmt, ["-l"], { input: bytes[0] });
    return stderr.replaceAll("<standard input>", "0.go");
  }
  return await inTemporaryFolder(async (cwd) => {
    bytes.forEach((content, at) => Deno.writeFileSync(join(cwd, `${at}.go`), content));
    return (await callProgram(gofmt, ["-l", "."], { cwd })).stderr;
  });
}

/** Asks gofmt, which parses and runs nothing else. */
export async function judge(sources: Source[]): Promise<Verdict[]> {
  const gofmt = findProgram(["gofmt"]);
  if (!gofmt) return sources.map(() => ({ kind: "unjudged", why: "gofmt is not installed" }));
  const verdicts: Verdict[] = sources.map(() => ({ kind: "valid" }));
  const complaints = (await complaintsOf(gofmt, sources)).matchAll(/^(\d+)\.go:(\d+):\d+: (.*)/gm);
  for (const [, at, line, cause] of [...complaints].reverse()) {
    verdicts[Number(at)] = { kind: "broken", line: Number(line), cause };
  }
  return verdicts;
}
