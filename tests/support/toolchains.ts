import { findProgram } from "../../lib/system/programs.ts";

const known = new Map<string, boolean>();

/** A version manager such as pyenv has a shim for every version, selected or not. */
function isUsable(program: string) {
  if (!known.has(program)) {
    const path = findProgram([program]);
    const isDeadShim = /\/shims\/python/.test(path ?? "") &&
      !new Deno.Command(path!, { args: ["--version"] }).outputSync().success;
    known.set(program, !!path && !isDeadShim);
  }
  return known.get(program);
}

/** Registers a test that needs programs. Without them it is skipped by name, or fails under CI. */
export function testWith(programs: string[], name: string, fn: () => void | Promise<void>) {
  const missing = programs.filter((program) => !isUsable(program));
  if (!missing.length) return Deno.test(name, fn);
  Deno.test({
    name: `${name} (needs ${missing.join(", ")})`,
    ignore: !Deno.env.get("OUROBOROS_NO_SKIP"),
    fn() {
      throw new Error(`${missing.join(", ")} not found, and no test may be skipped`);
    },
  });
}
