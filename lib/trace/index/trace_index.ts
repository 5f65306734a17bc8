import { asString } from "../scan/coerce.ts";
import { hashText } from "../scan/hash.ts";
import { asText, type Parsed } from "../scan/line.ts";
import { Call, Flag, Table } from "./call.ts";
import { CallLog } from "./call_log.ts";
import { type Chunk, MOST_ABSENT_CALLERS } from "./chunk.ts";
import { chunksOf, type Division, divisionFor } from "./chunk_pool.ts";
import { Definitions, identityOf } from "./definitions.ts";
import { Nesting } from "./nesting.ts";
import { OpenCalls } from "./open_calls.ts";
import { Tests } from "./tests.ts";

const TEST_RECORDS = new Set<unknown>(["test", "fail", "ran", "end"]);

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
 * What one pass over a trace leaves behind: 80 bytes a call, and a little a function and a run.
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
  readonly #nesting = new Nesting(this.open);
  #running: Run | undefined;

  /** With `isSigned`, calls get their signatures as they are read. */
  constructor(readonly isSigned: boolean = false) {}

  /** Takes in the file up to `size`. If it is cancelled, it can be called again. */
  async extend(
    source: { file: Deno.FsFile; path: string },
    size: number,
    signal?: AbortSignal,
    division: Division = divisionFor(size - this.consumed),
  ): Promise<void> {
    if (this.consumed >= size) return;
    if (this.lastLine === "whole") this.lines--;
    this.lastLine = "ended";
    const whole = { from: this.consumed, size, isSigned: this.isSigned };
    for await (const chunk of chunksOf(source, whole, division, signal)) this.#merge(chunk);
  }

  /** Notes that records of the last run are missing, where the trace itself could not say so. */
  noteLoss(lost: string): void {
    (this.runs.at(-1) ?? this.#beginRun()).lost ??= lost;
  }

  close(): void {
    this.completed.close();
    this.unending.close();
  }

  #merge(chunk: Chunk): void {
    for (const [offset, record] of chunk.notes) this.#note(record, offset);
    for (const key of chunk.absentCallers) {
      if (this.absentCallers.size >= MOST_ABSENT_CALLERS) break;
      if (!this.open.has(key)) this.absentCallers.add(key);
    }
    // An `out` names a definition only for want of its `in`, so each is numbered when it is needed.
    const numbers = new Int32Array(chunk.definitions.length).fill(-1);
    const numberOf = (own: number): number =>
      numbers[own] < 0
        ? numbers[own] = this.definitions.numberOf(...chunk.definitions[own])
        : numbers[own];
    const tests = chunk.tests.map((key) => this.tests.mention(key));
    const table = new Table(chunk.cells), call = new Call();
    for (let row = 0; row < table.capacity; row++) {
      const { key, entry, exit } = call.moveTo(table, row);
      const entered = this.open.size > 0 ? this.open.take(key) : undefined;
      if (entry === exit && entered) {
        this.completed.append().assign(entered).completeAs(call);
        this.#nesting.leave(entered.thread);
        continue;
      }
      if (entered) this.unending.append().assign(entered);
      const definition = numberOf(call.definition),
        test = call.test ? tests[call.test - 1] : undefined;
      call.renumber(definition, test?.number ?? 0);
      test?.recorded.set(definition, (test.recorded.get(definition) ?? 0) + 1);
      if (!this.#running && entry >= (this.runs.at(-1)?.end ?? 0)) this.#beginRun();
      if (entry === exit) this.withoutEntry++;
      if (exit >= 0) this.completed.append().assign(call);
      else this.#takeEntry(call);
    }
    for (const [offset, process, own] of chunk.lateCalls) {
      this.#pastLimit(process, numberOf(own), offset).late++;
    }
    if (this.malformed === 0) this.firstMalformedLine = this.lines + chunk.firstMalformedLine;
    this.malformed += chunk.malformed;
    this.overlong += chunk.overlong;
    this.lines += chunk.lines;
    this.consumed = Math.max(this.consumed, chunk.end);
    this.lastLine = chunk.lastLine ?? this.lastLine;
  }

  #takeEntry(call: Call): void {
    if (call.has(Flag.nested)) call.nestUnder(this.#nesting.callerOf(call, this.runs));
    if (call.key < 0) this.withoutId++;
    const isUnending = call.key < 0 || call.has(Flag.replaced);
    (isUnending ? this.unending.append() : this.open.add(call.key)).assign(call);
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
      const exec = record.isOverlong ? undefined : offset;
      Object.assign(this.#running ?? this.#beginRun(), {
        end: offset + 1,
        exec,
        lost: asString(record.lost),
      });
      this.#running = undefined;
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
    past.offset = Math.min(past.offset, offset);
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
}
