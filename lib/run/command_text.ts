import { resolve } from "node:path";
import { startOf } from "../system/compiled.ts";
import { entryAt, isWithin } from "../system/files.ts";
import { languageOfPath } from "../workspace/source_files.ts";

const TASK_FILES: Record<string, string[]> = {
  make: ["GNUmakefile", "makefile", "Makefile"],
  just: ["justfile"],
  task: ["Taskfile.yml"],
};
const SCRIPT_BYTES = 1 << 16;

/** A command with the project's scripts and task files that it names: a hint of what it will do. */
export function commandText(project: string, command: string[]): string {
  const words = new Set(command.flatMap((word) => word.split(/[\s;&|()"']+/)));
  const scripts = [...words].filter((word) => word.length < 200 && !languageOfPath(word))
    .flatMap((word) => Object.hasOwn(TASK_FILES, word) ? TASK_FILES[word] : [word])
    .map((word) => resolve(project, word))
    .filter((path) => isWithin(path, project) && entryAt(path)?.isFile)
    .map((path) => startOf(path, SCRIPT_BYTES));
  return [command.join(" "), ...scripts.filter((text) => !text.includes("\0"))].join("\n");
}
