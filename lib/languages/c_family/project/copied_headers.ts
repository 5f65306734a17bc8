// A wrapped header finds the helper beside itself, which a copy that the build makes does not.
import { basename, join } from "node:path";
import { foldersAbove, ifPresent } from "../../../system/files.ts";
import type { Fault, Source } from "../../../instrument/language.ts";

const CMAKE_COPY = /(?:\bfile\s*\(\s*COPY|\bconfigure_file\s*\(|-E\s+copy)[^)]*/gi;

/** Faults a header that a CMakeLists.txt above it copies by name. */
export function copyingFault({ path, root, plan, extension }: Source): Fault | undefined {
  if (!path || plan.disposable || !extension.startsWith(".h")) return undefined;
  const isCopied = foldersAbove(path, root).slice(0, root ? undefined : 3)
    .map((folder) => ifPresent(() => Deno.readTextFileSync(join(folder, "CMakeLists.txt"))))
    .flatMap((script) => script?.match(CMAKE_COPY) ?? [])
    .some((command) => command.split(/[\s"(/]+/).includes(basename(path)));
  const cause = "CMakeLists.txt copies this header away from the helper. Use `run`";
  return isCopied ? { line: 0, cause } : undefined;
}
