// Jest and Vitest, which keep the running test in a field of a global object.
import { quietly } from "../calls.js";
import { atExit } from "../platform.js";
import { failApart, failWith, labelOf, sideText } from "./failures.js";
import { beginTest, isLeftOut, testStorage, tiedTo } from "./tests.js";

/** @import { Test } from "./tests.js" */

const { setImmediate } = builtin("timers");
const followed = new WeakSet();

/** @type {(object: any, key: string, act: (value: any) => void) => void} */
function follow(object, key, act) {
  let held = object[key];
  followed.add(object);
  Object.defineProperty(object, key, {
    get: () => held,
    set(value) {
      held = value;
      quietly(() => act(value));
    },
  });
  if (held) act(held);
}

/** @type {string | undefined} The Jest file that has begun to load, and has started no test. */
let loading;
/** @type {(() => void)[]} Jest adds failed snapshots and counts of assertions after a test is done. */
const endings = [];
const runEndings = () => quietly(() => endings.splice(0).forEach((ending) => ending()));

function closeJestFile() {
  runEndings();
  const message = "The test file did not load, or has no test. Jest's output says why.";
  if (loading) failApart(loading, loading, message);
  loading = undefined;
}

/** @type {(block: any) => string} */
const jestName = (block) =>
  (block.parent?.parent ? `${jestName(block.parent)} › ` : "") + block.name;

/** @type {(block: any) => any[]} */
const testsIn = (block) => block.children ? Array.from(block.children).flatMap(testsIn) : [block];

/** @type {(error: any) => unknown} Jest pairs what was thrown with where its test was declared. */
const thrownIn = (error) => Array.isArray(error) ? error[0] ?? error[1] : error;

/** @type {(state: any, realm: any) => void} */
function followJest(state, realm) {
  const file = labelOf(realm[Symbol.for("$$jest-matchers-object")]?.state.testPath);
  /** @type {Map<any, Test>} */
  const open = new Map();
  let overlaps = false;
  /** @type {(theirs: any) => Test} */
  const begin = (theirs) => {
    const test = open.get(theirs) ?? beginTest(jestName(theirs), [file]);
    open.set(theirs, test);
    return test;
  };
  closeJestFile();
  if (!state.hasStarted) loading = file;
  const { unhandledErrors } = state;
  unhandledErrors.push = (/** @type {unknown[]} */ ...errors) => {
    quietly(() => errors.forEach((error) => failApart(file ?? "", file, thrownIn(error))));
    return Array.prototype.push.apply(unhandledErrors, errors);
  };
  follow(state, "currentlyRunningTest", (next) => {
    loading = undefined;
    runEndings();
    for (const [theirs, test] of open) {
      if (next || (theirs.concurrent && !theirs.status)) continue;
      const reportErrors = () => {
        for (const error of theirs.errors.slice(test.failures)) failWith(test, thrownIn(error));
      };
      open.delete(theirs);
      test.leave();
      if (theirs.status === "done") reportErrors();
      endings.push(() => {
        if (theirs.status === "done") reportErrors();
        test.end(theirs.status !== "done" || theirs.failing ? "skipped" : "passed");
      });
      setImmediate(runEndings);
    }
    if (!next || next.mode === "skip" && isLeftOut(jestName(next))) return;
    const test = begin(next);
    if (overlaps) testStorage().enterWith(test);
  });
  follow(state, "hasStarted", () => {
    for (const theirs of testsIn(state.rootDescribeBlock)) {
      if (isLeftOut(jestName(theirs))) theirs.mode = "skip";
      if (!theirs.concurrent || !theirs.fn) continue;
      overlaps = true;
      // Before Jest 30, such a test starts long before its turn.
      theirs.fn = tiedTo(theirs.fn, () => begin(theirs));
    }
  });
}

/** @type {(task: any) => string} */
const vitestName = (task) =>
  task.filepath ? task.name : `${vitestName(task.suite ?? task.file)} > ${task.name}`;

/** @type {(side: unknown) => string} Vitest has printed it already, over many lines. */
const printedSide = (side) =>
  typeof side === "string" ? side.replace(/\n\s*/g, " ") : sideText(side);

/** @param {any} worker */
function followVitest(worker) {
  /** @type {Map<any, Test | undefined>} Tests, and the suites and files round them. */
  const open = new Map();
  follow(worker, "current", (next) => {
    for (const [task, test] of open) {
      const { state, duration, errors = [] } = task.result ?? {};
      if (test ? duration === undefined : errors.length === 0 && duration === undefined) continue;
      open.delete(task);
      const failed = test ?? (errors.length > 0 ? beginVitestTask(task) : undefined);
      if (!failed) continue;
      for (const error of state === "pass" ? [] : errors) failWith(failed, error, printedSide);
      failed.end(state === "skip" || task.fails ? "skipped" : "passed");
      followed.add(task);
    }
    if (!next || open.has(next) || followed.has(next)) return;
    if (next.type === "suite") return void open.set(next, undefined);
    if (isLeftOut(vitestName(next))) return void (next.mode = "skip");
    const test = beginVitestTask(next);
    open.set(next, test);
    if (next.concurrent) testStorage().enterWith(test);
  });
}

/** @type {(task: any) => Test} */
const beginVitestTask = (task) =>
  beginTest(vitestName(task), [labelOf(task.filepath ?? task.file.filepath), task.location?.line]);

/** @param {any} realm The global object of a wrapped file that has begun to run. */
export function followSandboxedRunners(realm) {
  const worker = realm.__vitest_worker__;
  if (worker && !followed.has(worker)) followVitest(worker);
  const key = Object.getOwnPropertySymbols(realm)
    .find(({ description }) => description === "JEST_STATE_SYMBOL");
  if (key && !followed.has(realm[key])) followJest(realm[key], realm);
}

atExit(() => quietly(closeJestFile));
