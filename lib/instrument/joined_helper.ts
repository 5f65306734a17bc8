// A runtime is kept as small files, and users get it as one.
import { RUNTIME_CONSTANTS, type RuntimeConstant } from "../format/limits.ts";

/** How a language's runtime is put together. */
export interface RuntimeParts {
  /** Opens the helper, and has the words `Ouroboros runtime helper` near its start. */
  head: string;
  /** One of the format's constants, as a declaration. */
  declare(...constant: RuntimeConstant): string;
  /** The files of the runtime, in order. */
  parts: string[];
  /** What a part needs only to stand alone, such as its imports. It has the flag `g`. */
  partOnly?: RegExp;
  /** Closes what `head` opened. */
  tail?: string;
}

/** The helper's text, with those of the format's constants that its parts mention. */
export function joinedHelper({ head, declare, parts, partOnly, tail }: RuntimeParts): string {
  const code = parts.map((part) => (partOnly ? part.replace(partOnly, "") : part).trim());
  const constants = RUNTIME_CONSTANTS
    .filter(([name]) => code.some((part) => part.includes(name)))
    .map((constant) => declare(...constant)).join("\n");
  return `${[head.trimEnd(), constants, ...code, tail ?? ""].filter(Boolean).join("\n\n")}\n`;
}
