import { distance } from "fastest-levenshtein";

/** One spelling for every language: `(*Cart).Total`, `Cart::Total` and `Cart.Total` are alike. */
function dotted(name: string): string {
  return name
    .replace(/\(\*?([^()]+)\)\./, "$1.")
    .replaceAll("::", ".")
    .replaceAll("<locals>.", "");
}

function withoutArity(name: string): string {
  return name.replace(/\/\d+$/, "");
}

/** Whether `asked` is the qualified name, or its last parts. */
export function namesFunction(asked: string, qualified: string): boolean {
  const ending = `.${dotted(asked)}`, whole = `.${dotted(qualified)}`;
  return whole.endsWith(ending) || withoutArity(whole).endsWith(ending);
}

/** Up to five of `known` that `asked` may have meant, the nearest first. */
export function nearNames(asked: string, known: string[]): string[] {
  const lastPart = (name: string): string =>
    withoutArity(dotted(name)).split(".").at(-1)!.toLowerCase();
  const wanted = lastPart(asked);
  return [...new Set(known)]
    .map((name) => ({ name, last: lastPart(name), apart: distance(wanted, lastPart(name)) }))
    .filter(({ last, apart }) => apart <= Math.max(2, wanted.length / 3) || last.includes(wanted))
    .sort((a, b) => a.apart - b.apart)
    .slice(0, 5)
    .map(({ name }) => name);
}
