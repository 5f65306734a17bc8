import { distance } from "fastest-levenshtein";
import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";

const MOST_OFFERED = 5;

/** Says that nothing of a kind has this name, and offers the nearest of those there are. */
export function offerNames(kind: string, asked: string, known: Iterable<string>): string {
  const wanted = asked.slice(0, 200).toLowerCase();
  // A name is as near as the nearest of its parts, since a part is what people ask by.
  const apart = (name: string): number =>
    Math.min(...[name, ...name.split(/[./:\s]+/)].map((part) => distance(wanted, part)));
  const nearest = [...new Set(known)].map((name) => ({ name, apart: apart(name.toLowerCase()) }))
    .sort((one, other) => one.apart - other.apart).slice(0, MOST_OFFERED)
    .filter(({ apart }, _, [best]) => apart <= best.apart + 2).map(({ name }) => clip(name, 160));
  const offer = nearest.length > 0 ? ` The nearest: ${nearest.join(", ")}.` : "";
  return printable(`No recorded ${kind} matches ${JSON.stringify(clip(asked, 100))}.${offer}`);
}
