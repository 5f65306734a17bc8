// Joins the runtime's small files into the helpers that wrapped code includes.
import calls from "../../../../runtimes/c/calls.h" with { type: "text" };
import identities from "../../../../runtimes/c/identities.h" with { type: "text" };
import shared from "../../../../runtimes/c/interface.h" with { type: "text" };
import lines from "../../../../runtimes/c/lines.h" with { type: "text" };
import macros from "../../../../runtimes/c/macros.h" with { type: "text" };
import objects from "../../../../runtimes/c/objects.h" with { type: "text" };
import platform from "../../../../runtimes/c/platform.h" with { type: "text" };
import probeInterface from "../../../../runtimes/c/probe_interface.h" with { type: "text" };
import probes from "../../../../runtimes/c/probes.h" with { type: "text" };
import reals from "../../../../runtimes/c/reals.h" with { type: "text" };
import run from "../../../../runtimes/c/run.h" with { type: "text" };
import signals from "../../../../runtimes/c/signals.h" with { type: "text" };
import sink from "../../../../runtimes/c/sink.h" with { type: "text" };
import state from "../../../../runtimes/c/state.h" with { type: "text" };
import tests from "../../../../runtimes/c/tests.h" with { type: "text" };
import text from "../../../../runtimes/c/text.h" with { type: "text" };
import types from "../../../../runtimes/c/types.h" with { type: "text" };
import values from "../../../../runtimes/c/values.h" with { type: "text" };
import cppCalls from "../../../../runtimes/cpp/calls.hpp" with { type: "text" };
import cppMacros from "../../../../runtimes/cpp/macros.hpp" with { type: "text" };
import cppObjects from "../../../../runtimes/cpp/objects.hpp" with { type: "text" };
import cppProbes from "../../../../runtimes/cpp/probes.hpp" with { type: "text" };
import cppRunners from "../../../../runtimes/cpp/runners.hpp" with { type: "text" };
import cppShapes from "../../../../runtimes/cpp/shapes.hpp" with { type: "text" };
import cppValues from "../../../../runtimes/cpp/values.hpp" with { type: "text" };
import { joinedHelper } from "../../../instrument/joined_helper.ts";
import { shortHash } from "../../../instrument/text.ts";
import { lex } from "../syntax/tokens.ts";
import { literal } from "./literals.ts";

/** The file name of a helper. Each includes the other where it must, since C may be built as C++. */
export type HelperName = "ouroboros_runtime.h" | "ouroboros_runtime.hpp";

/** The helper that a file of tests includes last, under `run`. */
export const RUNNERS_HELPER = "ouroboros_runtime_runners.hpp";

/** What `run` puts on the compiler's search path: the recorder as assembly. */
export const PREBUILT_HEADER = "ouroboros_runtime_prebuilt.h";

const C_HEAD =
  `/* Ouroboros runtime helper for C and C++: wrapped functions record their calls through it.
 * \`ouroboros unwrap\` removes it with the last wrapped file of its folder.
 *
 * It includes no system header, so the including file keeps its own feature macros and names.
 * Everything shared is a weak symbol, so any number of translation units make one recorder.
 * It takes no lock and does not call malloc, so it works in signal handlers and after fork. */`;
const CPP_HEAD = `/* Ouroboros runtime helper for C++, on top of ouroboros_runtime.h.
 * \`ouroboros unwrap\` removes it with the last wrapped file of its folder. */
#include "ouroboros_runtime.h"`;

/** Keeps a program's `#define N 10` or `#define int long` from reaching a helper's own words. */
function shielded(text: string): string {
  const words = lex(text).tokens.filter((token) => token.word).map((token) => token.text);
  const names = [...new Set(words)].filter((name) => !/^(ouro|__)/i.test(name));
  const each = (lines: (name: string) => string): string => names.map(lines).join("");
  return each((name) => `#pragma push_macro("${name}")\n#undef ${name}\n`) + `${text}\n` +
    each((name) => `#pragma pop_macro("${name}")\n`);
}

