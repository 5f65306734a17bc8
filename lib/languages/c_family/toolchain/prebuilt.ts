// Compiling the recorder takes longer than compiling most files. So it is compiled once for this
// user, and each translation unit gets the assembly.
import { join } from "node:path";
import { shortHash } from "../../../instrument/text.ts";
import { ifPresent, writeAtomically } from "../../../system/files.ts";
import { callProgram, findProgram } from "../../../system/programs.ts";
import { cacheFolder } from "../../../system/user_folders.ts";
import { literal } from "../emit/literals.ts";
import { helperTexts } from "../emit/runtime.ts";

/** What any x86-64 program or library can hold, and both gcc's and clang's assemblers read. */
const FLAGS =
  "-x c -DOURO_RECORDER_ALONE -S -O1 -mstringop-strategy=vector_loop -fPIC -w -fno-stack-protector -fno-asynchronous-unwind-tables -fno-ident -o - -"
    .split(" ");

async function assembly(): Promise<string | undefined> {
  const source = helperTexts(true)["ouroboros_runtime.h"], compiler = findProgram(["gcc"]);
  if (Deno.build.os !== "linux" || Deno.build.arch !== "x86_64" || !compiler) return undefined;
  const path = join(cacheFolder(), "ouroboros", `c-recorder-${shortHash(source + FLAGS, 8)}.s`);
  const known = ifPresent(() => Deno.readTextFileSync(path));
  if (known) return known;
  const { code, stdout } = await callProgram(compiler, FLAGS, {
    input: source,
    env: { C_INCLUDE_PATH: "" },
  });
  if (code !== 0) return undefined;
  // Its labels must not meet those of the file that includes it.
  const text = stdout.replace(/^\t\.file\t.*\n/gm, "").replace(
    /(?<![\w"])\.L(?=[A-Z]*\d)/g,
    ".Louro",
  );
  writeAtomically(path, text);
  return text;
}

/** The header that gives wrapped files the recorder; empty where they must compile it themselves. */
export async function prebuiltHeader(): Promise<string> {
  const text = await assembly();
  // With link-time optimisation, several units' copies come to stand in one file.
  const once =
    `.ifndef .Louro_here\n.pushsection .text\n.Louro_here:\n${text}.popsection\n.endif\n`;
  return !text ? "" : `#pragma GCC system_header
#if defined(__x86_64__) && defined(__LP64__) && defined(__linux__)
#define OURO_ASSEMBLY ${literal(once).replaceAll("\\012", "\\n").replaceAll("\\011", " ")}
#endif
`;
}
