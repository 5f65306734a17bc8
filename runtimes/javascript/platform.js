/// <reference path="./given.d.ts" />
// Settings and built-ins. The program may replace any built-in, so each is taken once, at load.
// Parts that share its realm run no regular expression, since that would change its `RegExp.$1`.

export const { process } = host;

/** @type {(permission: object) => boolean} Whether Deno allows it without asking the user. */
const allowed = (permission) =>
  !host.Deno || host.Deno.permissions.querySync(permission).state === "granted";

/** @type {(variable: string) => string} */
export const setting = (variable) =>
  allowed({ name: "env", variable }) && process.env[variable] ||
  RUN && RUN.environment[variable] || "";

/** @type {(variable: string, usual: number) => number} */
export const limitSetting = (variable, usual) => {
  const given = setting(variable);
  const whole = given && given.split("").every((digit) => digit >= "0" && digit <= "9");
  return (whole ? Number(given) : usual) || Infinity;
};

export const tracePath = builtin("path").resolve(setting(TRACE_VARIABLE) || TRACE_NAME);
if (
  !(RUN || allowed({ name: "env", variable: TRACE_VARIABLE })) ||
  !allowed({ name: "write", path: tracePath })
) throw new Error("the trace may not be written");

/** @type {(method: any) => (receiver: unknown, ...rest: any[]) => any} */
export const detach = (method) => Function.prototype.call.bind(method);

/** @type {(prototype: object, key: string) => (receiver: unknown) => any} */
export const detachGetter = (prototype, key) =>
  detach((Object.getOwnPropertyDescriptor(prototype, key) || {}).get);

export const { keys, create, getPrototypeOf, getOwnPropertyDescriptor: describe } = Object;
export const { floor, round, min } = Math, { isArray } = Array, { stringify } = JSON;
export const { isProxy, isPromise, isGeneratorObject, isNativeError, isTypedArray } =
  builtin("util").types;
export const { isMap, isSet, isDate, isRegExp, isBoxedPrimitive } = builtin("util").types;
export const codeAt = detach(String.prototype.charCodeAt), slice = detach(String.prototype.slice);
export const find = detach(String.prototype.indexOf), inBase = detach(Number.prototype.toString);
export const weakGet = detach(WeakMap.prototype.get), weakSet = detach(WeakMap.prototype.set);
export const hasOwn = detach(Object.prototype.hasOwnProperty);
export const isoText = detach(Date.prototype.toISOString);
// First in line, since a listener of the program's may end the process, as tape's does.
export const onProcess = process.prependListener.bind(process);

const { performance } = builtin("perf_hooks");
/** @type {() => number} */
export const now = performance.now.bind(performance);
export const origin = performance.timeOrigin;

const birth = floor((origin + now()) * 1000) % 36 ** 6;
// A web worker of Deno's has no number, so it takes one from the clock.
export const thread = builtin("worker_threads").threadId || (host.WorkerGlobalScope ? birth : 0);
// Made of the clock and the ids: `Math.random` may be seeded, and its sequence is the program's.
export const tag = inBase(birth, 36) + inBase(process.pid * 1024 + thread % 1024, 36);

/** @param {() => void} act It may be called twice. */
export function atExit(act) {
  onProcess("exit", act);
  // `Deno.exit` does not tell `process`.
  if (host.Deno) host.addEventListener("unload", act);
}

/** @returns {{ _mockedBinding?: unknown }} The native object beneath Node's `fs`, or an empty one. */
export function fileBinding() {
  try {
    // With `--pending-deprecation` it has a wrapper of another name, which would print a warning.
    if (!host.Deno && process.binding.name === "binding") return process.binding("fs");
  } catch {
    // Node's permission model forbids it, to mock-fs as well.
  }
  return {};
}
