import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { shortHash } from "../../../instrument/text.ts";
import { entryAt, stampOf, writeAtomically } from "../../../system/files.ts";
import { callProgram } from "../../../system/programs.ts";
import { cacheFolder } from "../../../system/user_folders.ts";
import { RUN_RUNTIME } from "../emit/runtime.ts";

const COMPILE = `
Code.compiler_options(docs: false, debug_info: false)
modules = Code.compile_string(Base.decode64!(IO.read(:eof)), "ouroboros_runtime.ex")
built = :erlang.term_to_binary({{System.version(), System.otp_release()}, modules}, [:compressed])
IO.puts("built " <> Base.encode64(built))`;

/** The file that holds the runtime as this `elixir` compiles it, unless that fails. */
export async function builtRuntime(elixir: string): Promise<string | undefined> {
  const key = shortHash(RUN_RUNTIME + elixir + stampOf(Deno.statSync(elixir)), 8);
  const path = join(cacheFolder(), "ouroboros", "elixir", key);
  if (entryAt(path)) return path;
  // The working folder is on Erlang's code path, so it must not be the project's.
  const { stdout } = await callProgram(elixir, ["-e", COMPILE], {
    input: Buffer.from(RUN_RUNTIME).toString("base64"),
    cwd: dirname(elixir),
  });
  const built = /^built (\S+)/m.exec(stdout)?.[1];
  if (built) writeAtomically(path, Buffer.from(built, "base64"));
  return built && path;
}
