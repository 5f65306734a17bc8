// What is printed beside one line of a call's source.
import { printable } from "../../system/printable.ts";
import type { Call } from "../../trace/index/call.ts";
import type { AnnotatedLine, AnnotatedSource } from "../../trace/query/annotated_source.ts";
import { contrast, FULL_WIDTH, showValue } from "../call_phrases.ts";
import type { CallPrinter } from "../call_text.ts";
import { changedPart } from "../value_text.ts";

/** A shorter value is always shown whole. */
const SHORT_VALUE = 32;
const LOOP = /^\s*(async )?(for|foreach|while)\b/;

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

function showLocals({ visits, hits = 0 }: AnnotatedLine, width: number): string[] {
  const byName = Map.groupBy(visits.flatMap(({ values }) => values), ({ name }) => name);
  return [...byName].map(([name, changes]) => {
    const room = width * (changes.length > 1 ? 0.7 : 1.5);
    const shown = ends(changes).map((change) => {
      if (!change) return "…";
      const { value, before } = change;
      if (before === undefined || value.length < SHORT_VALUE) return showValue(value, room);
      const part = changedPart(before, value);
      return part === value ? contrast(before, value, room)[1] : showValue(part, room);
    });
    // Locals need not be read in the rounds that were folded away.
    const mayGoOn = hits > visits.length && !visits.at(-1)!.values.includes(changes.at(-1)!);
    return `${printable(name)}=${[...shown, ...mayGoOn ? ["…"] : []].join(" ⇢ ")}`;
  });
}

function showCallees(
  caller: Call,
  line: AnnotatedLine,
  printer: CallPrinter,
  width: number,
): string[] {
  const callees = line.visits.flatMap((visit) => visit.callees);
  const kept = line.visits.flatMap(({ values }) => values.map(({ value }) => value));
  const show = (call: Call): string => {
    const own = printer.name(call).replace(/^.*\.(?=\w+$)/, "");
    const name = line.text.includes(own) ? own : printer.name(call);
    const outcome = printer.trace.outcomeOf(call);
    const isKept = call.outcome === "result" && !call.hasFailed &&
      kept.some((value) =>
        value === outcome || (value.length > SHORT_VALUE && outcome.includes(value))
      );
    const isPassedOn = call.outcome === "raised" && outcome === printer.trace.outcomeOf(caller);
    // What a callee changed shows in the locals, if any changed.
    const told = kept.length ? printer.ending(call, width) : printer.outcome(call, width);
    const ending = isKept ? "" : isPassedOn ? " raised" : told;
    return name + printer.arguments(call, width * 0.75) + ending;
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

function showLeaving(
  { call, hasSteps }: AnnotatedSource,
  { visits }: AnnotatedLine,
  printer: CallPrinter,
  width: number,
): string[] {
  if (call.outcome === "in_flight") return ["last reached"];
  const last = visits.flatMap(({ callees }) => callees).sort((a, b) => a.entry - b.entry).at(-1);
  const isPassedOn = last?.outcome === "raised";
  const raised = call.outcome === "raised" && !isPassedOn ? ["raised here"] : [];
  if (hasSteps) return raised;
  return [
    ...(call.outcome === "raised" ? raised : ["returned here"]),
    ...printer.state(call).locals.map(([name, value]) =>
      `${printable(name)}=${showValue(value, width)}`
    ),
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
    ...showCallees(source.call, line, printer, width),
    ...showLocals(line, width),
    ...(line.line === source.lastLine ? showLeaving(source, line, printer, width) : []),
  ].join("; ");
  // A loop's header is also passed on the way in or out, so its rounds are counted in its body.
  const isLoop = LOOP.test(line.text);
  const body = isLoop
    ? source.lines.find((each) => each.line > line.line && each.isStatement)
    : line;
  const times = Math.min(line.hits ?? 0, body?.hits ?? 0);
  return times > 1 || (isLoop && line.hits) ? `×${times} ${notes}`.trimEnd() : notes;
}
