import { join } from "node:path";
import { writeChanged } from "../../system/files.ts";
import type { PlannedRun } from "../../instrument/language.ts";
import { helperText, RUNTIME } from "./projects.ts";

// Every project gets exactly one helper, even if it lists its files or links another project's.
// Where internals are shared the compiler takes a project's own copy, and says so with CS0436.
const TARGETS = `<Project>
  <PropertyGroup>
    <NoWarn>$(NoWarn);CS0436</NoWarn>
    <RunAnalyzers>false</RunAnalyzers>
    <UseSharedCompilation>false</UseSharedCompilation>
    <OuroborosHelper>${RUNTIME}.cs</OuroborosHelper>
    <OuroborosHelper Condition="$(LangVersion.StartsWith('7')) Or $(LangVersion.StartsWith('8'))">${RUNTIME}.Old.cs</OuroborosHelper>
  </PropertyGroup>
  <ItemGroup>
    <Compile Remove="**/${RUNTIME}.cs" />
    <Compile Include="$(MSBuildThisFileDirectory)$(OuroborosHelper)" />
  </ItemGroup>
</Project>
`;

/** Points MSBuild at the helper, and away from build servers, which see the user's own folder. */
export function prepareRun({ supportFolder }: PlannedRun): Promise<Record<string, string>> {
  const files = {
    "Ouroboros.targets": TARGETS,
    [`${RUNTIME}.cs`]: helperText(RUNTIME, ""),
    [`${RUNTIME}.Old.cs`]: helperText(RUNTIME, "<LangVersion>7"),
  };
  writeChanged(supportFolder, files);
  return Promise.resolve({
    CustomAfterMicrosoftCSharpTargets: join(supportFolder, "Ouroboros.targets"),
    MSBUILDDISABLENODEREUSE: "1",
    DOTNET_CLI_USE_MSBUILD_SERVER: "0",
  });
}
