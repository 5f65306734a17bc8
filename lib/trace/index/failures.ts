// Where a failure began, and how far up the callers it went: an exception, or a returned failure.
import { Field } from "../scan/line.ts";
import type { Call } from "./call.ts";
import { KeyMap } from "./lineage.ts";
import type { Span, Trace } from "./trace.ts";

/** Callers that have ended already never collect what is on its way to them. */
const MOST_RISING = 50_000;
const RISING_PER_CALLER = 8;
const LONGEST_PATH = 48;

/** One failure, followed from the call where it began. */
export interface Failure {
  /** As it was where it began. */
  text: string;
  /** It was returned, not raised. */
  isReturned: boolean;
  origin: Call;
  /** The callers that passed it on, the nearest first. Of very many, the last is the outermost. */
  path: Call[];
  /** The first caller that did not pass it on, once that has ended. */
  stop?: Call;
  /** The offset at which it left the outermost wrapped call, if it did. */
  escaped?: number;
}

/** Told of each failure as it is followed. `path` and `stop` are filled in only for one it keeps. */
export interface FailureVisitor {
  /** Gives `true` to keep it. */
  began(failure: Failure): boolean;
  escaped?(failure: Failure): void;
  /** Told of each caller that did not pass a failure on, whether that is kept or not. */
  stopped?(failure: Failure, caller: Call): void;
}

interface Rising {
  failure: Failure;
  /** As the last call had it, which may have added to its message. */
  text: string;
  isKept: boolean;
}

/** The failures of a span in the order that they began; of more than `most`, the latest. */
export async function findFailures(
  trace: Trace,
  span: Span,
  most: number = 1000,
): Promise<Failure[]> {
  const failures: Failure[] = [];
  await followFailures(trace, span, {
    began(failure) {
      if (failures.push(failure) > most * 2) failures.splice(0, most);
      return true;
    },
  });
  return failures.slice(-most);
}

/** Follows every failure in bounded memory. A call that fails as a callee did passed that on. */
export async function followFailures(
  trace: Trace,
  span: Span,
  visitor: FailureVisitor,
): Promise<void> {
  /** By the key of the caller that they are about to reach. */
  const rising = new KeyMap<Rising[]>();
  await trace.eachCall(span, (call) => {
    const arrived = rising.get(call.key);
    if (call.exit < 0 || (arrived === undefined && !call.hasFailed)) return;
    rising.entries.delete(call.key);
    const isReturned = call.outcome !== "raised";
    const text = !call.hasFailed
      ? undefined
      : isReturned
      ? trace.lines.at(call.exit).text(Field.e)
      : trace.outcomeOf(call);
    let own = text === undefined ? undefined : arrived?.findLast((below) => isSame(below, text));
    for (const other of arrived ?? []) {
      if (other === own) continue;
      if (other.isKept) other.failure.stop = call.copy();
      visitor.stopped?.(other.failure, call);
    }
    if (text === undefined) return;
    if (own === undefined) {
      const failure: Failure = { text, isReturned, origin: call.copy(), path: [] };
      own = { failure, text, isKept: visitor.began(failure) };
    } else if (own.isKept) {
      own.failure.path[Math.min(own.failure.path.length, LONGEST_PATH - 1)] = call.copy();
    }
    own.text = text;
    if (call.parent !== 0) return sendUp(rising, own, call.parent);
    own.failure.escaped = call.exit;
    visitor.escaped?.(own.failure);
  });
}

function sendUp(rising: KeyMap<Rising[]>, one: Rising, caller: number): void {
  const waiting = rising.get(caller) ?? [];
  if (waiting.push(one) > RISING_PER_CALLER) {
    const spare = waiting.findIndex(({ isKept }) => !isKept);
    waiting.splice(spare < 0 || spare === RISING_PER_CALLER ? 0 : spare, 1);
  }
  rising.set(caller, waiting);
  if (rising.entries.size <= MOST_RISING) return;
  for (const key of [...rising.entries.keys()].slice(0, MOST_RISING / 2)) {
    rising.entries.delete(key);
  }
}

/** Splits `Type: message`. */
export function splitFailure(text: string): [type: string, message: string] {
  const colon = text.indexOf(": ");
  return colon < 0 ? [text, ""] : [text.slice(0, colon), text.slice(colon + 2)];
}

function isSame({ failure, text: below }: Rising, text: string): boolean {
  const [type, message] = splitFailure(below);
  // A function wrapped with `minimal` records only the type.
  if (below === text || type === text || below === splitFailure(text)[0]) return true;
  // A returned failure is usually passed on inside another, which repeats its message.
  const words = /"(.+)"/.exec(below)?.[1] ?? (message || below);
  return failure.isReturned && words.length > 2 && text.includes(words);
}
