// The recorder of `run` is compiled once for all projects.
import { dirname, join } from "node:path";
import { shortHash } from "../../../instrument/text.ts";
import { entryAt, removeTree } from "../../../system/files.ts";
import { callProgram, findProgram } from "../../../system/programs.ts";
import { RECORDING } from "../emit/runtime.ts";
import { sharedFolder } from "../project/facts.ts";

/** The optimising compiler would take most of so short a run. */
export const QUICK_START = ["-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"];

// Mockito borrows the agent's rights.
const MANIFEST = `Premain-Class: ouroboros.Recording$Agent
Can-Redefine-Classes: true
Can-Retransform-Classes: true
Can-Set-Native-Method-Prefix: true
`;

/** A program of the JDK, from `PATH` or else `JAVA_HOME`. */
export function jdkTool(name: string): string | undefined {
  const home = Deno.env.get("JAVA_HOME"), javac = findProgram(["javac"]);
  const folders = [
    ...(home ? [join(home, "bin")] : []),
    ...(javac ? [dirname(Deno.realPathSync(javac))] : []),
  ];
  return findProgram([name]) ?? findProgram([name], folders);
}

/** The jar's path, or why there is none. */
export async function recordingJar(): Promise<{ jar: string } | { failure: string }> {
  const jar = join(sharedFolder(), `${shortHash(RECORDING + MANIFEST, 8)}.jar`);
  if (entryAt(jar)) return { jar };
  Deno.mkdirSync(sharedFolder(), { recursive: true, mode: 0o700 });
  const cwd = Deno.makeTempDirSync({ dir: sharedFolder() });
  try {
    Deno.writeTextFileSync(join(cwd, "Recording.java"), RECORDING);
    Deno.writeTextFileSync(join(cwd, "manifest"), MANIFEST);
    for (
      const [name, ...args] of [
        ["javac", "--release", "8", "-proc:none", "-cp", ".", "-d", ".", "Recording.java"],
        ["jar", "cfm0", "built.jar", "manifest", "ouroboros"],
      ]
    ) {
      const program = jdkTool(name);
      if (!program) return { failure: `${name} is not on PATH, nor in JAVA_HOME` };
      const { code, stderr } = await callProgram(program, [...QUICK_START, ...args], {
        cwd,
        env: { JDK_JAVAC_OPTIONS: "" },
      });
      if (code) return { failure: `${name} of JDK 11 or later is needed: ${stderr.slice(0, 200)}` };
    }
    Deno.renameSync(join(cwd, "built.jar"), jar);
    return { jar };
  } finally {
    removeTree(cwd);
  }
}
