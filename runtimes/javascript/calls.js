// Calls: who made each, when it pauses, and its `in` and `out`.
import { exited, putValue, Site, sites } from "./functions.js";
import {
  describe,
  detach,
  floor,
  getPrototypeOf,
  isGeneratorObject,
  isoText,
  isPromise,
  limitSetting,
  now,
  origin,
  round,
  slice,
  tag,
} from "./platform.js";
import { shapeOf } from "./shapes.js";
import {
  beginRecord,
  byte,
  digits,
  flush,
  integer,
  moveTo,
  Piece,
  raw,
  stopped,
  text,
  TEXT_END,
} from "./sink.js";
import { errorText } from "./values.js";

/** @import { Row } from "./functions.js" */

const then = detach(Promise.prototype.then), Time = Date;
export const maxCalls = limitSetting(MAX_CALLS_VARIABLE, 0);
export const NO_ERROR = {}, UNSEEN_ERROR = {};
const ID = new Piece(() => raw(`Z","id":"${tag}-`));
const PARENT = new Piece(() => raw(`","pa":"${tag}-`));
const OUT = new Piece(() => raw(`{"p":"out","id":"${tag}-`));
const RESULT = new Piece(() => raw('","r":"')), DURATION = new Piece(() => raw('","d":'));
let lastId = 0, stampedSecond = -1, stamp = OUT;
/** @type {Call | null} The innermost call that is running. */
export let current = null;
/** @type {Call | null} A suspended call that is about to start a generator. */
let delegating = null;
/** The recorder is at work, so whatever wrapped code it reaches is not the program's call. */
let busy = false;

export const nextId = () => ++lastId;

/** One call. Wrapped code sets `result`, `error` and `done`, and calls the methods. */
export class Call {
  /**
   * @param {Site} site
   * @param {unknown[] | undefined} args
   */
  constructor(site, args) {
    this.site = site;
    this.args = args;
    /** @type {Call | null} The caller, until the entry is written. */
    this.parent = site.generator && delegating || current;
    /** @type {Call | null} What was running when this call last began or resumed. */
    this.outer = current;
    this.running = true;
    /** 0 until the entry is written. */
    this.id = 0;
    this.started = now();
    /** Set on a counted call that has ended, if a call beneath it may yet bring it to light. */
    this.ended = -1;
    this.outlived = false;
    /** It is in the part of a constructor that no `try` may surround. */
    this.unguarded = false;
    /** @type {unknown} */
    this.result = undefined;
    /** @type {unknown} */
    this.error = NO_ERROR;
  }

  /** Whether it is within its limit. It is asked once. */
  claimPlace() {
    return this.site.calls++ < maxCalls;
  }

  /** Whether it is written late if it raises. */
  tellsOfRaise() {
    return true;
  }

  /** Writes its entry, or counts it. */
  begin() {
    if (!this.claimPlace()) return count(this);
    if (this.parent && !this.parent.id) writeLate(this.parent);
    writeEntry(this, false);
    this.started = now();
  }

  /** @param {boolean} late */
  closeEntry(late) {
    if (late) raw(',"late":true');
  }

  beforeExit() {}

  closeExit() {}

  /** @param {unknown} result */
  keep(result) {
    return this.result = result;
  }

  /** @param {unknown} value What is awaited or yielded. */
  pause(value) {
    delegating = null;
    if (!this.running) return value;
    this.running = false;
    current = this.outer;
    this.outer = null;
    markOutlived(this.parent);
    return value;
  }

  /** @param {unknown} iterable Of `yield*` or `for await`. */
  delegate(iterable) {
    this.pause(iterable);
    if (isGeneratorObject(iterable)) delegating = this;
    return iterable;
  }

  /** @param {unknown} value What came back. */
  resume(value) {
    delegating = null;
    if (this.running) return value;
    this.running = true;
    this.outer = current;
    current = this;
    return value;
  }

  /** @param {boolean} _ */
  set done(_) {
    try {
      leave(this);
    } catch {
      // The stack overflowed. The call stays open, and its caller's end closes it.
    }
    busy = false;
  }
}

/** @param {Call | null} caller */
function markOutlived(caller) {
  for (let call = caller; call && !call.outlived; call = call.parent) call.outlived = true;
}

/**
 * @param {Call} call
 * @param {boolean} late
 */
function writeEntry(call, late) {
  const { site, parent } = call;
  site.announce();
  if (!beginRecord()) return;
  const time = origin + call.started, second = floor(time / 1000);
  if (second !== stampedSecond) {
    const date = slice(isoText(new Time(second * 1000)), 0, 20);
    stamp = new Piece(() => raw('{"p":"in","t":"' + date));
    stampedSecond = second;
    moveTo(0);
  }
  stamp.put();
  digits((time - second * 1000) * 1000, 6);
  ID.put();
  integer(++lastId);
  if (parent && parent.id) {
    PARENT.put();
    integer(parent.id);
  }
  site.beforeArguments.put();
  site.putArguments(call.args);
  call.closeEntry(late);
  flush();
  call.id = lastId;
  call.args = undefined;
  call.parent = null;
}

