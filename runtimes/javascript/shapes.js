// What kind of object a value is, and what its fields are, without running a getter or a trap.
import {
  describe,
  getPrototypeOf,
  hasOwn,
  isBoxedPrimitive,
  isDate,
  isGeneratorObject,
  isMap,
  isNativeError,
  isProxy,
  isRegExp,
  isSet,
  isTypedArray,
  keys,
  weakGet,
  weakSet,
} from "./platform.js";

/** @typedef {{ name: string, kind: string, summary?: string[] }} Shape */

export const urlPrototype = builtin("url").URL.prototype;
const { toStringTag } = Symbol;
const BARE = { name: "", kind: "fields" }, shapes = new WeakMap();
/** Library types, each known by its first key here, and the only fields of theirs that are shown. */
const SUMMARIES = [
  ["httpVersionMajor", "method", "url", "statusCode", "params", "query", "body"],
  ["_removedContLen", "method", "path", "statusCode", "finished"],
  ["_hadError"], // a socket
  ["_usingWorkers", "_connectionKey"], // a server
  ["_progeny", "name"], // tape's test
  ["_runnable"], // Mocha's context
];

/** @type {(object: unknown, key: string | symbol) => unknown} Its data property, or an inherited one. */
export const stored = (object, key) => {
  for (let owner = object; owner && !isProxy(owner); owner = getPrototypeOf(owner)) {
    const property = describe(owner, key);
    if (property) return property.value;
  }
  return undefined;
};

/** @type {(object: unknown, key: string) => string} */
export const storedText = (object, key) => {
  const found = stored(object, key);
  return typeof found === "string" ? found : "";
};

/** @type {(object: object, prototype: object) => string} */
export const kindOf = (object, prototype) => {
  if (isTypedArray(object)) return "typed";
  if (isMap(object)) return "map";
  if (isSet(object)) return "set";
  if (isDate(object)) return "date";
  if (isRegExp(object)) return "pattern";
  if (isNativeError(object)) return "error";
  if (isBoxedPrimitive(object)) return "boxed";
  if (isGeneratorObject(object)) return "generator";
  if (prototype === urlPrototype) return "url";
  // The platform's classes have a tag, and keep their content out of sight.
  return stored(prototype, toStringTag) ? "tagged" : "fields";
};

/** @type {(object: object) => Shape} */
export const shapeOf = (object) => {
  const prototype = getPrototypeOf(object);
  if (prototype === null) return BARE;
  let shape = weakGet(shapes, prototype);
  if (shape) return shape;
  const name = storedText(stored(prototype, "constructor"), "name");
  const literal = name === "Object" || name === "Array";
  shape = { name: literal ? "" : name, kind: kindOf(object, prototype), summary: undefined };
  for (let index = 0; !literal && index < SUMMARIES.length; index++) {
    if (hasOwn(object, SUMMARIES[index][0])) shape.summary = SUMMARIES[index];
  }
  // A prototype is not of the kind of its siblings: `Number.prototype` is a boxed number.
  if (!hasOwn(object, "constructor")) weakSet(shapes, prototype, shape);
  return shape;
};

/** @type {(error: object) => string} */
export const errorType = (error) => {
  const { name } = shapeOf(error);
  return name && name !== "Error" ? name : storedText(error, "name") || "Object";
};

/** The first keys of objects so large that listing them at every call would be too slow. */
export const firstKeys = new WeakMap();
const MANY_KEYS = 500;

/** @type {(object: object) => string[]} */
export const keysToShow = (object) => {
  let names = weakGet(firstKeys, object);
  for (let index = 0; names && index < names.length; index++) {
    if (!hasOwn(object, names[index])) names = undefined;
  }
  if (names) return names;
  names = keys(object);
  if (names.length > MANY_KEYS) {
    names.length = COMPARED_FIELDS;
    weakSet(firstKeys, object, names);
  }
  return names;
};
