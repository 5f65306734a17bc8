// Values as text, read without running a getter, a trap or a conversion.
import {
  codeAt,
  create,
  describe,
  detach,
  detachGetter,
  find,
  floor,
  getPrototypeOf,
  hasOwn,
  isArray,
  isoText,
  isProxy,
  limitSetting,
  min,
  slice,
  stringify,
  weakGet,
  weakSet,
} from "./platform.js";
import { isSecret } from "./secrets.js";
import {
  errorType,
  firstKeys,
  keysToShow,
  kindOf,
  shapeOf,
  stored,
  storedText,
  urlPrototype,
} from "./shapes.js";

export const valueLimit = min(
  limitSetting(VALUE_LIMIT_VARIABLE, VALUE_CHARACTERS),
  LARGEST_VALUE_CHARACTERS,
);
export const MAX_DEPTH = 5;
/** Characters for `, …(len 52)`, for the start of a string, and for each item that is to follow. */
const CUT_ROOM = 12, STRING_ROOM = 24, ITEM_ROOM = 16;

const INSPECT = Symbol.for("nodejs.util.inspect.custom");
const toText = String, timeOf = detach(Date.prototype.getTime);
const getterOf = detach(host.Object.prototype.__lookupGetter__);
const mapEntries = detach(Map.prototype.entries), nextEntry = detach(new Map().entries().next);
const setValues = detach(Set.prototype.values), nextValue = detach(new Set().values().next);
export const mapSize = detachGetter(Map.prototype, "size");
export const setSize = detachGetter(Set.prototype, "size");
export const typedLength = detachGetter(getPrototypeOf(Uint8Array.prototype), "length");
const patternOf = detachGetter(RegExp.prototype, "source");
const patternFlags = ["global", "ignoreCase", "multiline", "dotAll", "unicode", "sticky"]
  .map((key) => detachGetter(RegExp.prototype, key));
const urlParts = ["protocol", "host", "pathname"].map((key) => detachGetter(urlPrototype, key));
const unboxers = [String, Number, Boolean].map((box) => detach(box.prototype.valueOf));

/** What `run` knows of an object beyond its own keys. */
export const insight = {
  /** @type {(object: object) => object} It, or a stand-in with more fields. */
  reveal: (object) => object,
  /** @type {(fields: object, names: string[]) => string[]} For an object that does not fit. */
  reorder: (_, names) => names,
};

/** @type {unknown[]} The objects round the present one. */
const enclosing = [null, null, null, null, null];
/** Something did not fit. */
let overflowed = false;
/** Each item leaves room for the others, and fields that have differed come first. */
let sharing = false;

/** @type {(content: string, units: number) => string} Its start, without half a character. */
const startOf = (content, units) =>
  slice(content, 0, (codeAt(content, units - 1) & 0xfc00) === 0xd800 ? units - 1 : units);

/** @type {(content: string, room: number) => string} */
export const clip = (content, room) =>
  content.length > room ? startOf(content, room - 1) + CUT_MARKER : content;

/** @type {(length: number) => string} */
const cutAt = (length) => length < Infinity ? `${CUT_MARKER}(len ${length})` : CUT_MARKER;

/** @type {(content: string, room: number) => string} */
const showString = (content, room) => {
  if (room < STRING_ROOM) room = STRING_ROOM;
  const whole = content.length < room ? stringify(content) : "";
  if (whole && whole.length <= room) return whole;
  overflowed = true;
  const cut = cutAt(content.length) + '"';
  for (let units = room - cut.length - 1;; units = floor(units * 0.8)) {
    const start = slice(stringify(startOf(content, units)), 0, -1);
    if (start.length + cut.length <= room || units === 0) return start + cut;
  }
};

/** @type {(count: number, room: number, itemAt: (index: number, room: number) => string) => string} */
const showItems = (count, room, itemAt) => {
  let shown = "";
  for (let index = 0; index < count; index++) {
    if (index > 0) shown += ", ";
    if (index === ITEMS_PER_LEVEL) return shown + cutAt(count);
    const left = room - shown.length - (index + 1 < count ? CUT_ROOM : 0);
    const later = sharing ? min(count, ITEMS_PER_LEVEL) - index - 1 : 0;
    const item = left > 0 && itemAt(index, left - min(later * ITEM_ROOM, floor(left * 0.6)));
    if (!item || item.length > left) {
      overflowed = true;
      return shown + cutAt(count);
    }
    shown += item;
  }
  return shown;
};

