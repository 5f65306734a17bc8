// A CTest test is a process, which is told nothing of its name. Each wrapped one notes its command
// in a list (runtimes/c/tests.h), and CTest's log gives the rest once the run is over.
import { basename, dirname, isAbsolute, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { LIMITS } from "../../../format/limits.ts";
import type { PlannedRun } from "../../../instrument/language.ts";
import { entryAt, isWithin, slashedRelative } from "../../../system/files.ts";
import { textOf } from "../../../system/surroundings.ts";

/** A test in CTest's log. */
export interface LoggedTest {
  name: string;
  command: string;
  output: string;
  outcome: "passed" | "failed" | "skipped";
}

/** A test's process. It has no id if it runs tests of its own, as GoogleTest does. */
interface Process {
  id: string;
  log: string;
  command: string;
}

const ENTRY =
  /^\d+\/\d+ Test: (.*)\nCommand: (.*)\n[^]*?^Output:\n-+\n([^]*?)<end of output>\n(?:Test time = .*\n-+\n(Test Fail)?)?/gm;
const COMPLAINT = /fail|assert|error|expected|abort/i;

/** The log says that a skipped test passed. They are listed beside it, where an older list may remain. */
function skippedIn(log: string): string[] {
  const list = log.replace(/LastTest(?=[^/]*$)/, "LastTestsDisabled");
  const { birthtime, mtime } = entryAt(log) ?? {}, listedAt = entryAt(list)?.mtime;
  const began = birthtime?.getTime() || Number(mtime) - 1000;
  return Number(listedAt) >= began ? textOf(list).replace(/^\d+:/gm, "").split("\n") : [];
}

function readLog(path: string): LoggedTest[] {
  const skipped = new Set(skippedIn(path));
  return [...textOf(path).matchAll(ENTRY)].map(([, name, words, output, failed]) => ({
    name,
    command: words.slice(1, -1).replaceAll('" "', " "),
    output,
    // A test has no command if its program was not found.
    outcome: skipped.has(name) ? "skipped" : failed || words === '""' ? "failed" : "passed",
  }));
}

/** An interpreter may stand before a test's command, and a launcher may have taken itself away. */
function takeProcesses(waiting: Process[], { command }: LoggedTest): Process | undefined {
  const exact = waiting.findIndex((process) => process.command === command);
  const at = exact >= 0
    ? exact
    : waiting.findIndex((process) =>
      process.command.endsWith(` ${command}`) || command.endsWith(` ${process.command}`)
    );
  return at < 0 ? undefined : waiting.splice(at, 1)[0];
}

/** The lines of a test's output that complain, else its last ones, with the first place that they name. */
function failureOf(output: string, { visibleAt, files }: PlannedRun): object {
  const lines = stripVTControlCharacters(output).split(/\r?\n/).filter((line) => line.trim());
  const complaints = lines.filter((line) =>
    COMPLAINT.test(line) && !/\bPASS\b|^FAIL$|\b0 fail/i.test(line)
  );
  const text = (complaints.length ? complaints : lines.slice(-10)).join("\n") ||
    "it failed without any output";
  // A character takes up to three bytes, and a record has 4,096.
  const most = /[^ -~\n]|\\/.test(text) ? 600 : LIMITS.messageCharacters;
  const message = text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
  const [, named = "", line] = /([^\s:]+\.\w+):(\d+):/.exec(text) ?? [];
  const path = isAbsolute(named) && isWithin(named, visibleAt)
    ? slashedRelative(visibleAt, named)
    : named.replace(/^(\.\.?\/)+/, "");
  const file = files.find(({ label }) => label === path)?.label ??
    files.find(({ label }) => label.endsWith(`/${path}`))?.label;
  return file ? { message, file, line: Number(line), stack: [[file, Number(line)]] } : { message };
}

/** The records of the tests that CTest ran, and the command by which each was seen. */
export function ctestRecords(
  list: string,
  run: PlannedRun,
): { records: object[]; commands: Record<string, string> } {
  const listed = list.split("\n").filter(Boolean).map((line) => line.split("\t"));
  // Every wrapped process of a test notes the test's own.
  const processes = [
    ...new Map(listed.map(([id, log, command]) => [id || command, { id, log, command }])).values(),
  ];
  const records: object[] = [], commands: Record<string, string> = {};
  for (const [seenAt, waiting] of Map.groupBy(processes, ({ log }) => dirname(log))) {
    const folder = isWithin(seenAt, run.visibleAt)
      ? join(run.copy, slashedRelative(run.visibleAt, seenAt))
      : seenAt;
    // CTest renames its log when it ends.
    const unfinished = join(folder, basename(waiting[0].log)),
      wasStopped = unfinished.endsWith(".tmp") && !!entryAt(unfinished);
    for (const test of readLog(wasStopped ? unfinished : unfinished.replace(/\.tmp$/, ""))) {
      const process = takeProcesses(waiting, test),
        te = process?.id ?? `ctest-${crypto.randomUUID()}`;
      if (!te) continue;
      if (process) commands[test.name] = process.command;
      records.push({ p: "test", id: te, name: test.name });
      if (test.outcome === "failed") {
        records.push({ p: "fail", te, ...failureOf(test.output, run) });
      }
      records.push({ p: "end", te, outcome: test.outcome });
    }
    for (const { id, command } of wasStopped ? waiting : []) {
      if (id) records.push({ p: "test", id, name: command.slice(0, 600) });
    }
  }
  return { records, commands };
}
