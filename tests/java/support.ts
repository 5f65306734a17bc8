import { join } from "node:path";
import { readCalls } from "../support/records.ts";

export const JDK = ["javac", "java"];

/** Strict, and without the optimising compiler, which would take most of the time. */
export const JAVAC = "javac -J-XX:TieredStopAtLevel=1 -Xlint:all,-options -Werror";

export function fixture(name: string) {
  return Deno.readTextFileSync(join(import.meta.dirname!, "fixtures", name));
}

export function callsIn(folder: string) {
  return readCalls(join(folder, "debug.info"));
}
