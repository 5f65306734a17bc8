import { Buffer } from "node:buffer";
import { basename, join, resolve } from "node:path";
import { orRefusal, Refusal, refusals } from "../refusal.ts";
import { callProgram } from "../system/programs.ts";
import { unwrapSource } from "../workspace/in_place.ts";
import { languageOfPath, readSourceFile } from "../workspace/source_files.ts";
import { findClangProgram, requireVersion } from "./programs.ts";
import { findCTarget, type Tree, treeOf } from "./tree.ts";
import { inTemporaryFolder } from "../system/files.ts";

/** One finding of clang-tidy. */
export interface Diagnostic {
  file: string;
  line: number;
  column: number;
  severity: "error" | "warning";
  message: string;
  check: string;
}

/** The findings in one file. */
export interface Lint {
  path: string;
  language: string;
  tool: string;
  checks: string;
  diagnostics: Diagnostic[];
  counts: { error: number; warning: number };
  filtered_instrumentation_noise: number;
  filtered_out_of_file: number;
  note?: string;
}

const FINDING = /^(.+?):(\d+):(\d+): (?:fatal )?(warning|error): (.*) \[([^\]]+)\]\r?$/gm;

/** `--vfsoverlay` and the present shape of its output. */
const OLDEST_CLANG_TIDY = 12;

/** The plain bytes of each wrapped file in the tree. */
async function plainVersions({ files }: Tree): Promise<Map<string, Uint8Array>> {
  const plain = new Map<string, Uint8Array>();
  for (const path of files) {
    if (!Buffer.from(Deno.readFileSync(path)).includes("/*<o")) continue;
    const result = await orRefusal(() => unwrapSource(readSourceFile(path)));
    if (!(result instanceof Refusal) && result.helpers) plain.set(path, result.bytes);
  }
  return plain;
}

/** Writes an overlay that shows clang-tidy these bytes at those paths, and gives its flag. */
function overlayFlag(folder: string, plain: Map<string, Uint8Array>): string {
  const roots = [...plain].map(([name, bytes], at) => {
    Deno.writeFileSync(join(folder, String(at)), bytes);
    return { type: "file", name, "external-contents": join(folder, String(at)) };
  });
  const overlay = join(folder, "overlay.json");
  Deno.writeTextFileSync(
    overlay,
    JSON.stringify({ version: 0, "use-external-names": false, roots }),
  );
  return `--vfsoverlay=${overlay}`;
}

/**
 * Lints a file as the user wrote it, even if it is wrapped: our text would hide some findings from
 * the analyzer as well as add others. The wrapped text is linted too, to count what it adds.
 */
export async function lintFile(named: string, checks: string, signal?: AbortSignal): Promise<Lint> {
  const target = findCTarget(named), { path } = target;
  if (target.isFolder) throw refusals.folderToLint(path);
  const tidy = requireVersion(
    await findClangProgram("clang-tidy"),
    "clang-tidy",
    OLDEST_CLANG_TIDY,
    "lint_file",
  );
  const tree = treeOf(target);

  const run = async (...more: string[]): Promise<Diagnostic[]> => {
    // An empty configuration keeps a .clang-tidy file from adding arguments of its own.
    const options = [
      "--quiet",
      "--config={}",
      "--header-filter=.*",
      `--checks=-*,${checks}`,
      ...more,
    ];
    const args = [...options, path, "--", ...tree.argumentsFor(path).slice(1)];
    const { code, stdout, stderr } = await callProgram(tidy.path, args, { cwd: tree.root, signal });
    signal?.throwIfAborted();
    const found = [...stdout.matchAll(FINDING)].map((
      [, file, line, column, severity, message, check],
    ) => ({
      file: resolve(tree.root, file),
      line: Number(line),
      column: Number(column),
      severity: severity as Diagnostic["severity"],
      message,
      check,
    }));
    if (code === 0 || found.length) return found;
    throw refusals.clangTidyFailed((stderr || stdout).trim().split("\n")[0]);
  };

  const plain = await plainVersions(tree);
  const [onDisk, asWritten = onDisk] = await inTemporaryFolder((folder) =>
    Promise.all([run(), plain.size ? run(overlayFlag(folder, plain)) : undefined])
  );

  const identity = ({ file, check, message }: Diagnostic): string => `${file} ${check} ${message}`;
  const own = new Set(asWritten.map(identity));
  const diagnostics = asWritten.filter(({ file }) => file === path);
  const brokenHeader = asWritten.find(({ file, severity }) =>
    file !== path && severity === "error"
  );
  const count = (wanted: string): number =>
    diagnostics.filter(({ severity }) => severity === wanted).length;
  const note = [
    !tree.database && "No compile_commands.json was found, so flags were guessed.",
    brokenHeader &&
    `Findings may be missing: ${brokenHeader.file}:${brokenHeader.line}: ${brokenHeader.message}.`,
  ].filter(Boolean).join(" ");
  return {
    path,
    language: languageOfPath(path)!.name,
    tool: basename(tidy.path),
    checks,
    diagnostics,
    counts: { error: count("error"), warning: count("warning") },
    filtered_instrumentation_noise: onDisk.filter((finding) => !own.has(identity(finding))).length,
    filtered_out_of_file: asWritten.length - diagnostics.length,
    ...(note && { note }),
  };
}
