/** Checks true answers against the unwrapped program, as seen by its own language's tools. */
import { join } from "node:path";
import { Refusal } from "../../lib/refusal.ts";
import { callProgram } from "../../lib/system/programs.ts";
import { withoutNames } from "./evidence.ts";
import { type Item, wording } from "./questions.ts";
import { layOut } from "./record.ts";
import type { Subject } from "./subjects.ts";
import type { Trial } from "./trial.ts";

interface ObservedCall {
  name: string;
  values: Record<string, string | null>;
  result?: string | null;
  began?: string[];
}

/** What another tool saw: the count for a name if it can tell, and for Python every call. */
interface Observation {
  count(name: string): number | undefined;
  calls?: ObservedCall[];
}

interface Observer {
  command(steps: number): string;
  read(folder: string): Observation;
}

/** How a tool counts one function. */
type Counted = [name: string, count: number];

function readJson<T>(...path: string[]): T {
  return JSON.parse(Deno.readTextFileSync(join(...path)));
}

function byName(functions: Counted[]): Observation {
  const groups = Map.groupBy(functions, ([name]) => name);
  return {
    count(name): number | undefined {
      const group = groups.get(name) ?? groups.get(name.split(".").at(-1)!);
      return group?.length === 1 ? group[0][1] : undefined;
    },
  };
}

function gcov(compiler: string): Observer {
  type Report = { files: { functions: { demangled_name: string; execution_count: number }[] }[] };
  return {
    command: (steps) =>
      `${compiler} --coverage main.c* -o app && ./app ${steps} && gcov -jt *.gcda > observed.json`,
    read: (folder) =>
      byName(
        readJson<Report>(folder, "observed.json").files.flatMap((file) => file.functions)
          .map((one) => [one.demangled_name.replace(/\(.*/, ""), one.execution_count]),
      ),
  };
}

const OBSERVERS: Partial<Record<Subject["language"], Observer>> = {
  python: {
    command: (steps) => `PYTHONHASHSEED=0 python3 "$OBSERVE" ${steps}`,
    read(folder): Observation {
      const calls = readJson<ObservedCall[]>(folder, "observed.json");
      return { calls, count: (name) => calls.filter((call) => call.name === name).length };
    },
  },
  javascript: {
    command: (steps) => `NODE_V8_COVERAGE=v8 node main.mjs ${steps} && mv v8/* observed.json`,
    read(folder): Observation {
      type Script = { url: string; functions: { functionName: string; ranges: [{ count: 0 }] }[] };
      return byName(
        readJson<{ result: Script[] }>(folder, "observed.json").result
          .filter(({ url }) => url.startsWith("file:")).flatMap((script) => script.functions)
          .map((one) => [one.functionName, one.ranges[0].count]),
      );
    },
  },
  c: gcov("gcc"),
  cpp: gcov("g++ -std=c++17"),
};

/** The other tool's answer, if it has one. */
function observedAnswer(item: Item, { count, calls = [] }: Observation): string | undefined {
  const { question } = item;
  if (question.kind === "raised") {
    return calls.find((call) => call.began?.includes(question.exception))?.name;
  }
  const times = count(question.name);
  if (question.kind === "count") return times?.toString();
  if (question.kind === "called") return times === undefined ? undefined : times ? "yes" : "no";
  const own = calls.filter((call) => call.name === question.name);
  const argumentsOf = ({ values: { self: _, cls: __, ...values } }: ObservedCall) =>
    Object.values(values).includes(null) ? undefined : Object.values(values).join(", ");
  if (question.kind === "returned") {
    const args = withoutNames(question.args);
    return own.find((call) => argumentsOf(call) === args)?.result ?? undefined;
  }
  const call = own.at(question.nth < 0 ? -1 : question.nth - 1);
  return call && argumentsOf(call);
}

/** Gives how many of a trial's answers were checked, and each one that the other tool disputes. */
export async function crossCheck(
  { subject, size, sources, items, output }: Trial,
  cache: string,
): Promise<{ checked: number; disputes: string[] }> {
  const observer = OBSERVERS[subject.language];
  if (!observer) return { checked: 0, disputes: [] };
  const cwd = join(cache, "plain", subject.name);
  layOut(cwd, sources);
  const env = { OBSERVE: join(import.meta.dirname!, "observe.py") };
  const ran = await callProgram("sh", ["-c", observer.command(subject.steps[size])], { cwd, env });
  if (ran.code !== 0) {
    throw new Refusal(`${subject.name} failed unwrapped: ${ran.stderr}`, "Mend it.");
  }
  const observation = observer.read(cwd);
  const disputes = ran.stdout === output ? [] : [`it printed ${ran.stdout} when not wrapped`];
  let checked = 0;
  for (const item of items) {
    const seen = observedAnswer(item, observation);
    if (seen === undefined) continue;
    checked++;
    const truth = item.question.kind === "arguments" ? withoutNames(item.answer) : item.answer;
    if (seen !== truth) disputes.push(`${wording(item.question)} ${truth}, but ${seen} was seen`);
  }
  return { checked, disputes: disputes.map((text) => `${subject.name}, ${size}: ${text}`) };
}
