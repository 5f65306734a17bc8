import { join } from "node:path";
import { inTemporaryFolder } from "../../../system/files.ts";
import { callProgram, findProgram } from "../../../system/programs.ts";
import type { Source, Verdict } from "../../../instrument/language.ts";
import { conditionalsOf } from "../syntax/conditionals.ts";

// The compiler has no switch for checking syntax alone, but goes no further if a file fails to
// parse. So one such file joins every batch, and no error is ever about a missing reference.
const STOPPER = { name: "stop.cs", text: "}" };
const ERROR = /^(\d+)\.cs\((\d+),\d+\): error (CS\d+): (.*)/gm;
// `#error` is the program's own choice.
const NOT_SYNTAX = "CS1029";
// What C# 13 and 14 added, which an older SDK takes for errors.
const NEWER_SYNTAX = new RegExp(
  [
    /\ballows\s+ref\b|[{};\n]\s*extension\s*[<(]|^#[:!]|\\e/,
    /\boperator\s+(checked\s+)?([-+*/%&|^]|<<|>>>?)=/,
    /\bpartial\s+(event\b|\w+\s*\()/,
    /\b(ref|out|in|scoped)\s+\w+\s*(,[^()]*)?\)\s*=>/,
  ].map(({ source }) => source).join("|"),
  "m",
);

/** The compiler of the newest SDK. */
export async function findCompiler(): Promise<{ dotnet: string; compiler: string } | undefined> {
  const dotnet = findProgram(["dotnet"]);
  if (!dotnet) return undefined;
  const { stdout } = await callProgram(dotnet, ["--list-sdks"]);
  const [, version, folder] = [...stdout.matchAll(/^(\S+) \[(.*)\]/gm)].at(-1) ?? [];
  if (folder) return { dotnet, compiler: join(folder, version, "Roslyn", "bincore", "csc.dll") };
}

async function syntaxErrors(dotnet: string, compiler: string, sources: Source[]): Promise<string> {
  return await inTemporaryFolder(async (folder) => {
    const files = [STOPPER, ...sources.map(({ text }, at) => ({ name: `${at}.cs`, text }))];
    for (const { name, text } of files) Deno.writeTextFileSync(join(folder, name), text);
    const flags = ["-nologo", "-noconfig", "-langversion:preview", "-preferreduilang:en", "*.cs"];
    return (await callProgram(dotnet, [compiler, ...flags], { cwd: folder })).stdout;
  });
}

function verdictOn({ text }: Source, line: number, cause: string): Verdict {
  if (NEWER_SYNTAX.test(text)) {
    return { kind: "unjudged", why: "it may use syntax newer than the installed .NET SDK" };
  }
  // The compiler saw it with no symbol defined, which may be a build that its project never makes.
  if (conditionalsOf(text).fragmentary) {
    return { kind: "unjudged", why: "its syntax depends on which #if symbols are defined" };
  }
  return { kind: "broken", line, cause };
}

/** Asks the SDK's own compiler, once for all the sources. */
export async function judge(sources: Source[]): Promise<Verdict[]> {
  const found = await findCompiler();
  const said = found && await syntaxErrors(found.dotnet, found.compiler, sources);
  if (!said?.includes(STOPPER.name)) {
    const why = found ? "the C# compiler did not run" : "no .NET SDK was found";
    return sources.map(() => ({ kind: "unjudged", why }));
  }
  const verdicts = sources.map((): Verdict => ({ kind: "valid" }));
  for (const [, index, line, code, cause] of said.matchAll(ERROR)) {
    const at = Number(index);
    if (code === NOT_SYNTAX || verdicts[at].kind !== "valid") continue;
    verdicts[at] = verdictOn(sources[at], Number(line), cause.trim());
  }
  return verdicts;
}
