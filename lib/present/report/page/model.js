// @ts-check
import { highlighted, make, part } from "./elements.js";

/** @typedef {import("../data.ts").ReportData} ReportData */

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

/**
 * The calls, and what the reader has chosen. It tells the views by `select`, `match` and `view`
 * events. A node is the number of a call or, past the calls, of a group.
 */
export class Model extends EventTarget {
  view = "calls";
  selected = -1;
  query = "";
  /** The words of the query. @type {string[]} */
  words = [];
  /** A kind of call, the number of a function, or empty. */
  filter = "";
  /** The nodes that pass the query and the filter, while there is either. @type {Set<number> | undefined} */
  matches;
  /** @type {string[] | undefined} */
  #searchable;

  /** @param {ReportData} data */
  constructor(data) {
    super();
    this.data = data;
    const { parent, group } = this.calls = data.calls, size = this.size = parent.length;
    /** @param {number} at */
    const nodeOf = (at) => at < 0 ? -1 : size + at;
    /** What each node hangs from in the tree. A subtest's calls hang from the subtest. */
    this.above = [
      ...parent.map((caller, call) => group[caller] === group[call] ? caller : nodeOf(group[call])),
      ...data.groups.map(({ parent }) => nodeOf(parent)),
    ];
    this.below = Map.groupBy(this.above.keys(), (node) => this.above[node]);
  }

  /**
   * @param {number} node
   * @returns {import("../data.ts").Group | undefined}
   */
  group(node) {
    return this.data.groups[node - this.size];
  }

  /**
   * The failed test that a node is part of. Without tests, that may be the program.
   * @param {number} node
   */
  failedOf(node) {
    const group = this.calls.group[node] ?? node - this.size;
    return this.data.failed.find((failed) => failed.group === group);
  }

  /** @param {number} call */
  definition(call) {
    return this.data.definitions[this.calls.definition[call]];
  }

  /** @param {number} call */
  extra(call) {
    return this.data.extras[call] ?? {};
  }

  /** @param {number} call */
  kind(call) {
    return this.data.kinds[this.calls.kind[call]];
  }

  /** @param {number} call */
  hasFailed(call) {
    return ["raised", "failed", "in_flight"].includes(this.kind(call));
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
  outcome(call) {
    return [this.calls.ending[call], ...this.extra(call).effects ?? []].filter(Boolean).join("; ");
  }

  /** @param {number} call */
  text(call) {
    return `${this.definition(call).name}${this.argumentText(call)} ${this.outcome(call)}`;
  }

  /**
   * A call on one line.
   * @param {number} call
   * @param {string[]} words to highlight
   */
  spell(call, words = []) {
    return [
      make("span", "name", ...highlighted(this.definition(call).name, words)),
      make("span", "arguments", ...highlighted(this.argumentText(call), words)),
      make("span", `ending ${this.kind(call)}`, ...highlighted(this.outcome(call), words)),
    ];
  }

  /** @param {string} view */
  open(view) {
    this.view = view;
    this.dispatchEvent(new Event("view"));
  }

  /** @param {number | undefined} node */
  select(node) {
    if (node === undefined || node < 0) return;
    this.selected = node;
    this.dispatchEvent(new Event("select"));
  }

  /**
   * Whether a text has every word of the query.
   * @param {string} text in lower case
   */
  finds(text) {
    return this.words.every((word) => text.includes(word));
  }

  /**
   * @param {string} query
   * @param {string} filter
   */
  match(query, filter) {
    Object.assign(this, { query, filter, words: query.toLowerCase().match(/\S+/g) ?? [] });
    const texts = this.words.length ? this.#texts() : [];
    const matches = this.matches = this.words.length || filter ? new Set() : undefined;
    for (let node = 0; matches && node < (filter ? this.size : this.above.length); node++) {
      if (filter && filter !== this.kind(node) && filter !== `${this.definition(node).function}`) {
        continue;
      }
      if (this.finds(texts[node]) || this.calls.id[node] === query.trim()) matches.add(node);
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
    this.select(all.find((node) => (node - this.selected) * step > 0) ?? all[0]);
  }

  #texts() {
    return this.#searchable ??= [
      ...this.calls.id.map((_, call) => {
        const { receiver, wholeEffects } = this.extra(call);
        return [this.text(call), receiver?.[1], wholeEffects, this.definition(call).place].join(
          " ",
        );
      }),
      ...this.data.groups.map(({ name, outcome }) => outcome ? name : ""),
    ].map((text) => text.toLowerCase());
  }
}
