import { Flag, OUTCOMES } from "./call.ts";
import { CallLog } from "./call_log.ts";
import { asString } from "../scan/coerce.ts";
import { Clock } from "../scan/clock.ts";
import { Definitions, identityOf } from "./definitions.ts";
import { LONGEST_LINE, readAt } from "../scan/file.ts";
import { asText, Field, Line, NEWLINE, type Parsed } from "../scan/line.ts";
import { Nesting } from "./nesting.ts";
import { OpenCalls } from "./open_calls.ts";
import { pause } from "../scan/pause.ts";
import { hashText } from "../scan/hash.ts";
import { Tests } from "./tests.ts";

const TEST_RECORDS = new Set<unknown>(["test", "fail", "ran", "end"]);
const CHUNK_BYTES = 1 << 20;
/** Callers that are missing from a file whose head was cut off are among the first. */
const MOST_ABSENT_CALLERS = 10_000;
const [RESULT, RAISED, UNKNOWN] = (["result", "raised", "unknown"] as const)
  .map((outcome) => OUTCOMES.indexOf(outcome));

function flagsOf(line: Line): number {
  const hasState = line.has(Field.s) || line.has(Field.ch) || line.has(Field.cf) ||
    line.has(Field.y) || line.has(Field.w) || line.has(Field.lv) || line.has(Field.e);
  return (line.isRespelled ? Flag.respelled : 0) | (line.skip ? Flag.skip : 0) |
    (line.has(Field.e) ? Flag.returnedFailure : 0) | (hasState ? Flag.hasState : 0);
}

function addTo<Key>(lists: Map<Key, number[]>, key: Key, offset: number): void {
  if (!lists.get(key)?.push(offset)) lists.set(key, [offset]);
}

/** The part of a trace up to and including an `exec` record, or after the last one. */
export interface Run {
  /** From 1. */
  number: number;
  start: number;
  /** Infinity until it has its `exec` record. */
  end: number;
  /** The offset of its `exec` record, if it has one that can be read. */
  exec?: number;
  /** The offsets of its `file` records. */
  files: number[];
  /** The offsets of its `gap` records, one for each function that a runtime could not record. */
  gaps: Map<string, number>;
  /** The offsets of its `source` records, by the function's reference. */
  sources: Map<string, number[]>;
  /** It is the second pass of `why`, and the run before is the first. */
  isRerun?: boolean;
  /** The size at which recording stopped, if it did. */
  sizeLimit?: number;
  /** What became of records that are missing: the trace was deleted, or the disk filled. */
  lost?: string;
}

/** The calls of one definition in one process that were past the limit on calls. */
export interface PastLimit {
  definition: number;
  /** Where it is first mentioned. */
  offset: number;
  counted: number;
  /** How many of them were written after all. */
  late: number;
  /** Whether the process lived to write its final count. */
  exact: boolean;
}

/**
 * What one pass over a trace leaves behind: 64 bytes a call, and a little a function and a run.
 * Every question is answered from it, and `extend` takes in only what the file has gained.
 */
export class TraceIndex {
  readonly completed: CallLog = new CallLog();
  readonly open: OpenCalls = new OpenCalls();
  /** Entries that no `out` can end: they have no id, or a later entry took theirs. */
  readonly unending: CallLog = new CallLog();
  readonly definitions: Definitions = new Definitions();
  readonly runs: Run[] = [];
  readonly tests: Tests = new Tests();
  /** The offsets of each call's `line` records, by its key. */
  readonly steps: Map<number, number[]> = new Map();
  /** The line of each `at` record, by its call's key. */
  readonly reached: Map<number, number> = new Map();
  readonly pastLimit: Map<string, PastLimit> = new Map();
  /** Keys of callers that were not open when their callee began: ended, or not in the file. */
  readonly absentCallers: Set<number> = new Set();
  /** How many bytes have been taken in. */
  consumed: number = 0;
  lines: number = 0;
  /** Without a torn last line, which may yet be completed. */
  malformed: number = 0;
  firstMalformedLine: number = 0;
  overlong: number = 0;
  withoutId: number = 0;
  withoutEntry: number = 0;
  /** The last line has no newline: it is `torn` and left unread, or `whole` and taken in. */
  lastLine: "ended" | "torn" | "whole" = "ended";
  readonly #line = new Line();
  readonly #clock = new Clock();
  readonly #nesting = new Nesting(this.open);
  #namesCallers = false;
  #running: Run | undefined;

