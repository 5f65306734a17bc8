// Objects over time: their identity, their private fields, and what a call changed in them.
import { describe, getPrototypeOf, isArray, isMap, isProxy, isSet } from "../platform.js";
import { isSecret } from "../secrets.js";
import { keysToShow, shapeOf } from "../shapes.js";
import { briefText, fieldsOf, insight, mapSize, setSize, typedLength } from "../values.js";

/** @typedef {[key: string, names: string[], read: (object: object) => unknown[]]} Privates */
/** @typedef {Map<string, unknown>} Snapshot A primitive as it is, or else `[text]`. */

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

/** @type {(object: any) => Snapshot} Its first fields, each under the text that reads it. */
export function snapshotOf(object) {
  const { kind, summary } = shapeOf(object), length = lengthOf(object), snapshot = new Map();
  /** @type {(path: string, value: unknown) => void} */
  const note = (path, value) =>
    void snapshot.set(path, Object(value) === value ? [briefText(value, FIELD_ROOM)] : value);
  if (isMap(object)) {
    note(".size", length);
    for (const [key, value] of Map.prototype.entries.call(object)) {
      if (snapshot.size > COMPARED_FIELDS) break;
      note(`[${briefText(key, 40)}]`, value);
    }
  } else if (isArray(object) || kind === "typed") {
    note(".length", length);
    for (let index = 0; index < Math.min(length ?? 0, COMPARED_FIELDS); index++) {
      note(`[${index}]`, describe(object, index)?.value);
    }
  } else if (kind !== "fields" && kind !== "tagged") note("", object);
  else {
    const fields = fieldsOf(object, summary);
    for (const name of keysToShow(fields).slice(0, COMPARED_FIELDS)) {
      note(`.${name}`, describe(fields, name)?.value);
    }
  }
  return snapshot;
}

/** @type {(before: Snapshot, after: Snapshot) => [path: string, before: string, after: string][]} */
export function changesBetween(before, after) {
  const changes = [];
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const old = before.get(path), fresh = after.get(path);
    const isSame = isArray(old) && isArray(fresh) ? old[0] === fresh[0] : Object.is(old, fresh);
    // In a full snapshot, a field that is not there may only have moved out of sight.
    const isUnseen = [before, after].some((one) => !one.has(path) && one.size >= COMPARED_FIELDS);
    if (!isSame && !isUnseen) changes.push(path);
  }
  /** @type {(snapshot: Snapshot, path: string) => string} */
  const shown = (snapshot, path) => {
    const value = snapshot.get(path);
    if (!snapshot.has(path)) return "<absent>";
    if (isSecret(path)) return MASKED_MARKER;
    return isArray(value) ? value[0] : briefText(value, FIELD_ROOM);
  };
  return changes.map((path) => [path, shown(before, path), shown(after, path)]);
}
