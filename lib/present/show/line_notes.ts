// What is printed beside one line of a call's source.
import { printable } from "../../system/printable.ts";
import { argumentsGiven } from "../../trace/index/details.ts";
import type { Call } from "../../trace/index/call.ts";
import type { AnnotatedLine, AnnotatedSource } from "../../trace/query/annotated_source.ts";
import { contrast, FULL_WIDTH, showValue } from "../call_phrases.ts";
import type { CallPrinter } from "../call_text.ts";
import { asPath, changedPart, fieldsUsed } from "../value_text.ts";

/** A shorter value is always shown whole. */
const SHORT_VALUE = 32;
const LOOP = /^\s*(async )?(for|foreach|while)\b/;

/** A value that tells only its type. */
const OPAQUE = /^((?:[&*]*[\w.]+\(|\w+=)+…\)+(, …\))*|func|<(function|module) .*|\[Function.*)$/;
/** Go's declaration without a value. */
const ZEROED = /^\s*var \w+(, \w+)* [^=;,]+$/;
const HASHES = /\.(__hash__|hashCode|GetHashCode)$/;
const NO_RESULT = /^ → (None|undefined|void)(?=;|$)/;

/** What the reader of a listing has before them, which a terse note does not repeat. */
export interface Known {
  /** The identifiers of its code. */
  words: ReadonlySet<string>;
  /** Those of its parameters and locals. */
  values: ReadonlySet<string>;
}

/** The identifiers of some code. */
export function wordsIn(code: string): Set<string> {
  return new Set(code.match(/[A-Za-z_$][\w$]*/g));
}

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

/** Whether a value is spelled in a line's text as what is assigned. */
function isSpelled(value: string, text: string): boolean {
  const bare = (code: string): string => code.replace(/\s/g, "").replace(/["`]/g, "'");
  return bare(text).replace(/;$/, "").endsWith(`=${bare(value)}`);
}

function showLocals(line: AnnotatedLine, width: number, known?: Known): string[] {
  const { visits, hits = 0, text } = line;
  const byName = Map.groupBy(visits.flatMap(({ values }) => values), ({ name }) => name);
  return [...byName].flatMap(([name, changes]) => {
    const room = width * (changes.length > 1 ? 0.7 : 1.5);
    const parts = changes.map(({ value, before }) => {
      const isWhole = before === undefined || value.length < SHORT_VALUE;
      const part = isWhole ? value : changedPart(before, value);
      if (part === value && !isWhole) return [name, contrast(before, value, room)[1]];
      if (!known) return [name, part];
      if (isWhole) return [name, fieldsUsed(value, known.words)];
      return asPath(name, fieldsUsed(part, wordsIn(text)));
    });
    const isIdle = ([, value]: string[]): boolean =>
      OPAQUE.test(value) || isSpelled(value, text) || `${name}=${value}` === "err=nil";
    if (known && (ZEROED.test(text) || parts.every(isIdle))) return [];
    const shown = ends(parts).map((part) => part && [part[0], showValue(part[1], room)]);
    const steps = shown.map((part, at) =>
      !part
        ? "…"
        : part[0] === shown.slice(0, at).findLast(Boolean)?.[0]
        ? part[1]
        : `${printable(part[0])}=${part[1]}`
    );
    // Locals need not be read in the rounds that were folded away.
    const mayGoOn = hits > visits.length && !visits.at(-1)!.values.includes(changes.at(-1)!);
    return [...steps, ...mayGoOn ? ["…"] : []].join(" ⇢ ");
  });
}

function showCallees(
  caller: Call,
  line: AnnotatedLine,
  printer: CallPrinter,
  width: number,
  known?: Known,
): string[] {
  const { trace } = printer,
    callees = line.visits.flatMap((visit) => visit.callees)
      .filter((call) => !known || call.hasFailed || !HASHES.test(printer.name(call)));
  const kept = line.visits.flatMap(({ values }) => values.map(({ value }) => value));
  const show = (call: Call, isOnly?: boolean): string => {
    const own = printer.name(call).replace(/\.(__init__|constructor)$/, "")
      .replace(/^.*\.(?=\w+$)/, "");
    const isNamed = line.text.includes(own), name = isNamed ? own : printer.name(call);
    const outcome = trace.outcomeOf(call);
    const isKept = call.outcome === "result" && !call.hasFailed &&
      kept.some((value) =>
        value === outcome || (value.length > SHORT_VALUE && outcome.includes(value))
      );
    const isPassedOn = call.outcome === "raised" && outcome === trace.outcomeOf(caller);
    // What a callee changed shows in the locals, if any changed.
    const told = kept.length ? printer.ending(call, width) : printer.outcome(call, width);
    const ending = isKept ? "" : isPassedOn ? " raised" : told;
    if (!known) return name + printer.arguments(call, width * 0.75) + ending;
    const values = argumentsGiven(trace, call);
    const isPlain = isOnly && isNamed &&
      values.every(({ value }) => known.values.has(value) || line.text.includes(value));
    const news = ending.replace(NO_RESULT, "");
    if (isPlain && outcome.toLowerCase() === `${line.visits[0].condition}`) return "";
    if (isPlain) return news && `${name}(${values.length ? "…" : ""})${news}`;
    return name + printer.arguments(call, width * 0.75, { fields: known.words }) + news;
  };
  const groups = [...Map.groupBy(callees, ({ definition }) => definition).values()];
  const most = width >= FULL_WIDTH ? 8 : known ? 2 : 3;
  const shown = groups.slice(-most).flatMap((calls) => {
    if (calls.length === 1) return show(calls[0], true) || [];
    const [first, last] = [show(calls[0]), show(calls.at(-1)!)];
    const isShort = !known || first.length + last.length <= width * 2;
    if (calls.length === 2 && first !== last && isShort) return [first, last];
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

/** Rounds, conditions, callees and locals, with each value cut to about `width`; terse with `known`. */
export function notesOf(
  source: AnnotatedSource,
  line: AnnotatedLine,
  printer: CallPrinter,
  width: number,
  known?: Known,
): string {
  const notes = [
    ...showConditions(line),
    ...showCallees(source.call, line, printer, width, known),
    ...showLocals(line, width, known),
    ...(line.line === source.lastLine ? showLeaving(source, line, printer, width) : []),
  ].join("; ");
  // A loop's header is also passed on the way in or out, so its rounds are counted in its body.
  const isLoop = LOOP.test(line.text);
  const body = isLoop
    ? source.lines.find((each) => each.line > line.line && each.isStatement)
    : line;
  const times = Math.min(line.hits ?? 0, body?.hits ?? 0);
  const above = known && !isLoop &&
    source.lines.findLast((each) => each.line < line.line && each.hits);
  if (above && (above.hits === times || LOOP.test(above.text))) return notes;
  return times > 1 || (isLoop && line.hits) ? `×${times} ${notes}`.trimEnd() : notes;
}
