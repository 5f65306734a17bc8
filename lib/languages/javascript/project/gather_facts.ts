import { dirname, join } from "node:path";
import { parseTsconfig, type TsConfigJsonResolved } from "get-tsconfig";
import type { SourceText } from "../../../instrument/language.ts";
import type { Searches } from "../../../system/searches.ts";
import { entriesOf, textOf } from "../../../system/surroundings.ts";
import type { Facts } from "../facts.ts";
import { isTypeScript } from "../syntax/dialect.ts";
import { foldersUp, MANIFESTS, placeOfHelper } from "./folders.ts";

/** Each `tsconfig*.json` of a folder. One that cannot be read compiles nothing. */
function compilerSettings(folder: string): TsConfigJsonResolved[] {
  return entriesOf(folder).filter(({ name }) => /^tsconfig.*\.json$/.test(name)).flatMap((file) => {
    try {
      return [parseTsconfig(join(folder, file.name))];
    } catch {
      return [];
    }
  });
}

function factsOf(folder: string, root: string | undefined, language: string): Facts {
  const place = { folder, root }, typed = language === "ts";
  // Any of them may be the one that compiles the source.
  const settings = (typed ? foldersUp(place, root ? [] : MANIFESTS) : [])
    .flatMap(compilerSettings);
  const manifest = textOf(join(foldersUp(place, ["package.json"]).at(-1)!, "package.json"));
  return {
    helper: placeOfHelper(place, typed),
    dropsBareImports: /"sideEffects"\s*:\s*(false|\[)/.test(manifest),
    mayTargetEs5: settings.some(({ compilerOptions, references }) =>
      /^es[35]$/i.test(compilerOptions?.target ?? (references ? "" : "es5"))
    ),
    isolatesDeclarations: settings.some((one) => one.compilerOptions?.isolatedDeclarations),
  };
}

/** The facts of a source; a snippet has no project. */
export function gatherFacts(source: SourceText, searches: Searches): Facts {
  if (source.path) {
    return searches.once(
      factsOf,
      dirname(source.path),
      source.root,
      isTypeScript(source) ? "ts" : "js",
    );
  }
  const helper = { folder: "", serves: "" };
  return { helper, dropsBareImports: false, mayTargetEs5: false, isolatesDeclarations: false };
}
