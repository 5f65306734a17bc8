import { join } from "node:path";
import { VARIABLES } from "../../../format/limits.ts";
import type { PlannedRun } from "../../../instrument/language.ts";
import { shortHash } from "../../../instrument/text.ts";
import { removeTree, writeAtomically, writeChanged } from "../../../system/files.ts";
import { overwrittenGaps } from "../../overwritten.ts";
import { helperText, runSettingsOf, RUNTIME } from "../emit/runtime.ts";

// Every project gets exactly one helper, even if it lists its files or links another project's.
// Where internals are shared the compiler takes a project's own copy, and says so with CS0436.
// A compiler server that is already running sees the user's folder, so the copy has its own.
function targets(copy: string): string {
  return `<Project>
  <PropertyGroup>
    <NoWarn>$(NoWarn);CS0436</NoWarn>
    <RunAnalyzers>false</RunAnalyzers>
    <SharedCompilationId>ouroboros-${shortHash(copy, 8)}</SharedCompilationId>
    <OuroborosHelper>${RUNTIME}.cs</OuroborosHelper>
    <OuroborosHelper Condition="$(LangVersion.StartsWith('7')) Or $(LangVersion.StartsWith('8'))">${RUNTIME}.Old.cs</OuroborosHelper>
  </PropertyGroup>
  <ItemGroup>
    <Compile Remove="**/${RUNTIME}.cs" />
    <Compile Include="$(MSBuildThisFileDirectory)$(OuroborosHelper)" />
  </ItemGroup>
</Project>
`;
}

/** For `dotnet test`, where a `--filter` on the command line wins. It takes all of a theory's rows. */
function testFilter(tests: string[] = []): Record<string, string> {
  const methods = new Set(tests.map((name) => name.replace(/[^\p{L}\d_.+].*/u, "")));
  const filter = [...methods].map((name) => `FullyQualifiedName~${name}`).join("|");
  return filter && !methods.has("") ? { VSTestTestCaseFilter: filter } : {};
}

/** Points MSBuild at the helper, and away from build servers, which see the user's own folder. */
export function prepareRun(run: PlannedRun): Promise<Record<string, string>> {
  const { supportFolder, copy, visibleAt, environment } = run;
  writeChanged(supportFolder, {
    "Ouroboros.targets": targets(copy),
    [`${RUNTIME}.cs`]: helperText(RUNTIME, "", copy),
    [`${RUNTIME}.Old.cs`]: helperText(RUNTIME, "<LangVersion>7", copy),
  });
  const settings = Object.values(VARIABLES).map((name) => `${name}=${environment[name] ?? ""}\n`);
  writeAtomically(runSettingsOf(copy), `${settings.join("")}OUROBOROS_PROJECT=${visibleAt}\n`);
  return Promise.resolve({
    CustomAfterMicrosoftCSharpTargets: join(supportFolder, "Ouroboros.targets"),
    MSBUILDDISABLENODEREUSE: "1",
    DOTNET_CLI_USE_MSBUILD_SERVER: "0",
    ...testFilter(run.onlyTests),
  });
}

/** Makes any wrapped assembly that was left outside the copy fall silent. */
export function finishRun(run: PlannedRun): Promise<object[]> {
  removeTree(runSettingsOf(run.copy));
  return Promise.resolve(overwrittenGaps(run));
}
