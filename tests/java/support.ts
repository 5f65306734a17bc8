import { join } from "node:path";
import { QUICK_JAVAC } from "../support/recipes.ts";
import { readCalls } from "../support/records.ts";

export const JDK = ["javac", "java"];

export const JAVAC = `${QUICK_JAVAC} -Xlint:all,-options -Werror`;

export function fixture(name: string) {
  return Deno.readTextFileSync(join(import.meta.dirname!, "fixtures", name));
}

export function callsIn(folder: string) {
  return readCalls(join(folder, "debug.info"));
}
