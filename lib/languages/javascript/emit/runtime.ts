// The runtime's parts, joined into the helper of code wrapped in place and the one for `run`.
import { joinedHelper } from "../../../instrument/joined_helper.ts";
import install from "../../../../runtimes/javascript/install.js" with { type: "text" };
import platform from "../../../../runtimes/javascript/platform.js" with { type: "text" };
import sink from "../../../../runtimes/javascript/sink.js" with { type: "text" };
import secrets from "../../../../runtimes/javascript/secrets.js" with { type: "text" };
import shapes from "../../../../runtimes/javascript/shapes.js" with { type: "text" };
import values from "../../../../runtimes/javascript/values.js" with { type: "text" };
import functions from "../../../../runtimes/javascript/functions.js" with { type: "text" };
import calls from "../../../../runtimes/javascript/calls.js" with { type: "text" };
import records from "../../../../runtimes/javascript/run/records.js" with { type: "text" };
import state from "../../../../runtimes/javascript/run/state.js" with { type: "text" };
import lines from "../../../../runtimes/javascript/run/lines.js" with { type: "text" };
import tests from "../../../../runtimes/javascript/run/tests.js" with { type: "text" };
import failures from "../../../../runtimes/javascript/run/failures.js" with { type: "text" };
import runners from "../../../../runtimes/javascript/run/runners.js" with { type: "text" };
import sandboxedRunners from "../../../../runtimes/javascript/run/sandboxed_runners.js" with {
  type: "text",
};
import functionText from "../../../../runtimes/javascript/run/function_text.js" with {
  type: "text",
};
import probes from "../../../../runtimes/javascript/run/probes.js" with { type: "text" };

const CORE = [platform, sink, secrets, shapes, values, functions, calls];
const FOR_RUN = [records, state, lines, tests, failures, runners, sandboxedRunners, functionText];
const PART_ONLY = /^import [^;]*;\n|^export |^\/\*\* @import .*\n|^\/\/\/ <reference .*\n/gm;

function joined(head: string, parts: string[], tail: string): string {
  const declare = (name: string, value: unknown): string =>
    `const ${name} = ${JSON.stringify(value)};`;
  return joinedHelper({ head, declare, parts, partOnly: PART_ONLY, tail });
}

/** Valid as a script, as CommonJS, as an ES module and as TypeScript, so it imports nothing. */
export const RUNTIME: string = joined(
  `/*! Ouroboros runtime helper. It records the calls of wrapped code; \`ouroboros unwrap\` removes it. */

(function () {
"use strict";

${install.replace(PART_ONLY, "")}
install(function (host, builtin) {
const RUN = undefined;`,
  CORE,
  "return recordCalls;\n});\n})();",
);

/**
 * A CommonJS module that sets `__ouroboros_run`. Its code has a realm of its own, whose built-ins
 * the program cannot change. Globals are slow there, so the usual ones are read once.
 */
export function runtimeForRun(environment: Record<string, string>, roots: string[]): string {
  const globals = "Object, Array, Map, Set, Math, Reflect, Uint8Array, WeakRef, Symbol, " +
    "Boolean, Number, String, Infinity, NaN";
  const code = joined(
    `(function (host, builtin, RUN) {\n"use strict";\nconst { ${globals} } = globalThis;`,
    [...CORE, ...FOR_RUN, probes],
    "})",
  );
  return `// Ouroboros runtime helper, for one run.
delete require.cache[__filename];
if (!globalThis.__ouroboros_run) {
  const builtin = process.getBuiltinModule || require;
  const start = builtin("vm").runInNewContext(${JSON.stringify(code)}, {}, "ouroboros_runtime");
  start(globalThis, builtin, ${JSON.stringify({ environment, roots })});
}
module.exports = globalThis.__ouroboros_run;
`;
}

/** Beside the copy and not in it, so that no build, listing or test runner comes across it. */
export function runtimePathFor(copy: string): string {
  return `${copy}.ouroboros_runtime.cjs`;
}
