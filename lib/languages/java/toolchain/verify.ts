// Only a watch is checked. The project's libraries are not at hand, so other errors mean nothing.
import { basename, dirname, join, resolve } from "node:path";
import type { Fault, Source } from "../../../instrument/language.ts";
import { inTemporaryFolder, writeChanged } from "../../../system/files.ts";
import { callProgram } from "../../../system/programs.ts";
import { helpers, slashed } from "../emit/helper.ts";
import { WATCH_END, WATCH_START } from "../emit/probes.ts";
import type { JavaFacts } from "../project/facts.ts";
import { packageOf } from "../syntax/package.ts";
import { jdkTool, QUICK_START } from "./recording_jar.ts";

const CHECK_ONLY = [
  ...["-J-Duser.language=en", "-proc:none", "-implicit:none", "-encoding", "UTF-8", "-nowarn"],
  ...[
    "-XDshould-stop.ifError=FLOW",
    "-XDcompilePolicy=simple",
    "-Xmaxerrs",
    "100000",
    "-cp",
    ".",
    "-d",
    ".",
  ],
];

/** A file, a line, a message, the text of that line, and a caret under the place. */
const ERROR = /^(.*\.java):(\d+): error: (.*)\r?\n(.*)\r?\n(\s*)\^(?:\s+symbol: +(.*))?/gm;

/** The watches that do not compile. */
export async function verify(plain: Source<JavaFacts>, wrapped: string): Promise<Fault[]> {
  const javac = wrapped.includes(WATCH_START) && plain.path && jdkTool("javac");
  if (!javac) return [];
  return await inTemporaryFolder(async (cwd) => {
    const name = basename(plain.path!), [helper] = helpers(plain);
    const texts = { [name]: wrapped, [basename(helper.path)]: helper.text };
    writeChanged(cwd, texts);
    const up = packageOf(plain.text).split(".").filter(Boolean).map(() => "..");
    const root = slashed(resolve(dirname(plain.path!), ...up));
    const roots = [root, root.replace(/\/src\/[^/]+\/java$/, "/src/main/java")];
    const sourcePath = roots.join(Deno.build.os === "windows" ? ";" : ":");
    const args = [...QUICK_START, ...CHECK_ONLY, "-sourcepath", sourcePath, ...Object.keys(texts)];
    const { stderr } = await callProgram(javac, args, { cwd, env: { JDK_JAVAC_OPTIONS: "" } });
    const errors = [...stderr.matchAll(ERROR)].filter(([, file]) => join(file) === name);
    // A library may supply members that the sources do not show.
    const mayHaveMore = plain.text.includes("lombok") ||
      errors.some(([, , , , text]) => /\bextends\b|import static .*\*/.test(text));
    return errors.filter(([, , , , text, indent, symbol]) =>
      text.lastIndexOf(WATCH_START, indent.length) >
        text.lastIndexOf(WATCH_END, indent.length - 2) &&
      !(symbol && mayHaveMore)
    ).map(([, , line, cause, , , symbol]) => ({
      line: Number(line),
      cause: symbol ? `${cause} (${symbol})` : cause,
    }));
  });
}
