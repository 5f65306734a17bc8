import { extname } from "node:path";
import { ifPresent } from "../lib/system/files.ts";
import { callProgram } from "../lib/system/programs.ts";

/** A JSDoc comment with its line break, or nothing for no text. Each tag keeps one line. */
export function docComment(text: string, ...tags: string[]): string {
  const lines = [...text.match(/\S.{0,92}(?=\s|$)/g) ?? [], ...tags];
  if (lines.length < 2) return lines.length ? `/** ${lines[0]} */\n` : "";
  return `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */\n`;
}

/** Formats and saves a generated file. With `--check` it saves nothing, and fails on a stale file. */
export async function writeGenerated(file: URL, text: string): Promise<void> {
  const format = ["fmt", "--line-width=100", `--ext=${extname(file.pathname).slice(1)}`, "-"];
  const { code, stdout, stderr } = await callProgram(Deno.execPath(), format, { input: text });
  if (code !== 0) throw new Error(stderr);
  if (!Deno.args.includes("--check")) return Deno.writeTextFileSync(file, stdout);
  if (ifPresent(() => Deno.readTextFileSync(file)) !== stdout) {
    console.error(`${file.pathname} is stale. Run: deno task generate`);
    Deno.exit(1);
  }
}
