// Makes a recorded value shorter by its structure, so that what is left still tells the most.
import { MARKERS } from "../format/limits.ts";
import { clip } from "../system/phrases.ts";
import { splitValues } from "../trace/index/arguments.ts";

const KEY = String.raw`(?:(?:[\w#$*]+|"[^"]*"|'[^']*')(?:=|: | => ))?`;
const KEYED = new RegExp(`^${KEY}`);
const COMPOSITE = new RegExp(String.raw`^(${KEY}[^\s"'([{<=]*[([{])(.+)([)\]}])$`, "s");
const EMPTY_FIELD = /(=|: )(nil|None|null|undefined|""|''|\[\]|\{\})$/;
const LENGTH = /^…\(len \d+\)$/;
const FIELD = /^([A-Za-z_#$][\w$]*)(?:=|: )/;
const FIELD_COUNT = /…\(len \d+\)(?=[)}])/g;
const LONG_OBJECT = 48;
/** An item's value is not cut below this; it is left out. */
const LEAST_ITEM = 16;

interface Composite {
  opening: string;
  items: string[];
  closing: string;
}

function keyOf(item: string): string {
  return KEYED.exec(item)![0];
}

function compositeOf(value: string): Composite | undefined {
  const [, opening, inner, closing] = COMPOSITE.exec(value) ?? [];
  return opening ? { opening, items: splitValues(inner), closing } : undefined;
}

function joined({ opening, closing }: Composite, items: string[]): string {
  const once = items.filter((item, at) => item !== MARKERS.cut || !items[at + 1]?.startsWith(item));
  return opening + once.join(", ") + closing;
}

/** The value in at most `most` characters. Nested values give way first, then empty fields. */
export function shortened(value: string, most: number): string {
  const whole = value.length > most ? compositeOf(value) : undefined;
  if (!whole) return clip(value, most);
  const roomOf = (item: string, each: number): number =>
    LENGTH.test(item) ? item.length : Math.min(item.length, each + keyOf(item).length);
  const fits = (items: string[], each: number): boolean =>
    items.reduce((sum, item) => sum + roomOf(item, each) + 2, whole.opening.length - 1) <= most;
  let items = whole.items;
  if (!fits(items, LEAST_ITEM)) {
    const more = LENGTH.test(items.at(-1)!) ? items.at(-1)! : MARKERS.cut;
    items = [...items.filter((item) => !EMPTY_FIELD.test(item) && item !== more), more];
    while (items.length > 1 && !fits(items, LEAST_ITEM)) items.splice(-2, 1);
    const bare = joined(whole, items);
    if (items.length === 1) return clip(most - bare.length > 10 ? value : bare, most);
  }
  let each = LEAST_ITEM;
  for (let step = most; step > 0; step >>= 1) if (fits(items, each + step)) each += step;
  return joined(whole, items.map((item) => shortened(item, roomOf(item, each))));
}

/** A value with the items that are as in `before` left out. */
export function changedPart(before: string, after: string): string {
  const [old, now] = [compositeOf(before), compositeOf(after)];
  if (!old || old.opening !== now?.opening) return after;
  const items = now.items.map((item, at) => {
    const key = keyOf(item),
      was = key ? old.items.find((one) => keyOf(one) === key) : old.items[at];
    return was === item && !LENGTH.test(item) ? MARKERS.cut : changedPart(was ?? "", item);
  });
  return items.every((item) => item === MARKERS.cut) ? after : joined(now, items);
}

/** A long object with only the fields that `code` names, if it names any, and no count of the rest. */
export function fieldsUsed(value: string, code: ReadonlySet<string>): string {
  const whole = value.length > LONG_OBJECT ? compositeOf(value) : undefined;
  if (!whole) return value.replace(FIELD_COUNT, MARKERS.cut);
  const isUsed = (item: string): boolean => code.has(FIELD.exec(item)?.[1] ?? "");
  const isObject = whole.items.some((item) => FIELD.test(item));
  const used = whole.items.filter(isUsed);
  const kept = used.length ? used : whole.items.filter((item) => !isObject || !LENGTH.test(item));
  const items = kept.map((item) => fieldsUsed(item, code));
  return joined(whole, kept.length < whole.items.length ? [...items, MARKERS.cut] : items);
}

/** `cart=Cart(…, tax=Tax(rate=2, …))` as `cart.tax.rate=2`, as far down as only one field is left. */
export function asPath(name: string, part: string): [path: string, value: string] {
  const items = compositeOf(part)?.items ?? [];
  const own = items.filter((item) => item !== MARKERS.cut && !LENGTH.test(item));
  const [key, field] = own.length === 1 && items.length > 1 && FIELD.exec(own[0]) || [];
  return key ? asPath(`${name}.${field}`, own[0].slice(key.length)) : [name, part];
}
