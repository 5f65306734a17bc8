// Tests, whatever runs them: which one a call is part of, what each ran, and how it ended.
import { nextId, quietly } from "../calls.js";
import { setting, tag } from "../platform.js";
import { onDisk } from "../sink.js";
import { clip } from "../values.js";
import { writeAll, writeRecord, writeShortened } from "./records.js";

/** @import { ProbedSite } from "./probes.js" */
/** @typedef {[file: string, line: number]} Frame */

const MAX_FAILURES = 20, NAME_ROOM = 500, LINES_PER_ITEM = 150;
const { setInterval } = builtin("timers");

/** @type {Set<string> | undefined} */
export let focus;
if (setting(FOCUS_VARIABLE)) {
  onDisk(() => {
    focus = new Set(builtin("fs").readFileSync(setting(FOCUS_VARIABLE), "utf8").split("\n"));
  });
}
const isFocusOnly = setting(FOCUS_ONLY_VARIABLE) === "1";

/** @type {(name: string) => string} */
const storedName = (name) => clip(name.replace(/[\r\n]/g, " "), NAME_ROOM);

/** @type {(name: string, parent?: Test) => boolean} Whether neither it nor a subtest has to run. */
export const isLeftOut = (name, parent) =>
  isFocusOnly && !!focus && !parent?.isFocused && !focus.has(storedName(name)) &&
  ![...focus].some((wanted) => wanted.startsWith(`${storedName(name)} > `));

/** What one test did with one function. */
export class Tally {
  /**
   * @param {Test} test
   * @param {ProbedSite} site
   */
  constructor(test, site) {
    this.test = test;
    this.calls = this.shallowCalls = this.deepCalls = 0;
    /** For each line from the function's first: it ran, its condition was true, and was false. */
    this.marks = new Uint8Array(site.span * 3);
  }
}

/** A test, or without a name, what runs between tests. */
export class Test {
  /**
   * @param {string} [name]
   * @param {string} [file]
   * @param {Test} [parent]
   */
  constructor(name, file, parent) {
    const number = name === undefined ? 0 : nextId();
    this.id = number ? `${tag}-${number}` : undefined;
    this.isLate = number > SUITE_CALLS;
    this.name = name ?? "";
    this.file = file;
    this.parent = parent;
    /** @type {boolean} */
    this.isFocused = !!(parent?.isFocused || focus?.has(storedName(this.name)));
    this.isOver = this.hasEnded = false;
    this.failures = 0;
    /** @type {Map<ProbedSite, Tally>} */
    this.tallies = new Map();
  }

  /** @param {ProbedSite} site */
  tallyOf(site) {
    let tally = this.tallies.get(site);
    if (!tally) this.tallies.set(site, tally = new Tally(this, site));
    return tally;
  }

  /** Writes what ran since the last time. */
  writeRan() {
    const items = [];
    for (const [site, tally] of this.tallies) {
      /** @type {number[][]} */
      let lists = [[], [], []];
      const { marks } = tally, [ref, , first] = site.row;
      for (let at = marks.indexOf(1), listed = 1; at >= 0; at = marks.indexOf(1, at + 1)) {
        lists[at % 3].push(first + Math.floor(at / 3));
        if (listed++ % LINES_PER_ITEM > 0) continue;
        items.push([ref, 0, ...lists]);
        lists = [[], [], []];
      }
      if (tally.calls === 0 && !marks.includes(1)) continue;
      site.announce();
      items.push([ref, tally.calls, ...lists]);
      tally.calls = 0;
      marks.fill(0);
    }
    if (items.length > 0) writeAll(items, (fns) => ({ p: "ran", te: this.id, fns }));
  }

  /** @type {(message: string, frames: Frame[]) => void} */
  fail(message, frames) {
    if (this.failures++ >= MAX_FAILURES) return;
    const [file, line] = frames.find(([file]) => file === this.file) ?? [];
    writeShortened((room) => ({
      p: "fail",
      te: this.id,
      message: clip(message, room),
      file,
      line,
      stack: frames.length > 0 ? frames.slice(0, Math.min(STACK_FRAMES, room >> 5)) : undefined,
    }), MESSAGE_CHARACTERS);
    // A broken plan, or an assertion that came late, fails a test that has ended.
    if (this.hasEnded && this.failures === 1) {
      writeRecord({ p: "end", te: this.id, outcome: "failed" });
    }
  }

  /** No more calls are part of it, though its outcome may not be known yet. */
  leave() {
    if (this.isOver) return;
    this.isOver = true;
    running.delete(this);
    findSole();
    this.writeRan();
    this.tallies.clear();
  }

  /** @param {"passed" | "failed" | "skipped"} outcome Unless it has failed. */
  end(outcome = "passed") {
    this.leave();
    if (this.hasEnded) return;
    this.hasEnded = true;
    writeRecord({ p: "end", te: this.id, outcome: this.failures > 0 ? "failed" : outcome });
  }
}

/** @type {Set<Test>} */
export const running = new Set();
let outside = new Test();
/** @type {Test | undefined} Where every call belongs, unless several tests run at once. */
let sole = outside;
/** How many tests have begun. */
export let epoch = 0;
/** @type {import("node:async_hooks").AsyncLocalStorage<Test> | undefined} */
let storage;

/** Follows a concurrent test through timers and promises. It slows them, so it is made on demand. */
export function testStorage() {
  return /** @type {NonNullable<typeof storage>} */ (
    storage ??= new (builtin("async_hooks").AsyncLocalStorage)()
  );
}

/** @type {(body: Function, testOf: () => Test) => Function} A test's body, whose every call is that test's. */
export const tiedTo = (body, testOf) =>
  new Proxy(body, {
    apply: (_, self, args) => testStorage().run(testOf(), () => Reflect.apply(body, self, args)),
  });

function findSole() {
  const leaves = new Set(running);
  for (const { parent } of running) if (parent) leaves.delete(parent);
  sole = leaves.size > 1 ? undefined : [...leaves][0] ?? outside;
}

/** @type {(callers?: Test) => Test} The test that is running now. */
export function testNow(callers) {
  if (sole) return sole;
  const stored = storage?.getStore();
  return stored && !stored.isOver ? stored : callers && !callers.isOver ? callers : outside;
}

/** For a process that is ending, or may be killed. */
export function writeAllRan() {
  for (const test of [outside, ...running]) test.writeRan();
}

/** @type {(name: string, place?: [file?: string, line?: number], parent?: Test) => Test} */
export function beginTest(name, [file, line] = [], parent) {
  if (epoch++ === 0) setInterval(() => quietly(writeAllRan), 1000).unref();
  outside.leave();
  outside = new Test();
  const test = new Test(name, file, parent);
  writeRecord({ p: "test", id: test.id, name: storedName(name), pa: parent?.id, file, line });
  running.add(test);
  findSole();
  return test;
}
