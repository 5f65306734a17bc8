// What is printed beside one line of a call's source.
import { printable } from "../../system/printable.ts";
import type { Call } from "../../trace/index/call.ts";
import { stateOf } from "../../trace/index/details.ts";
import type { AnnotatedLine, AnnotatedSource } from "../../trace/query/annotated_source.ts";
import { contrast, FULL_WIDTH, showValue } from "../call_phrases.ts";
import type { CallPrinter } from "../call_text.ts";

/** The first two and the last, or all of up to four. */
function ends<Item>(items: Item[]): (Item | undefined)[] {
  return items.length <= 4 ? items : [items[0], items[1], undefined, items.at(-1)];
}

function showConditions({ visits, hits }: AnnotatedLine): string[] {
  const ways = visits.flatMap(({ condition }) => condition ?? []);
  if (new Set(ways).size < 2) return ways.slice(0, 1).map(String);
  if (ways.length === hits && hits <= 6) return [ways.join(", ")];
  const taken = ways.filter(Boolean).length;
  const share = ways.length === hits ? `true ${taken} times` : "both ways";
  return [`${share}, last ${ways.at(-1)}`];
}

function showLocals({ visits }: AnnotatedLine, width: number): string[] {
  const byName = Map.groupBy(visits.flatMap(({ values }) => values), ([name]) => name);
  return [...byName].map(([name, pairs]) => {
    const share = pairs.length > 1 ? 0.7 : 1.5;
    let before: string | undefined;
    const shown = ends(pairs.map(([, value]) => value)).map((value) => {
      if (value === undefined) return "…";
      const earlier = before;
      before = value;
      return earlier ? contrast(earlier, value, width * share)[1] : showValue(value, width, share);
    });
    return `${printable(name)}=${shown.join(" ⇢ ")}`;
  });
}

function showCallees(line: AnnotatedLine, printer: CallPrinter, width: number): string[] {
  const callees = line.visits.flatMap((visit) => visit.callees);
  const kept = new Set(line.visits.flatMap(({ values }) => values.map(([, value]) => value)));
  const show = (call: Call): string => {
    const own = printer.name(call).replace(/^.*\.(?=\w+$)/, "");
    const name = line.text.includes(own) ? own : printer.name(call);
    const isKept = call.outcome === "result" && kept.has(printer.trace.outcomeOf(call));
    return name + printer.arguments(call, width) + (isKept ? "" : printer.outcome(call, width));
  };
  const groups = [...Map.groupBy(callees, ({ definition }) => definition).values()];
  const most = width >= FULL_WIDTH ? 8 : 3;
  const shown = groups.slice(-most).flatMap((calls) => {
    const [first, last] = [show(calls[0]), show(calls.at(-1)!)];
    if (calls.length === 1) return [last];
    if (calls.length === 2 && first !== last) return [first, last];
    return [`${calls.length} calls, last ${last}`];
  });
  return groups.length > most ? ["…", ...shown] : shown;
}

function showLeaving({ call }: AnnotatedSource, printer: CallPrinter, width: number): string[] {
  if (call.outcome === "in_flight") return ["last reached"];
  const locals = stateOf(printer.trace, call).locals;
  return [
    call.outcome === "raised" ? "raised" : "returned",
    ...(printer.trace.index.steps.has(call.key) ? [] : locals)
      .map(([name, value]) => `${printable(name)}=${showValue(value, width)}`),
  ];
}

/** Rounds, conditions, callees and locals, with each value cut to about `width`. */
export function notesOf(
  source: AnnotatedSource,
  line: AnnotatedLine,
  printer: CallPrinter,
  width: number,
): string {
  const notes = [
    ...showConditions(line),
    ...showCallees(line, printer, width),
    ...showLocals(line, width),
    ...(line.line === source.lastLine ? showLeaving(source, printer, width) : []),
  ].join("; ");
  return (line.hits ?? 0) > 1 ? `×${line.hits} ${notes}`.trimEnd() : notes;
}
