// The source only gains marks and placeholders. The helper's macros rewrite them as it compiles.
import type { Chosen, Edit, ParsedSource } from "../../../instrument/language.ts";
import {
  type About,
  described,
  firstClauseMark,
  laterClauseMark,
  literal,
  loaderMark,
} from "./marks.ts";
import type { Placement } from "../project/facts.ts";
import type { ElixirSite, Place } from "../syntax/bodies.ts";
import { whyOutOfReach } from "../syntax/locate.ts";

type Source = ParsedSource<Placement>;

function aboutOf(source: Source, { site, capture, ref }: Chosen<ElixirSite>): About {
  const probes = `[ref: "${ref}", name: ${literal(site.name)}, last: ${site.lastLine}, ` +
    `state: ${capture.state}, flow: :${capture.flow}, block: ${
      site.block ? `:${site.block}` : "nil"
    }, ` +
    (site.block ? `statements: [${site.statementLines ?? ""}], ` : "") +
    `watch: [${capture.watch.map(literal).join(", ")}]]`;
  const about = { file: source.label, line: site.line, params: site.params };
  return source.plan.disposable ? { ...about, probes } : about;
}

function placeholders(source: Source, chosen: Chosen<ElixirSite>[]): Edit[] {
  const { module } = source.facts, sites = new Set(chosen.map(({ site }) => site));
  const isInsideChosen = ({ outer }: ElixirSite): boolean =>
    !!outer && (sites.has(outer) || isInsideChosen(outer));
  return chosen.flatMap((each) => {
    const { site, capture } = each, [word, facts] = described(capture, aboutOf(source, each));
    const mark = `{:${word}, ${facts}}`, probe = `require ${module}; ${module}.probe(${mark}`;
    const isNested = isInsideChosen(site), last = site.places.at(-1);
    const textOf = (place: Place): string =>
      ({
        step: ` __ouroboros_step__(${place.line}); `,
        condition: ` __ouroboros_branch__(${place.line}, (`,
        function: isNested ? ` __ouroboros_fn__(${mark}, ` : ` (${probe}, `,
        open: " (",
        close: place === last && site.outer && !isNested ? "))" : ")",
        block: ` ${probe}) do `,
        end: " end ",
      })[place.kind];
    const ends = site.isAnonymous ? [site.places[0], last!] : [];
    return (capture.flow === "none" ? ends : site.places).map((place) => ({
      ...place,
      text: textOf(place),
      entry: place === ends[0] ? capture : undefined,
    }));
  }).sort((a, b) => a.order - b.order);
}

/** The edits that wrap `chosen`. Under `run`, a file of tests loads the helper in any case. */
export function edits(source: Source, chosen: Chosen<ElixirSite>[]): Edit[] {
  const { module, relativePath, project } = source.facts;
  const hasTests = source.plan.disposable && source.extension === ".exs" &&
    /^[^#"\n]*\bExUnit\.(start|Case)\b/m.test(source.text) && !whyOutOfReach(source);
  if (!chosen.length && !hasTests) return [];
  const firstStatement = source.tree.namedChildren.find((node) => !node.isExtra)!;
  const loader = loaderMark(relativePath, project && module) +
    (hasTests ? `apply(${module}, :start, []); ` : "");
  const marks = chosen.flatMap((each) =>
    each.site.clauses.map((at, index): Edit =>
      // A later clause finds its function by a line, which two may share. Probes cannot risk that.
      index === 0 || source.plan.disposable
        ? {
          at,
          text: firstClauseMark(module, each.capture, aboutOf(source, each)),
          entry: index ? undefined : each.capture,
        }
        : { at, text: laterClauseMark(module, each.site.line) }
    )
  );
  return [
    { at: firstStatement.startIndex, text: loader },
    ...marks,
    ...placeholders(source, chosen),
  ];
}