  /** Takes in the file up to `size`. If it is cancelled, it can be called again. */
  async extend(file: Deno.FsFile, size: number, signal?: AbortSignal): Promise<void> {
    let buffer = new Uint8Array(Math.min(CHUNK_BYTES, size - this.consumed) + 1);
    if (this.consumed < size && this.lastLine === "whole") this.lines--;
    if (this.consumed < size) this.lastLine = "ended";
    while (this.consumed < size) {
      const room = Math.min(buffer.length - 1, size - this.consumed);
      const filled = readAt(file, buffer.subarray(0, room), this.consumed);
      const whole = buffer.subarray(0, filled).lastIndexOf(NEWLINE) + 1;
      if (whole > 0) this.#takeLines(buffer, whole);
      else if (filled < room || this.consumed + filled === size) {
        return this.#takeLast(buffer, filled);
      } else if (filled < LONGEST_LINE) buffer = new Uint8Array(filled * 2 + 1);
      else if (!await this.#skipOverlong(file, buffer, size, signal)) return;
      await pause(signal);
    }
  }

  /** Notes that records of the last run are missing, where the trace itself could not say so. */
  noteLoss(lost: string): void {
    (this.runs.at(-1) ?? this.#beginRun()).lost ??= lost;
  }

  close(): void {
    this.completed.close();
    this.unending.close();
  }

  #takeLines(bytes: Uint8Array, end: number): void {
    const line = this.#line;
    for (let at = 0; at < end;) {
      const offset = this.consumed + at;
      at = line.read(bytes, at);
      this.lines++;
      if (line.kind === "in") this.#enter(line, offset);
      else if (line.kind === "out") this.#leave(line, offset);
      else if (line.kind === "other") this.#note(line.other, offset);
      else if (line.kind === "malformed") this.#countMalformed();
    }
    this.consumed += end;
  }

  #takeLast(bytes: Uint8Array, length: number): void {
    bytes[length] = NEWLINE;
    this.#line.read(bytes, 0);
    if (this.#line.kind === "blank") return;
    this.lastLine = this.#line.kind === "malformed" ? "torn" : "whole";
    if (this.lastLine === "whole") this.#takeLines(bytes, length);
  }

  async #skipOverlong(
    file: Deno.FsFile,
    buffer: Uint8Array,
    size: number,
    signal?: AbortSignal,
  ): Promise<boolean> {
    // The earlier tool puts a command's whole output into the record that ends its run.
    const endsRun = /^\{"p": ?"exec"/.test(String.fromCharCode(...buffer.subarray(0, 12)));
    for (let offset = this.consumed; offset < size; offset += buffer.length) {
      const filled = readAt(file, buffer.subarray(0, size - offset), offset);
      const end = buffer.subarray(0, filled).indexOf(NEWLINE);
      await pause(signal);
      if (end < 0) continue;
      if (endsRun) this.#endRun(this.consumed);
      this.consumed = offset + end + 1;
      this.lines++;
      this.overlong++;
      this.#countMalformed();
      return true;
    }
    this.lastLine = "torn";
    return false;
  }

  #enter(line: Line, offset: number): void {
    if (this.#running === undefined) this.#beginRun();
    const id = line.hash(Field.id);
    const key = id || -offset - 1;
    const thread = line.hash(Field.th);
    const definition = this.definitions.ofLine(line);
    let parent = line.hash(Field.pa);
    if (parent !== 0 && this.open.get(parent) === undefined) {
      if (this.absentCallers.size < MOST_ABSENT_CALLERS) this.absentCallers.add(parent);
    }
    const replaced = id === 0 ? undefined : this.open.take(key);
    if (replaced !== undefined) this.unending.append().assign(replaced);
    if (id === 0) {
      this.withoutId++;
      parent ||= this.#nesting.enterAtDepth(thread, key, line.depth);
    } else if (!line.has(Field.f)) {
      if (parent !== 0) this.#namesCallers = true;
      else if (!this.#namesCallers) parent = this.#nesting.enter(thread, key);
    }
    const call = id === 0 ? this.unending.append() : this.open.add(key);
    call.place(key, parent === key ? 0 : parent, thread, this.#clock.read(line), offset);
    const test = line.has(Field.te) ? this.tests.mention(line.hash(Field.te)) : undefined;
    call.describe(definition, line.cpu, line.late, test?.number ?? 0);
    test?.recorded.set(definition, (test.recorded.get(definition) ?? 0) + 1);
    call.mark(flagsOf(line));
    if (line.late) {
      const text = line.text(Field.id);
      this.#pastLimit(text.slice(0, text.lastIndexOf("-")), definition, offset).late++;
    }
  }

  #leave(line: Line, offset: number): void {
    const key = line.hash(Field.id);
    const entered = this.open.take(key);
    const call = this.completed.append();
    if (entered !== undefined) {
      this.#nesting.leave(call.assign(entered).thread);
    } else {
      if (this.#running === undefined) this.#beginRun();
      this.withoutEntry++;
      call.place(key || -offset - 1, 0, line.hash(Field.th), NaN, offset);
      call.describe(this.definitions.ofLine(line), line.cpu, false, 0);
    }
    const outcome = line.has(Field.x) ? RAISED : line.has(Field.r) ? RESULT : UNKNOWN;
    call.complete(offset, line.duration, outcome);
    call.mark(flagsOf(line));
  }

  #note(record: Parsed, offset: number): void {
    if (record.p === "fn") {
      this.definitions.define(record);
    } else if (record.p === "line") {
      addTo(this.steps, hashText(asText(record.id)), offset);
    } else if (record.p === "at") {
      this.reached.set(hashText(asText(record.id)), Number(record.l));
    } else if (TEST_RECORDS.has(record.p)) {
      if (this.#running === undefined) this.#beginRun();
      this.tests.note(record, offset);
    } else if (record.p === "source") {
      addTo((this.#running ?? this.#beginRun()).sources, asText(record.f), offset);
    } else if (record.p === "rerun") {
      (this.#running ?? this.#beginRun()).isRerun = true;
    } else if (record.p === "exec") {
      Object.assign(this.#endRun(offset), { exec: offset, lost: asString(record.lost) });
    } else if (record.p === "file") {
      (this.#running ?? this.#beginRun()).files.push(offset);
    } else if (record.p === "gap") {
      const key = `${record.line} ${identityOf(asText(record.fn), asText(record.file))}`;
      (this.#running ?? this.#beginRun()).gaps.set(key, offset);
    } else if (record.p === "limit") {
      (this.#running ?? this.#beginRun()).sizeLimit = Number(record.bytes) || 0;
    } else if (record.p === "count" && Number.isSafeInteger(record.n)) {
      const past = this.#pastLimit(asText(record.pr), this.definitions.ofRecord(record), offset);
      const counted = record.n as number;
      if (counted > past.counted) past.exact = false;
      if (counted >= past.counted && record.end === true) past.exact = true;
      past.counted = Math.max(past.counted, counted);
    }
  }

  #pastLimit(process: string, definition: number, offset: number): PastLimit {
    const key = `${definition} ${process}`;
    const past = this.pastLimit.get(key) ??
      { definition, offset, counted: 0, late: 0, exact: false };
    this.pastLimit.set(key, past);
    return past;
  }

  #beginRun(): Run {
    const start = this.runs.at(-1)?.end ?? 0;
    const number = this.runs.length + 1;
    this.#running = {
      number,
      start,
      end: Infinity,
      files: [],
      gaps: new Map(),
      sources: new Map(),
    };
    this.runs.push(this.#running);
    return this.#running;
  }

  #endRun(offset: number): Run {
    const run = this.#running ?? this.#beginRun();
    run.end = offset + 1;
    this.#running = undefined;
    this.#namesCallers = false;
    this.#nesting.endRun();
    return run;
  }

  #countMalformed(): void {
    if (this.malformed++ === 0) this.firstMalformedLine = this.lines;
  }
}
