import type { SourceText } from "../../../instrument/language.ts";
import type { Searches } from "../../../system/searches.ts";
import { RUNTIME } from "../emit/runtime.ts";
import { type Declarations, declarationsIn } from "../syntax/known_types.ts";
import { homeOf, namespaceAt, settingsOf } from "./projects.ts";
import { SEARCH_LEVELS, textsBelow } from "./search.ts";

/** What lies round a source. */
export interface CSharpFacts {
  /** That of the helper beside its project. */
  namespace: string;
  /** Under `run`, MSBuild gives each project one helper, in place of any other. */
  hasProjects(): boolean;
  /** Its C# has no expression that takes both a ref struct and other types. */
  isOld: boolean;
  /** The helper knows no spans where they come from a package. */
  knowsSpans: boolean;
  /** This reads every source, so it waits until it is asked. */
  declarations(): Declarations;
  /** For placing helpers. */
  searches: Searches;
}

function targetsOf(settings: string): string {
  const targets = settings.match(/<TargetFramework(s|Version)?\b[^>]*>[^<]*/g)?.join() ?? "";
  // A property of the project's own may hold them.
  return />[^<,]*\$\((?!Bundled)/.test(targets) ? settings : targets;
}

function isOldLanguage(settings: string, targets: string): boolean {
  if (!settings.includes("<LangVersion")) {
    return /[>;\s](net(standard|coreapp|[45])|v4)/.test(targets);
  }
  return /<LangVersion[^>]*>\s*[789]\b/.test(settings) ||
    (/<LangVersion[^>]*>\s*1[012]\b/.test(settings) && /[>;\s]net(9|[1-3]\d)\.0/.test(targets));
}

function declaredBelow(folder?: string): Declarations {
  const texts = folder ? textsBelow(folder, ".cs", Infinity).map(([, text]) => text) : [];
  return declarationsIn(
    texts.filter((text) => !text.slice(0, 300).includes("Ouroboros runtime helper")),
  );
}

function holdsProjects(root: string): boolean {
  return textsBelow(root, ".csproj", SEARCH_LEVELS).length > 0;
}

/** Looks round a source. */
export function gatherFacts({ path, root }: SourceText, searches: Searches): CSharpFacts {
  const home = path ? homeOf(path, root) : undefined;
  const settings = home ? settingsOf(home, root) : "", targets = targetsOf(settings);
  const isOld = isOldLanguage(settings, targets);
  return {
    namespace: home ? namespaceAt(home, settings, root) : RUNTIME,
    hasProjects: () => !!home?.projects.length || (!!root && searches.once(holdsProjects, root)),
    isOld,
    knowsSpans: !/[>;\s](net(standard2\.0|4)|v4)/.test(targets),
    declarations: () => searches.once(declaredBelow, root ?? home?.folder),
    searches,
  };
}
