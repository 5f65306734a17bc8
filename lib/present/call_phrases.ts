// The words for one call, from what is known of it. Every reader prints a call through these.
import { LIMITS, MARKERS } from "../format/limits.ts";
import { printable } from "../system/printable.ts";
import { type Argument, byParameter } from "../trace/index/arguments.ts";
import type { Outcome } from "../trace/index/call.ts";
import type { CallState, NamedValues } from "../trace/index/details.ts";
import { shortened } from "./value_text.ts";
import type { CallRecord, InFlightItem } from "../trace/query/replies.ts";

/** From this width on no recorded value is cut again. */
export const FULL_WIDTH: number = LIMITS.valueCharacters + 60;

/** Below the full width, a call shows so many effects. */
const MOST_EFFECTS = 3;

/** What is known of a call. */
export interface CallFacts extends Partial<CallState> {
  values: Argument[];
  kind: Outcome;
  outcome: string;
  /** The name of its receiver. */
  self?: string;
  /** The identities that are worth a label. */
  labelled?: ReadonlySet<number>;
}

/** A recorded value on one line, in about `share` times the width. */
export function showValue(value: string, width: number, share: number = 1): string {
  return shortened(printable(value), width >= FULL_WIDTH ? Infinity : Math.floor(width * share));
}

/** Two values. Long ones that begin alike are shown from a little before the point where they part. */
export function contrast(one: string, other: string, width: number): [string, string] {
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  const item = one.lastIndexOf(", ", same - 2) + 2;
  const near = item > 1 && same - item < width / 2 ? item : same - (width >> 2);
  const from = width >= FULL_WIDTH || same < width * 0.6 ? 0 : near;
  const show = (value: string): string =>
    showValue(from ? value.slice(from).replace(/^[…\udc00-\udfff]?/, MARKERS.cut) : value, width);
  return [show(one), show(other)];
}

function labelOf({ labelled }: CallFacts, identity: number | undefined): string {
  return identity !== undefined && labelled?.has(identity) ? `@${identity}` : "";
}

/** `(count=2, price=3)`. */
export function showArguments(facts: CallFacts, width: number, withReceiver?: boolean): string {
  const { receiver, self = "self", identities } = facts;
  const values = byParameter(facts.values);
  const own = identities?.get(self);
  if (receiver !== undefined && withReceiver) values.unshift({ name: self, value: receiver });
  else if (own && values.some(({ name }) => name !== self && identities?.get(name!) === own)) {
    values.unshift({ name: self, value: "" });
  }
  const share = Math.max(24 / width, Math.min(1, 3 / values.length));
  const shown = values.map(({ name, value }) =>
    showValue(name === null ? value : `${name}=${value}`, width, share) +
    labelOf(facts, identities?.get(name!))
  );
  return `(${showValue(shown.join(", "), width, withReceiver ? 5 : 4)})`;
}

/** ` → 6`, ` raised KeyError: 'a'` or ` in flight`. */
export function showEnding(facts: CallFacts, width: number): string {
  const { kind, outcome } = facts;
  if (kind === "in_flight") return " in flight";
  if (kind === "unknown") return " ended, outcome unknown";
  if (kind === "raised") {
    return ` ${facts.isSkip ? "skipped by" : "raised"} ${showValue(outcome, width, 2)}`;
  }
  return outcome && ` → ${showValue(outcome, width, 1.5)}${labelOf(facts, facts.resultIdentity)}`;
}

/** What a call did besides ending, a short phrase each. */
export function showEffects(facts: CallFacts, width: number): string[] {
  const { failure, yielded } = facts;
  const effects = [...showWatches(facts, width), ...showChanges(facts, width)];
  if (yielded) {
    const { count, first, last } = yielded;
    const skipped = count > first.length + (last === undefined ? 0 : 1);
    const items = [...first, ...skipped ? [MARKERS.cut] : [], ...last === undefined ? [] : [last]];
    const shown = items.map((item) => showValue(item, width, 0.6)).join(", ") || "nothing";
    effects.unshift(`yielded ${shown}${skipped ? ` (${count} in all)` : ""}`);
  }
  if (failure !== undefined) {
    const shown = showValue(failure, width, 2);
    effects.unshift(showEnding(facts, width).includes(shown) ? "failed" : `failed with ${shown}`);
  }
  return effects;
}

