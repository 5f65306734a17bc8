// A call under `run`, which also has a test, a current line, locals, state and watches.
import { Call, current, maxCalls, NO_ERROR, quietly, recorder } from "../calls.js";
import { Site } from "../functions.js";
import { atExit, limitSetting, now, stringify, tag } from "../platform.js";
import { isSecret } from "../secrets.js";
import { errorType } from "../shapes.js";
import { clip, errorText, valueText } from "../values.js";
import { restoreFunctionText } from "./function_text.js";
import { namedText, Steps } from "./lines.js";
import { putKeys, writeRecord } from "./records.js";
import "./runners.js";
import { followSandboxedRunners } from "./sandboxed_runners.js";
import { changesBetween, identityOf, isObject, notePrivates, snapshotOf } from "./state.js";
import { epoch, focus, testNow, writeAllRan } from "./tests.js";

/** @import { Row } from "../functions.js" */
/** @import { Snapshot } from "./state.js" */
/** @import { Tally } from "./tests.js" */

const testCalls = Math.min(limitSetting(TEST_CALLS_VARIABLE, 0), maxCalls);
const SHOWN_LOCALS = 15;
const LONG_MS = 1000;
let lastLook = 0;
/** @type {unknown[]} The locals of functions that have none. */
const NO_LOCALS = [];
/** @type {{ deref(): unknown } | undefined} What the last recorded call raised. */
let lastRaised;

export class ProbedSite extends Site {
  /**
   * @param {string} file
   * @param {Row} row
   */
  constructor(file, row) {
    super(file, row);
    const traits = (row[4] ?? "").split(" "), { span = 0, locals = [], watch = [] } = row[5] ?? {};
    this.hasState = traits.includes("state");
    this.hasLines = traits.includes("lines");
    this.constructs = traits.includes("new");
    this.countsYields = traits.includes("yields");
    this.firstLine = row[2];
    /** @type {number} */
    this.span = span;
    /** @type {string[]} */
    this.locals = locals;
    /** @type {string[]} */
    this.watch = watch;
    this.sharedCalls = 0;
    /** @type {Tally | undefined} The one that was used last. */
    this.tally = undefined;
  }
}

class ProbedCall extends Call {
  /**
   * @param {ProbedSite} site
   * @param {unknown[] | undefined} args
   * @param {unknown} self
   */
  constructor(site, args, self) {
    super(site, args);
    const caller = /** @type {ProbedCall | null} */ (this.parent), callers = caller?.tally.test;
    // A runner may start a test beneath a call of another.
    const test = callers && caller.epoch === epoch && !callers.isOver ? callers : testNow(callers);
    this.site = site;
    /** @type {Tally} */
    this.tally = site.tally?.test === test ? site.tally : site.tally = test.tallyOf(site);
    if (++this.tally.calls % COUNT_INTERVAL === 0) lookAtClock();
    this.m = this.tally.marks;
    this.rounds = 0;
    /** @type {number} */
    this.epoch = epoch;
    /** @type {number} */
    this.depth = caller && callers === test ? caller.depth + 1 : 1;
    /** @type {number} */
    this.callLine = caller ? caller.line : 0;
    /** @type {number | undefined} */
    this.callStep = caller?.steps?.count;
    this.line = 0;
    this.self = self;
    /** Its locals. */
    this.v = site.locals.length > 0 ? new Array(site.locals.length) : NO_LOCALS;
    /** @type {Steps | undefined} */
    this.steps = undefined;
    /** @type {[name: string, object: object, before: Snapshot][] | undefined} */
    this.objects = undefined;
    /** @type {{ n: number, first: string[], last?: string } | undefined} */
    this.yielded = undefined;
    /** @type {(() => unknown)[] | undefined} */
    this.watches = undefined;
  }

  /** @param {number} line Its statement is about to run. */
  set at(line) {
    this.line = line;
    this.m[(line - this.site.firstLine) * 3] = 1;
    const { steps, site } = this;
    if (steps) quietly(() => steps.step(line));
    if (!site.hasLines || ++this.rounds % COUNT_INTERVAL === 0) lookAtClock();
  }