/** @param {Call | null} innermost Written late, after those of its callers that were counted. */
function writeLate(innermost) {
  const chain = [];
  for (let call = innermost; call && !call.id; call = call.parent) chain[chain.length] = call;
  for (let index = chain.length - 1; index >= 0; index--) {
    const call = chain[index];
    writeEntry(call, true);
    if (call.id && call.ended >= 0) writeExit(call, call.ended);
  }
}

/**
 * @param {Call} call
 * @param {number} time
 */
function writeExit(call, time) {
  const { site } = call;
  call.beforeExit();
  moveTo(0);
  OUT.put();
  integer(call.id);
  site.name.put();
  if (call.error !== NO_ERROR) {
    raw('","x":"');
    const isUnseen = call.error === UNSEEN_ERROR;
    text(isUnseen ? NOT_CAPTURED_MARKER : errorText(call.error, site.minimal), TEXT_END);
  } else {
    RESULT.put();
    // A generator that was closed from outside returns a value that its body never sees.
    const closed = site.generator && !call.running && call.result === undefined;
    if (!site.minimal) {
      if (closed || site.hidesResult) raw(NOT_CAPTURED_MARKER);
      else putValue(call.result, false, TEXT_END);
    }
  }
  DURATION.put();
  const nanos = round((time - call.started) * 1e6), seconds = floor(nanos / 1e9);
  integer(seconds);
  byte(46);
  digits(nanos - seconds * 1e9, 9);
  call.closeExit();
  flush();
}

/** @param {Call} call Its outcome is known. */
function finish(call) {
  if (call.id || (call.error !== NO_ERROR && call.tellsOfRaise())) {
    const time = now();
    busy = true;
    if (!call.id) writeLate(call);
    if (call.id) writeExit(call, time);
    busy = false;
  } else if (call.outlived) call.ended = now();
}

/**
 * Whether watching a value is invisible: `then` on a subclass would run its constructor.
 * @type {(value: any) => boolean}
 */
const isPlainPromise = (value) =>
  typeof value === "object" && isPromise(value) && !describe(value, "constructor") &&
  shapeOf(value).name === "Promise" &&
  getPrototypeOf(getPrototypeOf(getPrototypeOf(value))) === null;

/** @param {Call} call An async function that returned a promise, which it handles itself. */
function finishWhenSettled(call) {
  /** @type {(outcome: "result" | "error") => (value: unknown) => void} */
  const settle = (outcome) => (value) => {
    call[outcome] = value;
    try {
      finish(call);
    } catch {
      busy = false;
    }
  };
  markOutlived(call.parent);
  then(call.result, settle("result"), settle("error"));
}

/** @param {Call} call Ends the calls inside it whose own end could not be recorded. */
function closeAbandoned(call) {
  let found = current;
  while (found && found !== call) found = found.outer;
  while (found && current && current !== call) {
    if (current.unguarded) current.error = UNSEEN_ERROR;
    finish(current);
    current = current.outer;
  }
}

/** @param {Call} call */
function leave(call) {
  delegating = null;
  if (call.running && current !== call) closeAbandoned(call);
  const failed = call.error !== NO_ERROR;
  if (!failed && call.site.awaitsResult && isPlainPromise(call.result)) finishWhenSettled(call);
  else finish(call);
  if (!call.running) return;
  current = call.outer;
  call.outer = null;
  if (failed && current && current.unguarded) {
    current.error = call.error;
    leave(current);
  }
}

/** @param {Call} call Past its function's limit. */
function count(call) {
  const { site } = call;
  const milestone = ++site.counted % COUNT_INTERVAL === 0;
  if (!milestone && site.counted > 1 && !exited) return;
  site.writeCount();
  const intervals = site.counted / COUNT_INTERVAL;
  if (milestone && intervals < THINNING * (intervals & -intervals)) writeLate(call.parent);
}

/**
 * Runs `work` with nothing recorded meanwhile, and lets no failure of it reach the program.
 * @param {() => void} work
 */
export function quietly(work) {
  const wasBusy = busy;
  try {
    busy = true;
    work();
  } catch {
    // The stack overflowed, or a library is not as we know it.
  }
  busy = wasBusy;
}

/**
 * What a wrapped file calls with its table, to get the function that begins its calls.
 * @param {(file: string, row: Row) => Site} makeSite
 * @param {(site: any, args?: unknown[], self?: unknown) => Call} makeCall
 * @returns {(file: string, rows: Row[]) => (index: number, args?: unknown[], self?: unknown) => unknown}
 */
export function recorder(makeSite, makeCall) {
  return (file, rows) => {
    /** @type {Site[]} */
    const own = [];
    for (let index = 0; index < rows.length; index++) own[index] = sites[rows[index][0]];
    return (index, args, self) => {
      if (busy || stopped) return undefined;
      busy = true;
      let call;
      try {
        const row = rows[index];
        if (!own[index]) own[index] = sites[row[0]] = sites[row[0]] || makeSite(file, row);
        current = call = makeCall(own[index], args, self);
        delegating = null;
      } catch {
        // The stack overflowed, and the program is about to find that out for itself.
      }
      busy = false;
      return call;
    };
  };
}

/** All that code wrapped in place needs. */
export const recordCalls = recorder((file, row) => new Site(file, row), (site, args) => {
  const call = new Call(site, args);
  call.begin();
  return call;
});
