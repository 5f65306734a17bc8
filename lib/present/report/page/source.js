// @ts-check
import { button, counted, cutText, fill, fillSome, make } from "./elements.js";

/** @typedef {import("../data.ts").Passage} Passage */
/** @typedef {Passage["loops"][number]} Loop */

/** Of more callees at one line, the first and the last are shown until the reader asks. */
const FEW_CALLEES = 4;
/** Documentation or data of so many lines is folded, but for its first and last. */
const LONG_ASIDE = 10, ASIDE_HEAD = 3;
const COMMENT = /^\s*(\/\/|\/\*|\* |#( |$))/;

/** The source of one call, with what happened beside its lines. */
export class SourceView {
  element = make("div", "source");
  /** The round that each loop shows; one that is not here shows all. @type {Map<Loop, number>} */
  #rounds = new Map();
  /** Kept between drawings, so that they keep their place and focus. @type {Map<Loop, HTMLElement>} */
  #steppers = new Map();
  /** The least indent of the statements just above, while those did not run. */
  #unrunAt = Infinity;

  /**
   * @param {import("./model.js").Model} model
   * @param {number} call
   */
  constructor(model, call) {
    this.model = model;
    this.call = call;
    this.source = model.data.sources[model.calls.source[call]];
    this.listing = model.extra(call).listing;
    this.#draw();
  }

  /** What the marks mean, and what is not known. */
  legend() {
    const { listing, element, model, call } = this;
    /** @type {(className: string, label: string) => HTMLElement | false} */
    const key = (className, label) =>
      !!element.querySelector(`.line.${className}`) && make("span", `key ${className}`, label);
    const missing = !listing
      ? `The page has no room for its values: ouroboros show --call-id ${model.calls.id[call]}`
      : !listing.hasSteps && "Its steps were not recorded; --lines records branches and locals.";
    return make(
      "p",
      "hint legend",
      key("suspected", "most suspect"),
      key("faulted", this.listing?.failedLine ? "the test failed here" : "it failed here"),
      key("unrun", "not run"),
      missing,
    );
  }

  #draw() {
    const { from, lines } = this.source, focused = document.activeElement;
    this.#unrunAt = Infinity;
    const passage = this.listing ?? { lines: [], loops: [] };
    fill(this.element, this.#passage(passage, from, from + lines.length - 1));
    if (focused instanceof HTMLElement && this.element.contains(focused)) focused.focus();
  }

  /**
   * @param {Passage} passage
   * @param {number} first
   * @param {number} last
   * @returns {HTMLElement[]}
   */
  #passage(passage, first, last) {
    const noted = new Map(passage.lines.map((each) => [each.line, each])), parts = [];
    for (let line = first; line <= last; line++) {
      const loop = passage.loops.find((each) => each.line === line);
      if (!loop) {
        parts.push(this.#line(noted.get(line) ?? { line }));
        const aside = this.#asideBelow(line, last, noted);
        if (aside) parts.push(...this.#foldedAside(line + 1, line += aside));
        continue;
      }
      const round = loop.rounds[this.#rounds.get(loop) ?? -1] ?? { ...passage, loops: [] };
      parts.push(make("div", "loop", this.#stepper(loop), ...this.#passage(round, line, loop.end)));
      line = loop.end;
    }
    return parts;
  }

  /**
   * How many lines below this one are a long stretch of no statements.
   * @param {number} line
   * @param {number} last
   * @param {Map<number, unknown>} noted
   */
  #asideBelow(line, last, noted) {
    const { statements } = this.source;
    let end = line;
    while (end < last && !statements.includes(end + 1) && !noted.has(end + 1)) end++;
    return statements.length && end - line >= LONG_ASIDE ? end - line : 0;
  }

  /**
   * @param {number} first
   * @param {number} last
   */
  #foldedAside(first, last) {
    const lines = Array.from(
      { length: last - first + 1 },
      (_, at) => this.#line({ line: first + at }),
    );
    const folded = lines.slice(ASIDE_HEAD, -1);
    const more = button(
      "more aside",
      () => more.replaceWith(...folded),
      `${counted(folded.length, "more line")}…`,
    );
    return [...lines.slice(0, ASIDE_HEAD), more, ...lines.slice(-1)];
  }

  /** @param {Loop} loop */
  #stepper(loop) {
    const known = this.#steppers.get(loop), { length } = loop.rounds;
    if (known) return known;
    const label = make("output", "", "all rounds");
    /** @param {number} step */
    const move = (step) => {
      // Past either end, at `length`, all rounds are shown together.
      const at = ((this.#rounds.get(loop) ?? length) + step + length + 1) % (length + 1);
      this.#rounds.set(loop, at);
      label.textContent = loop.rounds[at]?.label ?? "all rounds";
      this.#draw();
    };
    const [back, on] = [button("plain", () => move(-1), "‹"), button("plain", () => move(1), "›")];
    [back.ariaLabel, on.ariaLabel] = ["Previous round", "Next round"];
    const stepper = make("div", "stepper", back, on, label);
    this.#steppers.set(loop, stepper);
    return stepper;
  }

  /** @param {import("../data.ts").Noted} noted */
  #line({ line, notes, whole, callees, isUnrun, isLast }) {
    const { model, call, listing, source } = this;
    const text = source.lines[line - source.from] ?? "", indent = text.search(/\S/);
    // A line that is no statement goes with the statement above it.
    if (source.statements.includes(line)) {
      this.#unrunAt = isUnrun ? Math.min(indent, this.#unrunAt) : Infinity;
    }
    const isDim = indent >= this.#unrunAt;
    const isFault = line === listing?.failedLine || (isLast && model.hasFailed(call));
    const isSuspect = !isDim && listing?.suspectLines.includes(line);
    const number = make("span", "number", `${line}`);
    const code = make("code", COMMENT.test(text) ? "comment" : "", text);
    const note = !!notes && cutText("note", notes, whole);
    const ending = model.calls.ending[call];
    const isOrigin = !!isLast && model.kind(call) === "raised" &&
      !callees?.some((callee) => model.calls.ending[callee] === ending);
    const classes = [isDim && "unrun", isFault && "faulted", isSuspect && "suspected"];
    const row = make(
      "div",
      ["line", ...classes.filter(Boolean)].join(" "),
      number,
      make(
        "div",
        "content",
        code,
        ...this.#callees(callees ?? []),
        note,
        isOrigin && make("span", "note raised", ending),
      ),
    );
    row.style.setProperty("--indent", `${Math.max(0, indent)}ch`);
    return row;
  }

  /** @param {number[]} callees */
  #callees(callees) {
    /** @param {number} callee */
    const link = (callee) => callLink(this.model, callee, "callee");
    if (callees.length <= FEW_CALLEES) return callees.map(link);
    const between = callees.slice(1, -1), gap = make("span", "between");
    const open = () => fillSome(gap, between, link, { most: 50 });
    gap.append(button("more", open, `${counted(between.length, "more call")}…`));
    return [link(callees[0]), gap, link(callees[callees.length - 1])];
  }
}

/**
 * A call on one line, which a click chooses.
 * @param {import("./model.js").Model} model
 * @param {number} call
 */
export function callLink(model, call, className = "") {
  const link = button(`call ${className}`, () => model.select(call), ...model.spell(call));
  link.title = model.text(call);
  return link;
}
