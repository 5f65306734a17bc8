import { extname, join } from "node:path";
import type { Files } from "../support/folder.ts";
import { RECIPES } from "../support/recipes.ts";

const folder = join(import.meta.dirname!, "programs");

/** The one program in each language, with the files and the recipe that build it. */
export const PROGRAMS = [...Deno.readDirSync(folder)].map(({ name: language }) => {
  const recipe = [...Deno.readDirSync(join(folder, language))]
    .map(({ name }) => RECIPES[extname(name)]).find(Boolean)!;
  const files = (): Files => ({
    ...recipe.extra,
    [recipe.file]: Deno.readFileSync(join(folder, language, recipe.file)),
  });
  return { language, recipe, files };
});
