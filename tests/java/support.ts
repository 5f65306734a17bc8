import { join } from "node:path";
import { readCalls } from "../support/records.ts";

export const JDK = ["javac", "java"];

/** Without the optimising compiler, which would take most of so short a run. */
export const QUICK_JAVAC = "javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC";

export const JAVAC = `${QUICK_JAVAC} -Xlint:all,-options -Werror`;

export function fixture(name: string) {
  return Deno.readTextFileSync(join(import.meta.dirname!, "fixtures", name));
}

export function callsIn(folder: string) {
  return readCalls(join(folder, "debug.info"));
}
