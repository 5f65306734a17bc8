// A wrapped function: its `fn` record, its arguments as text, and its count past the limit.
import { atExit, create, find, keys, process, tag, thread } from "./platform.js";
import { isSecret } from "./secrets.js";
import { beginRecord, byte, end, flush, integer, Piece, raw, text, TEXT_END } from "./sink.js";
import { clip, valueText } from "./values.js";

/** @typedef {[ref: string, name: string, line: number, params: string[], traits?: string, probes?: any]} Row */

/** @type {Record<string, Site>} By reference, since a module may be loaded many times. */
export const sites = create(null);
const itemLengths = new Int32Array(RECORD_BYTES);
const SEPARATOR = new Piece(() => raw(", ")), NO_KEYWORDS = new Piece(() => raw('","k":""'));
const LENGTHS = new Piece(() => raw('","k":"","al":[')), COMMA = 44, CLOSE_LIST = 93;
let exitHooked = false;
export let exited = false;

export class Site {
  /**
   * @param {string} file
   * @param {Row} row
   */
  constructor(file, row) {
    const params = row[3], traits = row[4] || "";
    this.file = file;
    this.row = row;
    this.minimal = find(traits, "minimal") >= 0;
    this.generator = find(traits, "generator") >= 0;
    this.awaitsResult = !this.generator && find(traits, "async") >= 0;
    this.hidesResult = find(traits, "unread") >= 0;
    this.hasReceiver = find(traits, "this") >= 0;
    this.variadic = params.length > 0 && params[params.length - 1][0] === "*";
    this.fixed = params.length - (this.variadic ? 1 : 0);
    /** `arguments` holds the named ones too. */
    this.restStart = this.variadic && params[this.fixed] === "*arguments" ? this.fixed : 0;
    /** @type {boolean[]} */
    this.secret = [];
    for (let index = 0; index < params.length; index++) {
      // A destructured object is masked field by field.
      this.secret[index] = params[index][0] !== "{" && isSecret(params[index]);
    }
    this.name = new Piece(() => {
      raw('","fn":"');
      text(clip(row[1], VALUE_CHARACTERS), TEXT_END);
    });
    this.beforeArguments = new Piece(() => {
      raw(`","th":"${process.pid}.${thread}`);
      this.name.put();
      raw(`","f":"${row[0]}","a":"`);
    });
    this.announced = false;
    this.calls = 0;
    this.counted = 0;
  }

  announce() {
    if (this.announced || !beginRecord()) return;
    const params = this.row[3];
    raw('{"p":"fn","f":"' + this.row[0]);
    this.name.put();
    raw('","file":"');
    text(this.file, TEXT_END);
    raw(`","line":${this.row[2]},"params":[`);
    for (let index = 0; index < params.length && end < TEXT_END; index++) {
      raw(index > 0 ? ',"' : '"');
      text(clip(params[index], VALUE_CHARACTERS), TEXT_END);
      raw('"');
    }
    raw(this.minimal ? '],"min":true' : this.hasReceiver ? '],"self":"this"' : "]");
    flush();
    this.announced = true;
  }

  /** @param {any[] | undefined} args Written as the rest of `a`, then `k` and `al`. */
  putArguments(args) {
    const { fixed, restStart } = this, rest = args && this.variadic && args[fixed];
    const more = rest && rest.length > restStart ? rest.length - restStart : 0;
    let count = 0;
    while (args && count < fixed + more) {
      if (count > 0) SEPARATOR.put();
      // Each item leaves room for its length. One that starts past the end is a cut, and the last.
      const last = TEXT_END - 5 * count, isPast = end >= last;
      const value = count < fixed ? args[count] : rest[count - fixed + restStart];
      itemLengths[count] = putValue(value, this.secret[count < fixed ? count : fixed], last);
      count++;
      if (isPast) break;
    }
    if (count < 2) return NO_KEYWORDS.put();
    LENGTHS.put();
    for (let index = 0; index < count; index++) {
      integer(itemLengths[index]);
      byte(index + 1 < count ? COMMA : CLOSE_LIST);
    }
  }

  writeCount() {
    this.announce();
    if (!beginRecord()) return;
    raw('{"p":"count","pr":"' + tag);
    this.name.put();
    raw(`","f":"${this.row[0]}","n":${this.counted}${exited ? ',"end":true' : ""}`);
    flush();
    if (!exitHooked) atExit(writeFinalCounts);
    exitHooked = true;
  }
}

/** @type {(value: unknown, secret: boolean, last: number) => number} Gives the code points written. */
export function putValue(value, secret, last) {
  const start = end;
  if (secret || typeof value !== "number" || value <= 0 || (value | 0) !== value || end >= last) {
    return text(secret ? MASKED_MARKER : valueText(value), last);
  }
  integer(value);
  return end - start;
}

function writeFinalCounts() {
  if (exited) return;
  exited = true;
  const refs = keys(sites);
  for (let index = 0; index < refs.length; index++) {
    if (sites[refs[index]].counted > 0) sites[refs[index]].writeCount();
  }
}
