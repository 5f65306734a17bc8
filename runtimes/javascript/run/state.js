// Objects over time: their identity, their private fields, and what a call changed in them.
import { describe, getPrototypeOf, isArray, isMap, isProxy, isSet } from "../platform.js";
import { isSecret } from "../secrets.js";
import { keysToShow, shapeOf } from "../shapes.js";
import { briefText, fieldsOf, insight, mapSize, setSize, typedLength } from "../values.js";

/** @typedef {[key: string, names: string[], read: (object: object) => unknown[]]} Privates */
/**
 * @typedef {object} Snapshot An object's first fields.
 * @property {(string | number)[]} keys A name, an index, or the text that follows the object's name.
 * @property {unknown[]} values A primitive as it is, or else `[text]`.
 * @property {boolean} hasNames
 */

/** Of a field's value in `cf`. Twenty of them fit in a record. */
const FIELD_ROOM = 120;
const MAX_LAYOUTS = 2000;

/** @type {(value: unknown) => value is object} */
export const isObject = (value) => typeof value === "object" && value !== null && !isProxy(value);

const identities = new WeakMap();
let lastIdentity = 0;

/** @type {(value: unknown) => number | undefined} Of a mutable object. */
export function identityOf(value) {
  if (!isObject(value) || (shapeOf(value).kind === "fields" && Object.isFrozen(value))) return;
  if (!identities.has(value)) identities.set(value, ++lastIdentity);
  return identities.get(value);
}

/** @type {WeakMap<object, Privates[]>} By prototype. */
const privatesOf = new WeakMap();

/** @type {(instance: object, privates: Privates) => void} A class offers to read its `#fields`. */
export function notePrivates(instance, privates) {
  const prototype = isObject(instance) && getPrototypeOf(instance);
  if (!prototype) return;
  const known = privatesOf.get(prototype) ?? [];
  if (!known.some((each) => each[0] === privates[0])) {
    privatesOf.set(prototype, [...known, privates]);
  }
}

insight.reveal = (object) => {
  const known = privatesOf.get(getPrototypeOf(object));
  if (!known) return object;
  const fields = Object.create(null, Object.getOwnPropertyDescriptors(object));
  for (const { 1: names, 2: read } of known) {
    try {
      const values = read(object);
      for (let index = 0; index < names.length; index++) fields[names[index]] = values[index];
    } catch {
      // Its constructor has not got that far.
    }
  }
  return fields;
};

/** @type {(object: any) => number | undefined} */
function lengthOf(object) {
  if (isArray(object)) return object.length;
  if (shapeOf(object).kind === "typed") return typedLength(object);
  return isMap(object) ? mapSize(object) : isSet(object) ? setSize(object) : undefined;
}

/** @type {Map<string, { first: unknown[], differs: boolean[] }>} By an object's keys. */
const layouts = new Map();

insight.reorder = (fields, names) => {
  const compared = names.slice(0, COMPARED_FIELDS), layout = compared.join();
  // A glance that keeps no object alive.
  const glances = compared.map((name) => {
    const value = describe(fields, name)?.value;
    if (Object(value) === value) return isObject(value) ? lengthOf(value) : undefined;
    return typeof value === "string" && value.length > FIELD_ROOM ? value.length : value;
  });
  const known = layouts.get(layout);
  if (!known && layouts.size < MAX_LAYOUTS) layouts.set(layout, { first: glances, differs: [] });
  if (!known) return names;
  glances.forEach((glance, at) => known.differs[at] ||= !Object.is(glance, known.first[at]));
  return [
    ...names.filter((_, at) => known.differs[at]),
    ...names.filter((_, at) => !known.differs[at]),
  ];
};

/** @param {unknown} value */
const noted = (value) =>
  (typeof value === "object" && value !== null) || typeof value === "function"
    ? [briefText(value, FIELD_ROOM)]
    : value;

/** @type {(object: any) => Snapshot} */
export function snapshotOf(object) {
  const { kind, summary } = shapeOf(object), length = lengthOf(object);
  if (length === undefined && (kind === "fields" || kind === "tagged")) {
    const fields = fieldsOf(object, summary), keys = keysToShow(fields).slice(0, COMPARED_FIELDS);
    return { keys, values: keys.map((key) => noted(describe(fields, key)?.value)), hasNames: true };
  }
  /** @type {Snapshot} */
  const snapshot = { keys: [], values: [], hasNames: false };
  /** @type {(key: string | number, value: unknown) => number} */
  const note = (key, value) => snapshot.keys.push(key) && snapshot.values.push(noted(value));
  if (isMap(object)) {
    note(".size", length);
    for (const [key, value] of Map.prototype.entries.call(object)) {
      if (note(`[${briefText(key, 40)}]`, value) > COMPARED_FIELDS) break;
    }
  } else if (length === undefined || isSet(object)) note("", object);
  else {
    note(".length", length);
    for (let index = 0; index < Math.min(length, COMPARED_FIELDS); index++) {
      note(index, describe(object, index)?.value);
    }
  }
  return snapshot;
}

/** @type {(old: unknown, fresh: unknown) => boolean} */
const isSame = (old, fresh) =>
  isArray(old) && isArray(fresh) ? old[0] === fresh[0] : Object.is(old, fresh);

/** @type {(before: Snapshot, after: Snapshot) => [path: string, before: string, after: string][]} */
export function changesBetween(before, after) {
  /** @type {ReturnType<typeof changesBetween>} */
  const changes = [];
  /** @type {(key: string | number, old: number, fresh: number) => void} By its place in each. */
  const note = (key, old, fresh) => {
    const path = before.hasNames ? `.${key}` : typeof key === "number" ? `[${key}]` : key;
    /** @type {(value: unknown, at: number) => string} */
    const shown = (value, at) => {
      if (at < 0 || isSecret(path)) return at < 0 ? "<absent>" : MASKED_MARKER;
      return isArray(value) ? value[0] : briefText(value, FIELD_ROOM);
    };
    // In a full snapshot, a field that is not there may only have moved out of sight.
    if ((old < 0 ? before : after).keys.length >= COMPARED_FIELDS && (old < 0 || fresh < 0)) return;
    changes.push([path, shown(before.values[old], old), shown(after.values[fresh], fresh)]);
  };
  before.keys.forEach((key, old) => {
    const fresh = after.keys[old] === key ? old : after.keys.indexOf(key);
    if (fresh < 0 || !isSame(before.values[old], after.values[fresh])) note(key, old, fresh);
  });
  after.keys.forEach((key, fresh) => {
    if (before.keys[fresh] !== key && !before.keys.includes(key)) note(key, -1, fresh);
  });
  return changes;
}
