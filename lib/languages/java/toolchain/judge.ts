import { join } from "node:path";
import { readTree } from "../../../../grammars/load.ts";
import { callProgram, findProgram } from "../../../system/programs.ts";
import type { SourceText, Verdict } from "../../../instrument/language.ts";
import { textToParse } from "../syntax/text_to_parse.ts";
import { inTemporaryFolder } from "../../../system/files.ts";

const PARSE_ONLY = [
  ...["-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-J-Xss64m", "-J-Duser.language=en"],
  ...["-XDshould-stop.ifError=INIT", "-proc:none"],
  // The class path is where javac looks for plugins.
  ...["-cp", ".", "-encoding", "UTF-8", "-nowarn", "-Xmaxerrs", "1000000", "-version"],
];

// No option stops javac 11 after parsing, but an error does, so a broken file goes last. Its error
// also shows that javac got through all the others.
const STOPPER = "#";

const ERROR = /^S(\d+)\.java:(\d+): error: (.*)$/gm;

/** Complaints about what another source level allows. */
const OF_THE_LEVEL =
  /preview feature|as of release|restricted identifier|underscore not allowed|not supported in -source/;

/** Syntax by the release that made it final: a node type, or a pattern of text. */
const NEWER_SYNTAX: [release: number, sign: string | RegExp][] = [
  [14, "switch_rule"],
  [14, "yield_statement"],
  [14, /\bcase\s[^:;]*,|[=(,]\s*switch\b|\breturn\s+switch\b/],
  [15, /"""/],
  [16, "record_declaration"],
  [16, /\binstanceof\s+(final\s+)?[\w$.]+(<.*>)?(\[\])*\s+[\w$]/],
  [17, /\bsealed\s/],
  [21, "record_pattern"],
  [21, "pattern"],
  [21, /\bcase\s+null\b/],
  [22, "underscore_pattern"],
  [25, /\bimport\s+module\s/],
];

/** Whether the grammar accepts a source, and finds syntax in it that a release did not have. */
function isNewerThan(release: number, source: SourceText): Promise<boolean> {
  return readTree("java", textToParse(source), (root) => {
    if (root.hasError) return false;
    const bareMain = root.namedChildren.some((node) =>
      node.childForFieldName("name")?.text === "main"
    );
    return (bareMain && release < 25) || NEWER_SYNTAX.some(([since, sign]) =>
      since > release &&
      (typeof sign === "string" ? root.descendantsOfType(sign).length > 0 : sign.test(source.text))
    );
  });
}

async function parseWith(
  javac: string,
  sources: SourceText[],
): Promise<{ code: number; said: string }> {
  return await inTemporaryFolder(async (cwd) => {
    const texts = [...sources.map(({ text }) => text), STOPPER];
    const names = texts.map((_, at) => `S${at}.java`);
    texts.forEach((text, at) => Deno.writeTextFileSync(join(cwd, names[at]), text));
    Deno.writeTextFileSync(join(cwd, "files"), names.join("\n"));
    const { code, stdout, stderr } = await callProgram(javac, [...PARSE_ONLY, "@files"], {
      cwd,
      env: { JDK_JAVAC_OPTIONS: "" },
    });
    return { code, said: stdout + stderr };
  });
}

/** Has one javac parse all the sources. It resolves no name, and runs no processor. */
export async function judge(sources: SourceText[]): Promise<Verdict[]> {
  const unjudged = (why: string): Verdict => ({ kind: "unjudged", why });
  const javac = findProgram(["javac"]);
  if (!javac) return sources.map(() => unjudged("javac is not on PATH"));

  const { code, said } = await parseWith(javac, sources);
  const release = Number(/^javac (?:1\.)?(\d+)/m.exec(said)?.[1]);
  const errors = [...said.matchAll(ERROR)];
  if (!(release >= 11)) return sources.map(() => unjudged("no javac 11 or later would start"));
  if (Number(errors.at(-1)?.[1]) !== sources.length) {
    return sources.map(() => unjudged(`javac ${release} failed with status ${code}`));
  }

  const otherLevel = unjudged(
    `it has syntax of another Java release than that of javac ${release}`,
  );
  const verdicts = sources.map((): Verdict => ({ kind: "valid" }));
  for (const [, index, line, cause] of errors) {
    const at = Number(index);
    if (verdicts[at]?.kind !== "valid") continue;
    const excused = OF_THE_LEVEL.test(cause) || await isNewerThan(release, sources[at]);
    verdicts[at] = excused ? otherLevel : { kind: "broken", line: Number(line), cause };
  }
  return verdicts;
}
