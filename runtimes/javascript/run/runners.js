// node:test, tape and Mocha. None offers a way in without configuration, so each is known by a
// field that its objects are given. No stack frame of ours stands between a runner and a test.
import { quietly } from "../calls.js";
import { onProcess, process } from "../platform.js";
import {
  comparison,
  failApart,
  failWith,
  framesHere,
  framesOf,
  labelOf,
  messageOf,
} from "./failures.js";
import { beginTest, isLeftOut, running, testNow, tiedTo } from "./tests.js";

/** @import { Test } from "./tests.js" */

/** @type {(object: object, key: string, value: unknown) => unknown} */
const assign = (object, key, value) =>
  Reflect.defineProperty(object, key, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });

/** @type {(prototype: object, key: string, act: (heir: any) => void) => void} */
function whenGiven(prototype, key, act) {
  Object.defineProperty(prototype, key, {
    configurable: true,
    set(value) {
      assign(this, key, value);
      quietly(() => act(this));
    },
  });
}

/** @type {(prototype: any, key: string, act: (heir: any) => void) => void} A method is read to be called. */
function beforeMethod(prototype, key, act) {
  const method = prototype[key];
  Object.defineProperty(prototype, key, {
    get() {
      quietly(() => act(this));
      return method;
    },
    set(value) {
      assign(this, key, value);
    },
  });
}

/** @type {WeakMap<object, Test | undefined>} By the runner's own object; nothing if it is left out. */
const begun = new WeakMap();
let hasRunner = !!process.env.NODE_TEST_CONTEXT;

/** @type {(test: any) => string} */
const nodeName = (test) => (test.parent?.parent ? `${nodeName(test.parent)} > ` : "") + test.name;

/** @type {(theirs: any) => Test | undefined} */
function beginNodeTest(theirs) {
  if (begun.has(theirs) || theirs.constructor.name !== "Test" || !theirs.parent) {
    return begun.get(theirs);
  }
  let parent, isConcurrent = false;
  for (let above = theirs.parent; above; above = above.parent) {
    parent ??= begun.get(above);
    isConcurrent ||= above.concurrency > 1;
  }
  const { fn, loc } = theirs, name = nodeName(theirs);
  const test = isLeftOut(name, parent)
    ? undefined
    : beginTest(name, [labelOf(loc?.file), loc?.line], parent);
  begun.set(theirs, test);
  if (!test) Object.assign(theirs, { fn() {}, skipped: true, expectedAssertions: undefined });
  else if (isConcurrent) theirs.fn = tiedTo(fn, () => test);
  return test;
}

/** @type {(theirs: any, error: any) => void} */
function failNodeTest(theirs, error) {
  const isExpected = theirs.isTodo || theirs.expectFailure;
  if (theirs.error || isExpected || error.failureType === "subtestsFailed") return;
  const test = beginNodeTest(theirs), cause = error.cause ?? error;
  if (test) failWith(test, cause);
  else if (theirs.constructor.name === "Suite") {
    failApart(nodeName(theirs), labelOf(theirs.loc?.file), cause);
  }
}

/** @type {(theirs: any) => void} */
function endNodeTest(theirs) {
  const test = begun.get(theirs);
  if (!test) return;
  const hasFailed = theirs.subtests.some((/** @type {any} */ sub) => !sub.passed && !sub.isTodo);
  if (theirs.isTodo || theirs.expectFailure) test.end("skipped");
  else test.end(hasFailed ? "failed" : theirs.skipped ? "skipped" : "passed");
}

const resourcePrototype = builtin("async_hooks").AsyncResource.prototype;
whenGiven(resourcePrototype, "nesting", (first) => {
  let prototype = Object.getPrototypeOf(first);
  if (!first.postRun) return;
  while (Object.getPrototypeOf(prototype) !== resourcePrototype) {
    prototype = Object.getPrototypeOf(prototype);
  }
  delete resourcePrototype.nesting;
  hasRunner = true;
  const { fail } = prototype;
  prototype.fail = function (/** @type {unknown} */ error) {
    quietly(() => failNodeTest(this, error));
    return fail.call(this, error);
  };
  beforeMethod(prototype, "run", beginNodeTest);
  beforeMethod(prototype, "postRun", endNodeTest);
});

/** @type {(emitter: any, listeners: Record<string, (...values: any[]) => void>) => void} */
function listen(emitter, listeners) {
  hasRunner = true;
  for (const [event, act] of Object.entries(listeners)) {
    emitter.on(event, (/** @type {unknown[]} */ ...values) => quietly(() => act(...values)));
  }
}

/** @type {(test: Test, result: any) => void} */
function failTapeTest(test, result) {
  const { error, name, operator } = result, isThrown = operator === "error" && error?.stack;
  const sides = "expected" in result || "actual" in result ? comparison(result) : "";
  if (isThrown) test.fail(messageOf(error), framesOf(error.stack));
  else test.fail(String(name).slice(0, MESSAGE_CHARACTERS * 0.15) + sides, framesHere());
}

const emitterPrototype = builtin("events").prototype;
whenGiven(emitterPrototype, "_progeny", (theirs) => {
  const place = framesHere()[0];
  /** @type {Test | undefined} */
  let test;
  listen(theirs, {
    // Until it runs, a subtest stands for its parent.
    test: (child) => begun.set(child, test),
    prerun() {
      const parent = begun.get(theirs), name = (parent ? `${parent.name} > ` : "") + theirs.name;
      if (isLeftOut(name, parent)) theirs._skip = true;
      else test = beginTest(name, place, parent);
    },
    result(result) {
      if (test && result.ok === false && !result.todo) failTapeTest(test, result);
    },
    end() {
      test?.end(theirs._skip || theirs._todo ? "skipped" : "passed");
    },
  });
});

whenGiven(emitterPrototype, "_defaultGrep", (runner) => {
  /** @type {Test | undefined} */
  let test;
  /** @type {(theirs: any) => Test} */
  const begin = (theirs) => test = beginTest(theirs.fullTitle(), [labelOf(theirs.file)]);
  /** @type {(outcome?: "skipped") => void} */
  const close = (outcome) => test = void test?.end(outcome);
  listen(runner, {
    start: () =>
      runner.suite.eachTest((/** @type {any} */ theirs) => {
        if (isLeftOut(theirs.fullTitle())) theirs.pending = true;
      }),
    test: begin,
    pending: (theirs) => isLeftOut(theirs.fullTitle()) || (test ?? begin(theirs)).end("skipped"),
    retry: () => close("skipped"),
    fail(theirs, error) {
      failWith(test ?? begin(theirs), error);
      close();
    },
    "test end": () => close(),
  });
});

// With no handler, the process is about to end.
onProcess("uncaughtExceptionMonitor", (/** @type {any} */ error) =>
  quietly(() => {
    if (!hasRunner || process.listenerCount("uncaughtException") > 0) return;
    const test = testNow(), file = framesOf(error?.stack).at(-1)?.[0] ?? labelOf(process.argv[1]);
    if (!test.id) return failApart(file ?? "(outside any test)", file, error);
    failWith(test, error);
    for (const each of [...running].reverse()) each.end("failed");
  }));
