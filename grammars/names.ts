/** Every tree-sitter grammar that ships with the tool. */
export const GRAMMAR_NAMES = [
  "python",
  "javascript",
  "typescript",
  "tsx",
  "c",
  "cpp",
  "go",
  "java",
  "csharp",
  "elixir",
] as const;

/** One of them. */
export type GrammarName = typeof GRAMMAR_NAMES[number];