/** @type {(list: unknown[], typed: boolean, depth: number, room: number) => string} */
const showElements = (list, typed, depth, room) =>
  showItems(typed ? typedLength(list) : list.length, room, (index, room) => {
    if (!typed && !hasOwn(list, index)) return "<empty>";
    return !typed && getterOf(list, index) ? NOT_CAPTURED_MARKER : show(list[index], depth, room);
  });

/** @type {(collection: object, keyed: boolean, depth: number, room: number) => string} */
const showMembers = (collection, keyed, depth, room) => {
  const members = keyed ? mapEntries(collection) : setValues(collection);
  return showItems(keyed ? mapSize(collection) : setSize(collection), room, (_, room) => {
    if (!keyed) return show(nextValue(members).value, depth, room);
    const entry = nextEntry(members).value, key = show(entry[0], depth, room) + " => ";
    const secret = typeof entry[0] === "string" && isSecret(entry[0]);
    return key + (secret ? MASKED_MARKER : show(entry[1], depth, room - key.length));
  });
};

/** @type {(object: object, summary: string[] | undefined) => object} What holds the fields to show. */
export const fieldsOf = (object, summary) => {
  if (!summary) return insight.reveal(object);
  const fields = create(null);
  for (let index = 1; index < summary.length; index++) {
    const value = stored(object, summary[index]);
    const query = typeof value === "string" ? find(value, "?") + 1 : 0;
    if (value === undefined || value === null || value === "") continue;
    const masked = query > 0 && isSecret(slice(value, query));
    fields[summary[index]] = masked ? slice(value, 0, query) + MASKED_MARKER : value;
  }
  return fields;
};

/** @type {(fields: object, depth: number, room: number) => string} */
const showFields = (fields, depth, room) => {
  let names = keysToShow(fields);
  const isPart = names === weakGet(firstKeys, fields);
  if (names.length > ITEMS_PER_LEVEL) overflowed = true;
  if (sharing && room > 2 * STRING_ROOM) names = insight.reorder(fields, names);
  return showItems(isPart ? Infinity : names.length, room, (index, room) => {
    const label = clip(names[index], valueLimit) + ": ", property = describe(fields, names[index]);
    if (isSecret(names[index])) return label + MASKED_MARKER;
    if (!property || !("value" in property)) return label + NOT_CAPTURED_MARKER;
    return label + show(property.value, depth, room - label.length);
  });
};

/**
 * A built-in whose content is not in its properties; nothing for any other object.
 * @type {(object: object, name: string, kind: string, room: number) => string | undefined}
 */
const showOpaque = (object, name, kind, room) => {
  if (kind === "date") return `Date(${timeOf(object) > -Infinity ? isoText(object) : NaN})`;
  if (kind === "generator") return `Generator {${CUT_MARKER}}`;
  if (kind === "error") {
    const type = errorType(object);
    return `${type}(${showString(storedText(object, "message"), room - type.length - 2)})`;
  }
  // The user name, password and query are where secrets travel.
  if (kind === "url") {
    return `URL(${urlParts[0](object)}//${urlParts[1](object)}${urlParts[2](object)})`;
  }
  if (kind === "boxed") {
    const content = unboxers[name === "String" ? 0 : name === "Number" ? 1 : 2](object);
    return `${name}(${show(content, 0, room - 8)})`;
  }
  if (kind !== "pattern") return kind === "tagged" ? showFetched(object, name) : undefined;
  let flags = "";
  for (let index = 0; index < patternFlags.length; index++) {
    if (patternFlags[index](object)) flags += "gimsuy"[index];
  }
  return clip(`/${patternOf(object)}/${flags}`, room < STRING_ROOM ? STRING_ROOM : room);
};

