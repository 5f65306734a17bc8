import core from "../../../../runtimes/c/ouroboros_runtime.h" with { type: "text" };
import cpp from "../../../../runtimes/cpp/ouroboros_runtime.hpp" with { type: "text" };
import { lex } from "../syntax/tokens.ts";

const SOURCES = { "ouroboros_runtime.h": core, "ouroboros_runtime.hpp": cpp };

/** The file name of a helper. Each includes the other where it must, since C may be built as C++. */
export type HelperName = keyof typeof SOURCES;

/** Keeps a program's `#define N 10` or `#define int long` from reaching a helper's own words. */
function shielded(text: string): string {
  const words = lex(text).tokens.filter((token) => token.word).map((token) => token.text);
  const names = [...new Set(words)].filter((name) => !/^(ouro|__)/i.test(name));
  const each = (lines: (name: string) => string): string => names.map(lines).join("");
  return text
    .replace(
      /set aside from here.*\n/,
      `$&${each((name) => `#pragma push_macro("${name}")\n#undef ${name}\n`)}`,
    )
    .replace(/back from here.*\n/, `$&${each((name) => `#pragma pop_macro("${name}")\n`)}`);
}

let texts: [name: string, text: string][] | undefined;

/** The name and text of each helper. */
export function helperTexts(): [name: string, text: string][] {
  return texts ??= Object.entries(SOURCES).map(([name, text]) => [name, shielded(text)]);
}
