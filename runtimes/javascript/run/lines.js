// The steps of one call, with loops folded as docs/trace-format.md says.
import { isSecret } from "../secrets.js";
import { clip, valueLimit, valueText } from "../values.js";
import { writeAll, writeShortened } from "./records.js";

/** @typedef {{ n: number, l?: number, c?: boolean, v?: Record<string, string> }} Step */

/** After this many held steps in a row, objects are not read again until a step is written. */
const CLOSELY_READ_STEPS = 200;
const UNREAD = {};

/** @type {(name: string, value: unknown) => string} */
export const namedText = (name, value) => isSecret(name) ? MASKED_MARKER : valueText(value);

export class Steps {
  /**
   * @param {string} id
   * @param {string[]} names Of the locals.
   * @param {unknown[]} locals Where wrapped code puts each when it binds it.
   */
  constructor(id, names, locals) {
    this.id = id;
    this.names = names;
    this.locals = locals;
    this.count = 0;
    this.line = 0;
    /** @type {boolean | undefined} How the condition of the present step went. */
    this.condition = undefined;
    /** @type {unknown[]} */
    this.values = names.map(() => UNREAD);
    /** @type {string[]} */
    this.texts = [];
    /** @type {Record<number, number>} */
    this.hits = {};
    /** @type {Map<number, number>} */
    this.moves = new Map();
    /** @type {Step[]} */
    this.held = [];
    this.heldInARow = 0;
  }

  /** @param {boolean} withObjects */
  changedLocals(withObjects) {
    const { names, locals, values, texts } = this;
    /** @type {Record<string, string> | undefined} */
    let changed;
    for (let slot = 0; slot < locals.length; slot++) {
      const value = locals[slot], mayDiffer = typeof value === "object" && value !== null;
      if (!(slot in locals) || (mayDiffer ? !withObjects : Object.is(value, values[slot]))) {
        continue;
      }
      const shown = namedText(names[slot], values[slot] = value);
      if (shown !== texts[slot]) {
        (changed ??= Object.create(null))[names[slot]] = texts[slot] = shown;
      }
    }
    return changed;
  }

  /** @param {number} line */
  step(line) {
    const c = this.condition, way = c === undefined ? 0 : c ? 1 : 2;
    const move = (this.line * 2 ** 24 + line) * 3 + way, times = this.moves.get(move) ?? 0;
    const isNew = times < STEP_REPEATS;
    const v = this.changedLocals(isNew || this.heldInARow++ < CLOSELY_READ_STEPS);
    // Before the first step there are only the arguments, which the entry has.
    const step = { n: ++this.count, l: line, c, v: this.count > 1 ? v : undefined };
    this.hits[line] = (this.hits[line] ?? 0) + 1;
    this.line = line;
    this.condition = undefined;
    if (this.held.push(step) > HELD_STEPS + (isNew ? 1 : 0)) {
      const passed = this.held.shift()?.v, next = this.held[0];
      if (passed) next.v = Object.assign(passed, next.v);
    }
    if (!isNew) return;
    this.moves.set(move, times + 1);
    this.release();
  }

  release() {
    for (const step of this.held.splice(0)) this.write(step);
    this.heldInARow = 0;
  }

  /** @param {Step & { hits?: object }} step */
  write(step) {
    writeShortened((room) => {
      const { v } = step, names = v && room < valueLimit ? Object.keys(v).slice(0, 100) : undefined;
      const short = v && names && Object.fromEntries(names.map((one) => [one, clip(v[one], room)]));
      return { p: "line", id: this.id, ...step, v: short ?? v };
    }, valueLimit);
  }

  finish() {
    this.release();
    const hits = Object.entries(this.hits), n = this.count + 1;
    const some = Object.fromEntries(hits.splice(0, 100));
    this.write({ n, c: this.condition, v: this.changedLocals(true), hits: some });
    if (hits.length === 0) return;
    writeAll(hits, (more) => ({ p: "line", id: this.id, n, hits: Object.fromEntries(more) }));
  }
}
