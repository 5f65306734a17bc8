// @ts-check
import { button, duration, figure, fill, fillSome, highlighted, make, part } from "./elements.js";

/** @typedef {import("../data.ts").FunctionRow} FunctionRow */
/** @typedef {"name" | "place" | "calls" | "raised" | "inFlight" | "total" | "own" | "mean" | "longest"} Column */

const PAGE_ROWS = 300;
const TIMES = "Total counts recursion once, and Own leaves out the recorded callees.";
const PARTLY = "* These times cover only the calls under the limit. The others were only counted.";
/** @type {[Column, string][]} */
const COLUMNS = [
  ["name", "Function"],
  ["place", "File"],
  ["calls", "Calls"],
  ["raised", "Raised"],
  ["inFlight", "In flight"],
  ["total", "Total"],
  ["own", "Own"],
  ["mean", "Mean"],
  ["longest", "Max"],
];

/** The table of functions, sorted by any column and narrowed by the search. */
export class FunctionTable {
  /** @type {Column} */
  #column = "calls";
  #descending = true;
  #body = make("tbody", "");
  #headers = COLUMNS.map(([column, label]) =>
    make("th", "", button("", () => this.#toggle(column), label))
  );
  /** How many functions match the search. */
  count = 0;

  /**
   * @param {import("./model.js").Model} model
   * @param {(filter: string, call?: number) => void} open shows a function's calls
   */
  constructor(model, open) {
    this.model = model;
    this.open = open;
    fill(part("functions"), [
      make("table", "", make("thead", "", make("tr", "", ...this.#headers)), this.#body),
      make("p", "hint", TIMES, " ", model.data.functionsNote),
      model.data.functions.some(({ isPartlyTimed }) => isPartlyTimed) && make("p", "hint", PARTLY),
    ]);
  }

  /**
   * @param {Column} column
   * @param {boolean} descending
   */
  sort(column, descending) {
    this.#column = column;
    this.#descending = descending;
    this.render();
  }

  render() {
    const rows = this.model.data.functions
      .filter(({ name, place, remark }) =>
        this.model.finds(`${name} ${place} ${remark}`.toLowerCase())
      )
      .sort((one, other) => this.#compare(one[this.#column], other[this.#column]));
    this.count = rows.length;
    this.#headers.forEach((header, at) => {
      const order = this.#descending ? "descending" : "ascending";
      header.ariaSort = COLUMNS[at][0] === this.#column ? order : null;
    });
    fillSome(this.#body, rows, (row) => this.#rowOf(row), {
      most: PAGE_ROWS,
      wrap: (more) => make("tr", "", make("td", "", more)),
    });
  }

  /** @param {Column} column */
  #toggle(column) {
    const isText = column === "name" || column === "place";
    this.sort(column, column === this.#column ? !this.#descending : !isText);
  }

  /**
   * What is unknown goes last in either order.
   * @param {string | number | null} one
   * @param {string | number | null} other
   */
  #compare(one, other) {
    if (one === null || other === null) return Number(one === null) - Number(other === null);
    const order = typeof one === "string" ? collator.compare(one, `${other}`) : one - Number(other);
    return this.#descending ? -order : order;
  }

  /** @param {FunctionRow} row */
  #rowOf(row) {
    const words = highlighted(row.name, this.model.words);
    const name = row.number < 0
      ? make("span", "name", ...words)
      : button("name link", () => this.open(`${row.number}`), ...words);
    const [total, own, mean, longest] = [row.total, row.own, row.mean, row.longest]
      .map((seconds) => duration(seconds) + (seconds !== null && row.isPartlyTimed ? "*" : ""));
    const slowest = row.slowest >= 0 &&
      button("link", () => this.open(`${row.number}`, row.slowest), longest);
    if (slowest) slowest.title = "Show its slowest call";
    return make(
      "tr",
      row.number < 0 ? "idle" : "",
      make("td", "", name, row.remark !== "" && make("span", "remark", row.remark)),
      make("td", "place", row.place),
      make("td", "", row.calls === null ? "" : figure(row.calls) + (row.isLowerBound ? "+" : "")),
      make("td", "raised", row.raised ? figure(row.raised) : ""),
      make("td", "in_flight", row.inFlight ? figure(row.inFlight) : ""),
      ...[total, own, mean, slowest || longest].map((time) => make("td", "", time)),
    );
  }
}

const collator = new Intl.Collator("en", { numeric: true });