/** @type {(object: any, name: string) => string | undefined} One of `fetch`'s, and no polyfill's. */
const showFetched = (object, name) => {
  const prototype = getPrototypeOf(object), isNamed = name === "Request" || name === "Response";
  if (!isNamed || !hasOwn(prototype, INSPECT)) return undefined;
  /** @type {(key: string) => any} */
  const read = (key) => detachGetter(prototype, key)(object);
  const url = read("url"), query = find(url, "?");
  const place = query < 0 ? url : slice(url, 0, query);
  return `${name}(${read(name === "Request" ? "method" : "status")}${place && " "}${place})`;
};

/** @type {(object: any, depth: number, room: number) => string} */
const showObject = (object, depth, room) => {
  for (let level = 0; level < depth; level++) if (enclosing[level] === object) return "<cycle>";
  const { name, kind: usual, summary } = shapeOf(object);
  // What `Object.create(Map.prototype)` makes is no map, so a tag settles nothing.
  const kind = usual === "tagged" ? kindOf(object, getPrototypeOf(object)) : usual;
  const isList = isArray(object) || kind === "typed",
    open = (name && name + " ") + (isList ? "[" : "{");
  let inside = CUT_MARKER;
  try {
    const opaque = kind !== "fields" && showOpaque(object, name, kind, room);
    if (opaque) return opaque;
    if (depth < MAX_DEPTH) {
      enclosing[depth++] = object;
      room -= open.length + 1;
      if (isList) inside = showElements(object, kind === "typed", depth, room);
      else if (kind === "map" || kind === "set") {
        inside = showMembers(object, kind === "map", depth, room);
      } else inside = showFields(fieldsOf(object, summary), depth, room);
      enclosing[depth - 1] = null;
    }
  } catch {
    // It only looks like a built-in, or is a module whose bindings are not made yet.
  }
  if (summary) return inside ? `${open}${inside}, ${CUT_MARKER}}` : `<${name}>`;
  return open + (inside || (kind === "tagged" ? CUT_MARKER : "")) + (isList ? "]" : "}");
};

/** @type {(value: unknown, depth: number, room: number) => string} It may overrun a small room. */
const show = (value, depth, room) => {
  if (typeof value === "number") return value === 0 && 1 / value < 0 ? "-0" : "" + value;
  if (typeof value === "string") return showString(value, room);
  // Decimal digits of a huge number take quadratic time.
  if (typeof value === "bigint") {
    return value < 1e300 && value > -1e300 ? value + "n" : `BigInt(${CUT_MARKER})`;
  }
  const isFunction = typeof value === "function";
  if (value === null || (typeof value !== "object" && !isFunction)) return toText(value);
  if (isProxy(value)) return `Proxy {${CUT_MARKER}}`;
  if (isFunction) return `[Function ${storedText(value, "name") || "anonymous"}]`;
  return showObject(value, depth, room);
};

/** @type {(value: unknown, room: number) => string} One try, with its fields in their own order. */
export const briefText = (value, room) => {
  overflowed = sharing = false;
  return clip(show(value, 0, room), room);
};

/** Classes of which an instance did not fit, as the next will hardly do. */
const bulky = new WeakMap();

/** @type {(value: any) => string} */
export const valueText = (value) => {
  const isObject = typeof value === "object" && value !== null && !isProxy(value);
  const shape = isObject ? shapeOf(value) : undefined;
  if (!shape || !weakGet(bulky, shape)) {
    const shown = briefText(value, valueLimit);
    if (!shape || !overflowed) return shown;
    if (shape.name && shape.kind === "fields" && keysToShow(value).length > ITEMS_PER_LEVEL) {
      weakSet(bulky, shape, true);
    }
  }
  sharing = true;
  return clip(show(value, 0, valueLimit), valueLimit);
};

/** @type {(error: any, typeOnly: boolean) => string} */
export const errorText = (error, typeOnly) => {
  const isObject = typeof error === "object" && error !== null && !isProxy(error);
  const type = isObject ? errorType(error) : error === null ? "null" : typeof error;
  if (typeOnly) return clip(type, valueLimit);
  let message;
  try {
    if (isObject) message = error.message;
  } catch {
    message = NOT_CAPTURED_MARKER;
  }
  return clip(`${type}: ${typeof message === "string" ? message : valueText(error)}`, valueLimit);
};