function helper(head: string, guard: string, parts: string[]): string {
  return joinedHelper({
    head: `${head}\n#if !defined(${guard}) && !defined(__ASSEMBLER__)\n#define ${guard}\n` +
      "#ifndef OUROBOROS_LINT\n#pragma GCC system_header\n#endif",
    declare: (name, value) =>
      `#define OURO_${name} ${typeof value === "number" ? value : literal(`${value}`)}`,
    parts,
    tail: "#endif",
  });
}

/** Another release's helper may be linked into the same program, so each has symbols of its own. */
function ownSymbols(code: string): string {
  const declared = code.match(/^(OURO_API|OURO_SHARED) [^;]*/gm)!.join(";");
  const names = new Set(declared.replace(/\([^)]*\)|\[.*?\]/g, "").match(/ouro_\w+(?=[,;]|$)/g));
  const version = shortHash(code + cppCalls, 8);
  return [...names, "ouro_runtime"].map((name) => `#define ${name} ${name}_${version}`).join("\n");
}

function cHelper(isForRun: boolean): string {
  const forRun = (...parts: string[]): string[] => isForRun ? parts : [];
  const declarations = [shared, ...forRun(probeInterface)].join("\n");
  const recorder = [
    ...[platform, text, reals, values, sink],
    ...forRun(types, objects, run, identities, lines, state, tests, signals),
    calls,
  ].join("\n");
  const linked = (code: string): string =>
    shielded(
      `#pragma pack(push, 8)\n#pragma GCC visibility push(default)\n#ifdef __cplusplus\nextern "C" {\n#endif\n${code}` +
        "#ifdef __cplusplus\n}\n#endif\n#pragma GCC visibility pop\n#pragma pack(pop)",
    );
  return helper(C_HEAD, "OUROBOROS_RUNTIME_H", [
    "#if !defined(__GNUC__) || !(defined(__linux__) || defined(__APPLE__))\n" +
    '#error "Wrapped C and C++ need gcc or clang on Linux or macOS. Run `ouroboros unwrap` first."\n#endif',
    ...forRun(
      `#define OURO_PROBES\n#if __has_include(<${PREBUILT_HEADER}>)\n#include <${PREBUILT_HEADER}>\n#endif`,
    ),
    ownSymbols(declarations + recorder),
    linked(declarations),
    `#ifndef OURO_PREBUILT\n${linked(recorder)}#endif`,
    shielded([macros, ...forRun(probes)].join("\n")),
    '#ifdef __cplusplus\n#include "ouroboros_runtime.hpp"\n#endif',
  ]);
}

function cppHelper(isForRun: boolean): string {
  const code = [cppShapes, cppValues, ...isForRun ? [cppObjects] : [], cppCalls].join("\n");
  const includes = ["exception", "type_traits", "typeinfo"].map((name) => `#include <${name}>\n`)
    .join("");
  return helper(CPP_HEAD, "OUROBOROS_RUNTIME_HPP", [
    shielded(`extern "C++" {\n${includes}\nnamespace ouro_runtime {\n\n${code}}\n}`),
    cppMacros,
    ...isForRun ? [cppProbes] : [],
  ]);
}

const joined = new Map<boolean, Record<string, string>>();

/** The text of each helper, by its name. Those for `run` have the probes too. */
export function helperTexts(isForRun: boolean): Record<string, string> {
  const runners = (): string =>
    helper("/* Ouroboros runtime helper for the test runners of C++. */", "OUROBOROS_RUNNERS_HPP", [
      cppRunners,
    ]);
  if (!joined.has(isForRun)) {
    joined.set(isForRun, {
      "ouroboros_runtime.h": cHelper(isForRun),
      "ouroboros_runtime.hpp": cppHelper(isForRun),
      ...isForRun ? { [RUNNERS_HELPER]: runners() } : {},
    });
  }
  return joined.get(isForRun)!;
}

/** Where a process with an environment of its own finds the settings of the run in `copy`. */
export function settingsPath(copy: string): string {
  return `${copy}.ouroboros-settings`;
}

/** The helpers of one project's copy. */
export function runHelpers(copy: string): Record<string, string> {
  const texts = helperTexts(true),
    path = `#define OURO_SETTINGS_PATH ${literal(settingsPath(copy))}\n`;
  return {
    ...texts,
    "ouroboros_runtime.h": texts["ouroboros_runtime.h"].replace(
      "#define OURO_PROBES\n",
      (line) => line + path,
    ),
  };
}
