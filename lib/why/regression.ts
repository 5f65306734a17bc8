// `why --against`: the failing tests as an earlier revision ran them.
import { showPlace } from "../present/call_text.ts";
import { firstErrors, linesOf } from "../present/why/output_lines.ts";
import { showParting } from "../present/why/parting.ts";
import { traceRun } from "../run/trace_run.ts";
import { clip, plural } from "../system/phrases.ts";
import { printable } from "../system/printable.ts";
import { withTraces } from "../trace/index/open.ts";
import { isAtFault, withParents } from "../trace/index/tests.ts";
import { type Span, type Trace, withinTests } from "../trace/index/trace.ts";
import type { Cause } from "../trace/query/suspects/causes.ts";
import type { IsEdited } from "../trace/query/suspects/evidence.ts";
import { isTestPath } from "../trace/query/suspects/test_code.ts";
import type { Hunk } from "./edits_since.ts";
import { type Closer, inFocus, type Passes } from "./passes.ts";

const MOST_HUNKS = 4, MOST_HUNK_LINES = 8;

/** Tells whether a line lies in any of the hunks. */
export function editedBy(hunks: Hunk[]): IsEdited {
  const byFile = Map.groupBy(hunks, ({ file }) => file);
  return (file, line) => !!byFile.get(file)?.some(({ from, to }) => from <= line && line <= to);
}

/** The calls of the named tests in a span; all of it, for a program without tests. */
export function spanOfTests(trace: Trace, span: Span, names: string[]): Span {
  const own = trace.testsIn(span)
    .filter((test) => withParents(test).some(({ name }) => names.includes(name)));
  return names.length ? withinTests(span, own.flatMap(withParents)) : span;
}

/** Runs the revision with today's tests, and tells where it and the present code part. */
export async function compareWith(
  revision: string,
  { request, first }: Passes,
  closer: Closer,
): Promise<string> {
  const { trace: path, outcome } = await traceRun({
    ...request,
    ...inFocus(request, { ...closer, linesAt: [] }, true),
    revision,
    keepCurrent: isTestPath,
    trace: undefined,
    onStart: undefined,
  });
  const label = printable(clip(revision, 40));
  return withTraces([path, first.trace], request.signal, async ([old, present]) => {
    const tests = old.testsIn(old.span("last")).filter(({ name }) => closer.focus.includes(name));
    const good = tests.filter((test) => !isAtFault(test)).map(({ name }) => name);
    if (closer.focus.length ? !tests.length : outcome.returncode !== 0) {
      const errors = firstErrors(`${outcome.stdout.text()}\n${outcome.stderr.text()}`, 4);
      const what = closer.focus.length ? "the failing tests did not run" : "the command fails too";
      return [`At ${label}, ${what}:`, ...errors.map((line) => `  ${line}`)].join("\n");
    }
    if (tests.length && !good.length) return `At ${label} it fails too, so this is no regression.`;
    const [before, now] = [old, present]
      .map((trace) => ({ trace, span: spanOfTests(trace, trace.span("last"), good) }));
    return `At ${label} it passes. ${await showParting([before, now], [label, "now"])}`;
  });
}

/** The hunks that failing tests ran, those of likelier suspects first. */
export function showEditsRun(trace: Trace, [cause]: Cause[], hunks: Hunk[]): string {
  const ran = new Set((cause?.suspects ?? []).flatMap(({ definition, lines }) => {
    const { file } = trace.definitionOf({ definition });
    return hunks.filter((hunk) =>
      hunk.file === file && lines.some((line) => hunk.from <= line && line <= hunk.to)
    );
  }));
  if (!ran.size) return "The failing tests ran no changed line inside a function.";
  return [
    "Changed lines that the failing tests ran:",
    ...[...ran].slice(0, MOST_HUNKS).flatMap(({ file, from, lines }) => [
      showPlace({ file, line: from }),
      ...linesOf(lines.slice(0, MOST_HUNK_LINES).join("\n").replace(/^([-+])\s+/gm, "$1 "), 120),
      ...(lines.length > MOST_HUNK_LINES ? ["…"] : []),
    ]),
    ...(ran.size > MOST_HUNKS ? [`and ${plural(ran.size - MOST_HUNKS, "more place")}`] : []),
  ].join("\n");
}