  /** @param {number} line */
  set yes(line) {
    this.m[(line - this.site.firstLine) * 3 + 1] = 1;
    if (this.steps && this.line === line) this.steps.condition ??= true;
  }

  /** @param {number} line */
  set no(line) {
    this.m[(line - this.site.firstLine) * 3 + 2] = 1;
    if (this.steps && this.line === line) this.steps.condition ??= false;
  }

  /** @param {(() => unknown)[]} watches They stand inside the body, so the entry waits for them. */
  set watch(watches) {
    this.watches = watches;
    quietly(() => this.begin());
  }

  /** @param {unknown} value What is yielded. */
  give(value) {
    if (this.id && this.site.countsYields) quietly(() => noteYield(this, value));
    return value;
  }

  /**
   * @override
   * @param {unknown} value
   */
  resume(value) {
    if (!this.running) this.epoch = epoch;
    return super.resume(value);
  }

  /** @override */
  claimPlace() {
    const { site, tally } = this;
    if (!tally.test.id) return super.claimPlace();
    if (!this.tellsOfRaise()) return site.sharedCalls++ < testCalls;
    const { isLate } = tally.test;
    const isClose = this.depth <= SHALLOW_DEPTH - Number(isLate) || focus || site.hasLines ||
      this.watches || testCalls === maxCalls;
    if (isClose) return tally.shallowCalls++ < maxCalls;
    return (isLate && this.depth > SHALLOW_DEPTH ? site.sharedCalls++ : tally.deepCalls++) <
      testCalls;
  }

  /** @override */
  tellsOfRaise() {
    return !focus || this.tally.test.isFocused || !this.tally.test.id;
  }

  /**
   * @override
   * @param {boolean} late
   */
  closeEntry(late) {
    const { site, self } = this, objects = site.hasState ? objectsOf(this) : [];
    const o = objects.map(([name, object]) => [name, identityOf(object)]);
    putKeys({
      s: objects[0]?.[0] === "this" && !site.constructs ? valueText(self) : undefined,
      o: recordOf(o.filter(([, identity]) => identity)),
      te: this.tally.test.id,
      cl: this.callLine || undefined,
      cs: this.callStep || undefined,
      w: late ? undefined : watchedValues(this),
      late: late || undefined,
    });
    if (!late) this.objects = objects.map(([name, object]) => [name, object, snapshotOf(object)]);
  }

  /** @override */
  begin() {
    super.begin();
    if (!this.id || !this.site.hasLines || !this.tellsOfRaise()) return;
    this.steps = new Steps(`${tag}-${this.id}`, this.site.locals, this.v);
  }

  /** @override */
  beforeExit() {
    this.steps?.finish();
    this.steps = undefined;
  }

  /** @override */
  closeExit() {
    const { site, error } = this, hasRaised = error !== NO_ERROR;
    const isSkip = hasRaised && isObject(error) && /^Pending(Error)?$/.test(errorType(error));
    putKeys({
      xl: this.line || undefined,
      skip: isSkip || undefined,
      ro: site.hasState && !hasRaised ? identityOf(this.result) : undefined,
      ...site.hasState && changesOf(this),
      y: this.yielded,
      lv: hasRaised && isNewlyRaised(error) ? localsOf(this) : undefined,
      w: watchedValues(this),
    });
  }
}

/** @type {<T>(entries: T[][]) => object | undefined} */
const recordOf = (entries) => entries.length > 0 ? Object.fromEntries(entries) : undefined;

/** A loop that never ends gives timers no turn, so calls and rounds keep time as well. */
function lookAtClock() {
  if (now() - lastLook < LONG_MS) return;
  lastLook = now();
  quietly(writeAllRan);
}

/** @type {(call: ProbedCall, value: unknown) => void} */
function noteYield(call, value) {
  const yielded = call.yielded ??= { n: 0, first: [] };
  if (yielded.n++ < FIRST_YIELDS) yielded.first.push(valueText(value));
  else yielded.last = valueText(value);
}

