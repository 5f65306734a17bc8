import { dirname, join } from "node:path";
import type { Fault, Source } from "../../../instrument/language.ts";
import { inTemporaryFolder, writeChanged } from "../../../system/files.ts";
import { callProgram } from "../../../system/programs.ts";
import { entriesOf } from "../../../system/surroundings.ts";
import { WATCH_END, WATCH_START } from "../emit/probes.ts";
import { helperText, RUNTIME, runtimeNamespace } from "../emit/runtime.ts";
import type { CSharpFacts } from "../project/facts.ts";
import { homeOf, settingsOf } from "../project/projects.ts";
import { textsBelow } from "../project/search.ts";
import { findCompiler } from "./judge.ts";

const ERROR = /^watched\.cs\((\d+),(\d+)\): error CS\d+: (.*)/gm;
const IMPLICIT_USINGS = [
  "",
  ".Collections.Generic",
  ".IO",
  ".Linq",
  ".Threading",
  ".Threading.Tasks",
]
  .map((name) => `global using System${name};`).join("\n");

/** A project that lists its sources would not compile the helper. */
function unlistedHelper({ path, root }: Source<CSharpFacts>): Fault[] {
  const home = homeOf(path!, root), settings = settingsOf(home, root);
  const listsFiles = /<EnableDefault(Compile)?Items>\s*false/i.test(settings) ||
    (/<Project\s+ToolsVersion/i.test(settings) && !/\sSdk\s*=|<Sdk\s/.test(settings));
  const hasHelper = /<Compile\s+Include="([^"]*;)?(\*\*[\\/])?(\*|OuroborosRuntime)/.test(settings);
  const cause = `${home.projects[0]} lists its sources one by one. ` +
    `Add <Compile Include="${RUNTIME}*.cs" /> to it, or use \`run\``;
  return listsFiles && !hasHelper ? [{ line: 0, cause }] : [];
}

/**
 * The watches that do not compile among their project's sources. Packages and other projects are not
 * at hand, so where those are needed the compiler stops short, and the build itself has to tell.
 */
async function brokenWatches(plain: Source<CSharpFacts>, wrapped: string): Promise<Fault[]> {
  const found = await findCompiler();
  if (!found) return [];
  const shared = join(dirname(found.compiler), "../../../../shared/Microsoft.NETCore.App");
  const libraries = join(shared, entriesOf(shared).map(({ name }) => name).sort().at(-1) ?? "");
  const references = entriesOf(libraries).filter(({ name }) =>
    /^System\.(?!.*Native).*dll$/.test(name)
  )
    .map(({ name }) => `-r:"${join(libraries, name)}"`);
  const { folder } = homeOf(plain.path!, plain.root);
  const others = textsBelow(folder, ".cs", Infinity).map(([path]) => path)
    .filter((path) => path !== plain.path && !/OuroborosRuntime\w*\.cs$/.test(path));
  return await inTemporaryFolder(async (cwd) => {
    writeChanged(cwd, {
      "watched.cs": wrapped,
      "helper.cs": helperText(runtimeNamespace(plain), "", cwd),
      "usings.cs": IMPLICIT_USINGS,
      "rest.rsp": [...references, ...others.map((path) => `"${path}"`)].join("\n"),
    });
    const flags =
      "-nologo -noconfig -unsafe -langversion:preview -preferreduilang:en -define:NET;" +
      `NETCOREAPP2_1_OR_GREATER -t:${
        /^(?:await |var |Console\.)/m.test(wrapped) ? "exe" : "library"
      }`;
    const args = [found.compiler, ...flags.split(" "), "*.cs", "@rest.rsp"];
    const { stdout } = await callProgram(found.dotnet, args, { cwd });
    const lines = wrapped.split("\n");
    return [...stdout.matchAll(ERROR)].filter(([, line, column]) => {
      const before = lines[Number(line) - 1]?.slice(0, Number(column)) ?? "";
      return before.lastIndexOf(WATCH_START) > before.lastIndexOf(WATCH_END);
    }).map(([, line, , cause]) => ({ line: Number(line), cause: cause.trim() }));
  });
}

/** What would stop a wrapped source from building. */
export async function verify(plain: Source<CSharpFacts>, wrapped: string): Promise<Fault[]> {
  if (!plain.path) return [];
  if (!plain.plan.disposable) return unlistedHelper(plain);
  return wrapped.includes(WATCH_START) ? await brokenWatches(plain, wrapped) : [];
}
