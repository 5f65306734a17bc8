// @ts-check
import { make, part } from "./elements.js";

/** @typedef {import("../data.ts").ReportData} ReportData */
/** @typedef {{ label: string, test(call: number): boolean }} Filter */

/** @returns {Promise<ReportData>} */
export async function loadData() {
  const block = /** @type {HTMLScriptElement} */ (part("data"));
  if (block.type === "application/json") return JSON.parse(block.text);
  const binary = atob(block.text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return await new Response(unpacked).json();
}

/** The calls, and what the reader has chosen. It tells the views by `select` and `match` events. */
export class Model extends EventTarget {
  selected = -1;
  query = "";
  /** @type {Filter | undefined} */
  filter;
  /** The calls that pass the query and the filter, while there is either. @type {Set<number> | undefined} */
  matches;
  /** @type {string[] | undefined} */
  #searchable;

  /** @param {ReportData} data */
  constructor(data) {
    super();
    this.data = data;
    this.calls = data.calls;
    this.size = data.calls.id.length;
  }

  /** @param {number} call */
  definition(call) {
    return this.data.definitions[this.calls.definition[call]];
  }

  /** @param {number} call */
  kind(call) {
    return this.data.outcomes[this.calls.kind[call]];
  }

  /** @param {number} call */
  hasFailed(call) {
    return this.kind(call) === "raised" || this.kind(call) === "in_flight";
  }

  /** @param {number} call */
  argumentsOf(call) {
    const flat = this.calls.args[call];
    return Array.from({ length: flat.length / 2 }, (_, at) => flat.slice(at * 2, at * 2 + 2));
  }

  /** @param {number} call */
  argumentText(call) {
    if (this.definition(call).minimal) return "(…)";
    const each = this.argumentsOf(call)
      .map(([name, value]) => name.startsWith("#") ? value : `${name}=${value}`);
    return `(${each.join(", ")})`;
  }

  /** @param {number} call */
  ending(call) {
    const outcome = this.calls.outcome[call];
    return {
      result: outcome && `→ ${outcome}`,
      raised: `✕ ${outcome}`,
      in_flight: "⋯ in flight",
      unknown: "outcome unknown",
    }[this.kind(call)];
  }

  /** @param {number} call */
  text(call) {
    return `${this.definition(call).name}${this.argumentText(call)} ${this.ending(call)}`;
  }

  /**
   * A call on one line.
   * @param {number} call
   */
  spell(call) {
    return [
      make("span", "name", this.definition(call).name),
      make("span", "arguments", this.argumentText(call)),
      make("span", `ending ${this.kind(call)}`, this.ending(call)),
    ];
  }

  /** @param {number | undefined} call */
  select(call) {
    if (call === undefined || call < 0) return;
    this.selected = call;
    this.dispatchEvent(new Event("select"));
  }

  /**
   * @param {string} query
   * @param {Filter | undefined} filter
   */
  match(query, filter) {
    this.query = query;
    this.filter = filter;
    const needle = query.trim().toLowerCase();
    this.matches = needle || filter ? new Set() : undefined;
    const texts = needle ? this.#texts() : [];
    for (let call = 0; this.matches && call < this.size; call++) {
      if (filter && !filter.test(call)) continue;
      if (!needle || texts[call].includes(needle)) this.matches.add(call);
    }
    this.dispatchEvent(new Event("match"));
  }

  /**
   * Selects the next match, or the one before, going round at the end.
   * @param {1 | -1} step
   */
  selectMatch(step) {
    const all = [...this.matches ?? []];
    if (step < 0) all.reverse();
    this.select(all.find((call) => (call - this.selected) * step > 0) ?? all[0]);
  }

  #texts() {
    return this.#searchable ??= this.calls.id.map((id, call) =>
      `${this.text(call)}\n${this.definition(call).place}\n${id}`.toLowerCase()
    );
  }
}
