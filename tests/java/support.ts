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

export const JUNIT_4 = [
  "junit/junit/4.13.2/junit-4.13.2",
  "org/hamcrest/hamcrest-core/1.3/hamcrest-core-1.3",
]
  .map((jar) => join(Deno.env.get("HOME")!, ".m2/repository", `${jar}.jar`)).join(":");
