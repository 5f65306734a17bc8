import { findProgram } from "../../lib/system/programs.ts";

/** Registers a test that needs programs. Without them it is skipped by name, or fails under CI. */
export function testWith(programs: string[], name: string, fn: () => void | Promise<void>) {
  const missing = programs.filter((program) => !findProgram([program]));
  if (!missing.length) return Deno.test(name, fn);
  Deno.test({
    name: `${name} (needs ${missing.join(", ")})`,
    ignore: !Deno.env.get("OUROBOROS_NO_SKIP"),
    fn() {
      throw new Error(`${missing.join(", ")} not found, and no test may be skipped`);
    },
  });
}
