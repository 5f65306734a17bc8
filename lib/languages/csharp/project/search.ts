import { join } from "node:path";
import { entriesOf, textOf } from "../../../system/surroundings.ts";

/** How far below the root projects are looked for. */
export const SEARCH_LEVELS = 4;

const NO_SOURCES = /^(\..*|bin|obj|node_modules)$/;

/** The path and text of each file with an ending, down to `levels` below a folder. */
export function textsBelow(folder: string, ending: string, levels: number): [string, string][] {
  return entriesOf(folder).flatMap(({ name, isDirectory, isFile }): [string, string][] => {
    const path = join(folder, name);
    if (isDirectory && levels > 0 && !NO_SOURCES.test(name)) {
      return textsBelow(path, ending, levels - 1);
    }
    return isFile && name.endsWith(ending) ? [[path, textOf(path)]] : [];
  });
}
