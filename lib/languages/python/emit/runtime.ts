import bytecode from "../../../../runtimes/python/bytecode.py" with { type: "text" };
import calls from "../../../../runtimes/python/calls.py" with { type: "text" };
import libraryValues from "../../../../runtimes/python/library_values.py" with { type: "text" };
import platform from "../../../../runtimes/python/platform.py" with { type: "text" };
import records from "../../../../runtimes/python/records.py" with { type: "text" };
import rewriting from "../../../../runtimes/python/rewriting.py" with { type: "text" };
import sink from "../../../../runtimes/python/sink.py" with { type: "text" };
import summaries from "../../../../runtimes/python/summaries.py" with { type: "text" };
import values from "../../../../runtimes/python/values.py" with { type: "text" };
import closeRecords from "../../../../runtimes/python/run/close_records.py" with { type: "text" };
import counting from "../../../../runtimes/python/run/counting.py" with { type: "text" };
import flow from "../../../../runtimes/python/run/flow.py" with { type: "text" };
import imports from "../../../../runtimes/python/run/imports.py" with { type: "text" };
import libraries from "../../../../runtimes/python/run/libraries.py" with { type: "text" };
import lines from "../../../../runtimes/python/run/lines.py" with { type: "text" };
import loading from "../../../../runtimes/python/run/loading.py" with { type: "text" };
import project from "../../../../runtimes/python/run/project.py" with { type: "text" };
import runners from "../../../../runtimes/python/run/runners.py" with { type: "text" };
import state from "../../../../runtimes/python/run/state.py" with { type: "text" };
import tests from "../../../../runtimes/python/run/tests.py" with { type: "text" };
import siteHook from "../../../../runtimes/python/sitecustomize.py" with { type: "text" };
import { joinedHelper } from "../../../instrument/joined_helper.ts";

const HEAD =
  '"""Ouroboros runtime helper: records the calls of wrapped Python functions in debug.info."""';

function joined(parts: string[]): string {
  const declare = (name: string, value: unknown): string => `${name} = ${JSON.stringify(value)}`;
  return joinedHelper({ head: HEAD, declare, parts });
}

const SHARED = [
  platform,
  values,
  libraryValues,
  summaries,
  sink,
  records,
  calls,
  bytecode,
  rewriting,
];

/** The helper's file name. */
export const HELPER_NAME = "ouroboros_runtime.py";

/** The helper of code that is wrapped in place. */
export const RUNTIME: string = joined(SHARED);

/** The helper under `run`, which can do all that the other does. */
export const RUN_RUNTIME: string = joined([
  ...SHARED,
  imports,
  flow,
  state,
  lines,
  closeRecords,
  counting,
  tests,
  runners,
  project,
  loading,
  libraries,
]);

/** The `sitecustomize` that starts it. */
export const SITE_HOOK: string = siteHook;
