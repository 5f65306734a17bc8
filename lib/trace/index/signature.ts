// A call's signature is a hash of all its values, and what they are like. Equal calls share the
// first, and a rare shape marks a call worth showing.
import { Field, type Line } from "../scan/line.ts";
import { shapeOf } from "../scan/shape.ts";
import type { Call } from "./call.ts";

const EFFECTS = [Field.ch, Field.cf, Field.y, Field.w];
/** A prime that keeps a shape within 15 bits. */
const SHAPES = 32749;

/** Adds what an `in` says to the signature of a call. */
export function signEntry(call: Call, line: Line): void {
  const values = line.hash(Field.s, line.hash(Field.k, line.hash(Field.a, 1) + 1) + 1);
  call.sign(
    Math.floor(values / 2),
    (shapeOf(line, Field.a) ^ shapeOf(line, Field.k) >> 1) % SHAPES,
  );
}

/** Adds what an `out` says. The two can be added in either order, and by different threads. */
export function signExit(call: Call, line: Line): void {
  let values = line.hash(Field.x, line.hash(Field.r, 2) + 1);
  if (call.hasState) {
    for (const field of EFFECTS) if (line.has(field)) values = line.hash(field, values);
  }
  call.sign(
    Math.floor(values / 2),
    (line.has(Field.x) ? 1 : shapeOf(line, Field.r) % SHAPES + 2) << 15,
  );
}