/** The ending, and then as many effects as suit the width. */
export function withEffects(facts: CallFacts, width: number): string {
  const effects = showEffects(facts, width);
  const over = width >= FULL_WIDTH ? 0 : effects.length - MOST_EFFECTS;
  if (over > 1) effects.splice(MOST_EFFECTS, over, `${over} more changes`);
  return [showEnding(facts, width), ...effects].join("; ");
}

/** A call from its record in a reply, in full. */
export function showRecord(record: InFlightItem & Partial<CallRecord>): string {
  const facts: CallFacts = {
    values: record.values,
    kind: record.outcome_kind ?? "in_flight",
    outcome: record.outcome ?? "",
    receiver: record.receiver ?? undefined,
    failure: record.failure,
    isSkip: record.skip,
    yielded: record.yielded ?? undefined,
    changed: Object.entries(record.changed ?? {}),
    changedFields: Object.entries(record.changed_fields ?? {})
      .map(([path, [before, after]]) => [path, before, after]),
    watchedAtEntry: Object.entries(record.watched_at_entry ?? {}),
    watchedAtExit: Object.entries(record.watched_at_exit ?? {}),
  };
  return printable(record.name) + showArguments(facts, FULL_WIDTH) + withEffects(facts, FULL_WIDTH);
}

/** `file:line`, as far as it is known. */
export function showPlace({ file, line }: { file?: string | null; line?: number | null }): string {
  return file ? printable(line ? `${file}:${line}` : file) : "";
}

/** Values with their names, as `a=1, b=2`. */
export function showNamed(values: NamedValues, width: number): string {
  const shown = values.map(([name, value]) => showValue(`${name}=${value}`, width));
  return showValue(shown.join(", "), width, 5);
}

function showChange(name: string, before: string, after: string, width: number): string {
  return `${showValue(name, width, 1.5)}: ${contrast(before, after, width).join(" → ")}`;
}

function showChanges(facts: CallFacts, width: number): string[] {
  const { changed = [], changedFields = [], receiver, values, identities } = facts;
  const isIn = (path: string, name: string): boolean =>
    path.startsWith(name) && !/^[\p{L}\p{N}_]/u.test(path.slice(name.length));
  const label = (name: string): string => labelOf(facts, identities?.get(name));
  const wholes: string[] = [];
  let fields = changedFields;
  for (const [name, after] of changed) {
    const isReceiver = name === (facts.self ?? name);
    const before = values.find((one) => one.name?.replace(/^\*+/, "") === name)?.value ??
      (isReceiver ? receiver : undefined);
    if (before === undefined && isReceiver) {
      wholes.push(`built ${showValue(after, width, 1.5)}${label(name)}`);
      fields = fields.filter(([path]) => !isIn(path, name));
    } else if (!fields.some(([path]) => isIn(path, name))) {
      wholes.push(
        before === after
          ? `${printable(name)}${label(name)} changed past what was recorded`
          : showChange(name + label(name), before ?? "?", after, width),
      );
    }
  }
  return [
    ...fields.map(([path, before, after]) => {
      const owner = [...identities?.keys() ?? []].find((name) => isIn(path, name)) ?? "";
      return showChange(owner + label(owner) + path.slice(owner.length), before, after, width);
    }),
    ...wholes,
  ];
}

function showWatches({ watchedAtEntry, watchedAtExit }: CallFacts, width: number): string[] {
  const [before, after] = [new Map(watchedAtEntry), new Map(watchedAtExit)];
  // A watch is asked for to see a value that is otherwise cut, so it gets more room.
  return [...new Map([...before, ...after])].map(([name, value]) =>
    (before.get(name) ?? value) === value
      ? `watch ${showValue(name, width, 1.5)} = ${showValue(value, width * 2)}`
      : `watch ${showChange(name, before.get(name)!, value, width * 2)}`
  );
}
