import type { Chosen, Edit, Language, ParsedSource } from "../../instrument/language.ts";
import { judge } from "./judge.ts";
import { type ElixirSite, locate } from "./locate.ts";
import { firstClauseMark, laterClauseMark, loaderMark, statementMarks } from "./marks.ts";
import { helperOf, placementOf } from "./project.ts";

// The source only gains marks. The helper's macros rewrite each marked clause as it compiles.
function edits(source: ParsedSource, chosen: Chosen<ElixirSite>[]): Edit[] {
  const { module, relativePath, project } = placementOf(source);
  const firstStatement = source.tree.namedChildren.find((node) => !node.isExtra)!;
  const loader = loaderMark(relativePath, project && module);
  const marks = chosen.flatMap(({ site, capture }) => {
    const about = { file: source.label, line: site.line, params: site.params };
    return site.clauses.map((at, index): Edit =>
      index === 0
        ? { at, text: firstClauseMark(module, capture, about), entry: capture }
        : { at, text: laterClauseMark(module, site.line) }
    );
  });
  return [{ at: firstStatement.startIndex, text: loader }, ...marks];
}

/** Elixir, from 1.14 on. */
export const language: Language<ElixirSite> = {
  grammar: () => "elixir",
  locate,
  edits,
  marks: statementMarks,
  judge,
  grammarIsReliable: true,
  helpers: (source) => [helperOf(source)],
};
