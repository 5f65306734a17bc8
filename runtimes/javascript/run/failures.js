// What a failure says, and where in the project it happened.
import { beginTest } from "./tests.js";

/** @import { Frame, Test } from "./tests.js" */

const { inspect, stripVTControlCharacters } = builtin("util"), { fileURLToPath } = builtin("url");
const { resolve } = builtin("path"), firstFolder = resolve();
const FRAME = /^\s*at (?:.*? \(|async )?((?!node:)[^\n]*?\.\w+)(?:\?\S*)?:(\d+):\d+\)?$/gm;
const SIDE_ROOM = MESSAGE_CHARACTERS * 0.4;
Error.stackTraceLimit = 40;

/** @type {(path: string | undefined) => string | undefined} As the trace names it, if it is ours. */
export function labelOf(path = "") {
  // Mocha takes the working folder off the paths of a stack.
  const local = path.startsWith("file:") ? fileURLToPath(path) : resolve(firstFolder, path);
  const root = RUN?.roots.find((root) =>
    local.startsWith(root) && /[\\/]/.test(local[root.length])
  );
  const label = root && local.slice(root.length + 1).replaceAll("\\", "/");
  return label && !/(^|\/)node_modules\//.test(label) ? label : undefined;
}

/** @type {(stack: unknown) => Frame[]} */
export function framesOf(stack) {
  return [...stripVTControlCharacters(String(stack)).matchAll(FRAME)].flatMap(([, path, line]) => {
    const file = labelOf(path);
    return file ? [/** @type {Frame} */ ([file, Number(line)])] : [];
  });
}

export const framesHere = () => framesOf(new Error().stack);

/** @type {(value: unknown) => string} More of it than a call shows, since a small part may differ. */
export function sideText(value) {
  const options = { depth: 8, breakLength: Infinity, compact: true, customInspect: false };
  return inspect(value, { ...options, showProxy: true, maxStringLength: SIDE_ROOM });
}

/** @type {(sides: { expected?: unknown, actual?: unknown }, show?: typeof sideText) => string} */
export function comparison({ expected, actual }, show = sideText) {
  const sides = [show(expected), show(actual)];
  // Two long values are shown from just before where they part.
  let same = 0;
  while (same < sides[0].length && sides[0][same] === sides[1][same]) same++;
  const from = same > SIDE_ROOM * 0.75 ? same - SIDE_ROOM * 0.25 : 0;
  const [wanted, got] = sides.map((side) =>
    (from > 0 ? CUT_MARKER : "") + side.slice(from, from + SIDE_ROOM) +
    (side.length > from + SIDE_ROOM ? CUT_MARKER : "")
  );
  return `\nexpected: ${wanted}\nactual: ${got}`;
}

/** @type {(error: any, show?: typeof sideText) => string} */
export function messageOf(error, show) {
  if (typeof error?.message !== "string") {
    return typeof error === "string" ? error : sideText(error);
  }
  const said = stripVTControlCharacters(error.message).replace(/\n\s+at .*/g, "").trim();
  const type = error.name && error.name !== "Error" ? `${error.name}: ` : "";
  const hasSides = error.expected !== error.actual && !error.generatedMessage;
  return hasSides
    ? (type + said).slice(0, MESSAGE_CHARACTERS * 0.15) + comparison(error, show)
    : type + said;
}

/** @type {(test: Test, error: any, show?: typeof sideText) => void} */
export function failWith(test, error, show) {
  test.fail(messageOf(error, show), framesOf(error?.stack ?? error?.message));
}

/** @type {(name: string, file: string | undefined, error: unknown) => void} It is no test's own. */
export function failApart(name, file, error) {
  const test = beginTest(name, [file]);
  failWith(test, error);
  test.end();
}