/** @type {(call: ProbedCall) => [string, object][]} The receiver and arguments that can change. */
function objectsOf({ site, self, args }) {
  /** @type {[string, object][]} */
  const objects = isObject(self) && !isRealm(self) ? [["this", self]] : [];
  for (let index = 0; args && index < site.fixed; index++) {
    const name = site.row[3][index], value = args[index];
    // What a pattern binds is put together anew.
    if (isObject(value) && !site.secret[index] && !"{[".includes(name[0])) {
      objects.push([name, value]);
    }
  }
  return objects;
}

/** @type {(call: ProbedCall) => { ch?: object, cf?: object }} */
function changesOf({ site, self, objects = [] }) {
  const ch = site.constructs && isObject(self) ? [["this", valueText(self)]] : [], cf = [];
  for (const [name, object, before] of objects) {
    if (site.constructs && name === "this") continue;
    const changes = changesBetween(before, snapshotOf(object));
    if (changes.length > 0) ch.push([name, valueText(object)]);
    cf.push(...changes.map(([path, ...sides]) => [clip(name + path, VALUE_CHARACTERS), sides]));
  }
  return { ch: recordOf(ch), cf: recordOf(cf.slice(0, ITEMS_PER_LEVEL)) };
}

/** @param {unknown} error */
function isNewlyRaised(error) {
  const isNew = !lastRaised || lastRaised.deref() !== error;
  lastRaised = isObject(error) ? new WeakRef(error) : { deref: () => error };
  return isNew;
}

/** @param {ProbedCall} call */
function localsOf({ site, v }) {
  const bound = site.locals.flatMap((name, at) => at in v && name !== "this" ? [at] : []);
  return recordOf(
    bound.slice(-SHOWN_LOCALS).map((at) => [site.locals[at], namedText(site.locals[at], v[at])]),
  );
}

/** @param {ProbedCall} call */
function watchedValues({ site, watches }) {
  return watches && recordOf(site.watch.map((expression, index) => {
    try {
      return [expression, isSecret(expression) ? MASKED_MARKER : valueText(watches[index]())];
    } catch (error) {
      return [expression, `<raised ${errorText(error, false)}>`];
    }
  }));
}

const realms = new WeakSet();
/** @param {object} object */
const isRealm = (object) => realms.has(object);

const recordProbes = recorder(
  // A copy, which keeps no realm of Jest's alive.
  (file, row) => new ProbedSite(file, JSON.parse(stringify(row))),
  (site, args, self) => {
    const call = new ProbedCall(site, args, self);
    if (site.watch.length === 0) call.begin();
    return call;
  },
);

/**
 * What a wrapped file calls as it begins. A negative index offers a class's private fields.
 * @type {(file: string, rows: Row[], realm: object, sample: Function) => Function}
 */
export function register(file, rows, realm, sample) {
  realms.add(realm);
  quietly(() => followSandboxedRunners(realm));
  quietly(() => restoreFunctionText(sample));
  const enter = recordProbes(file, rows);
  return (/** @type {number} */ index, /** @type {any} */ args, /** @type {any} */ self) =>
    index >= 0 ? enter(index, args, self) : args && notePrivates(self, args);
}

/** @param {object} realm */
const offerTo = (realm) =>
  isObject(realm) && Reflect.defineProperty(realm, "__ouroboros_run", { value: register });

offerTo(host);
// A script in a context of its own has no other way to find us.
const scriptPrototype = builtin("vm").Script.prototype, { runInContext } = scriptPrototype;
scriptPrototype.runInContext = function (/** @type {[object]} */ ...args) {
  offerTo(args[0]);
  return Reflect.apply(runInContext, this, args);
};

atExit(() =>
  quietly(() => {
    writeAllRan();
    for (let call = current; call; call = call.outer) {
      const { id, line, steps } = /** @type {ProbedCall} */ (call);
      steps?.release();
      if (id && line) writeRecord({ p: "at", id: `${tag}-${id}`, l: line });
    }
  })
);
