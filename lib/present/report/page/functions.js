// @ts-check
import { button, duration, figure, fill, make, part } from "./elements.js";

/** @typedef {import("../data.ts").FunctionRow} FunctionRow */
/** @typedef {"name" | "place" | "calls" | "raised" | "inFlight" | "total" | "mean" | "longest"} Column */

const PAGE_ROWS = 300;
/** @type {[Column, string][]} */
const COLUMNS = [
  ["name", "Function"],
  ["place", "File"],
  ["calls", "Calls"],
  ["raised", "Raised"],
  ["inFlight", "In flight"],
  ["total", "Total"],
  ["mean", "Mean"],
  ["longest", "Max"],
];

/** The table of functions, sorted by any column and narrowed by the search. */
export class FunctionTable {
  /** @type {Column} */
  #column = "calls";
  #descending = true;
  #shown = PAGE_ROWS;
  #body = make("tbody", "");
  #more = button("plain", () => this.render(this.#shown + PAGE_ROWS * 3));
  #headers = COLUMNS.map(([column, label]) =>
    make("th", "", button("", () => this.#toggle(column), label))
  );
  /** How many functions match the search. */
  count = 0;

  /**
   * @param {import("./model.js").Model} model
   * @param {(row: FunctionRow) => void} open shows a function's calls
   */
  constructor(model, open) {
    this.model = model;
    this.open = open;
    fill(part("functions"), [
      make("table", "", make("thead", "", make("tr", "", ...this.#headers)), this.#body),
      make("p", "hint", this.#more, " ", model.data.functionsNote),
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

  render(shown = PAGE_ROWS) {
    const needle = this.model.query.trim().toLowerCase();
    const rows = this.model.data.functions
      .filter(({ name, place, remark }) =>
        `${name}\n${place}\n${remark}`.toLowerCase().includes(needle)
      )
      .sort((one, other) => this.#compare(one[this.#column], other[this.#column]));
    this.count = rows.length;
    this.#shown = shown;
    this.#headers.forEach((header, at) => {
      const order = this.#descending ? "descending" : "ascending";
      header.ariaSort = COLUMNS[at][0] === this.#column ? order : null;
    });
    fill(this.#body, rows.slice(0, shown).map((row) => this.#rowOf(row)));
    this.#more.hidden = rows.length <= shown;
    this.#more.textContent = `Show more of the other ${figure(rows.length - shown)}`;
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
    const name = row.number < 0
      ? make("span", "name", row.name)
      : button("name", () => this.open(row), row.name);
    return make(
      "tr",
      row.number < 0 ? "idle" : "",
      make("td", "", name, row.remark !== "" && make("span", "remark", row.remark)),
      make("td", "place", row.place),
      make("td", "", row.calls === null ? "" : figure(row.calls) + (row.isLowerBound ? "+" : "")),
      make("td", "raised", row.raised ? figure(row.raised) : ""),
      make("td", "in_flight", row.inFlight ? figure(row.inFlight) : ""),
      ...[row.total, row.mean, row.longest].map((seconds) => make("td", "", duration(seconds))),
    );
  }
}

const collator = new Intl.Collator("en", { numeric: true });
