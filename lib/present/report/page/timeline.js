// @ts-check
import { bindKeys, counted, duration, figure, part } from "./elements.js";
import { AXIS_HEIGHT, LINE_HEIGHT, Painter } from "./painter.js";

const HINT = "Drag to pan · Ctrl + wheel or double-click to zoom";
/** Microseconds. */
const NARROWEST = 2;
/** A pointer this many pixels from a call still means it. */
const REACH = 3;

/** The zoomable timeline: what is in sight, and the pointer and keys that change it. */
export class Timeline {
  #view = part("timeline");
  #canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
  /** @type {import("./painter.js").Line[]} */
  #lines = [];
  /** @type {number[]} */
  #lineOfTrack = [];
  #from = 0;
  #span = 1;
  #isDue = false;
  /** The pointer is choosing a call, which must stay under it for a second click. */
  #isPointing = false;
  /** The callee that each call was last left for its caller from. @type {Map<number, number>} */
  #cameFrom = new Map();

  /** @param {import("./model.js").Model} model */
  constructor(model) {
    const { threads, tracks, length, summary } = model.data;
    this.model = model;
    // Calls in flight run on past the last record.
    this.length = Math.max(NARROWEST, length * (summary.inFlight > 0 ? 1.12 : 1.005));
    this.painter = new Painter(this.#canvas, model, (call) => this.#endOf(call));
    tracks.forEach(({ thread, isApart, folded }, track) => {
      if (thread !== tracks[track - 1]?.thread) {
        const { name, folded: count } = threads[thread];
        const heading = count ? `${name} · ${counted(count, "call")} folded` : name;
        this.#lines.push({ heading, calls: [], folded: [] });
      }
      this.#lineOfTrack.push(this.#lines.push({ isApart, calls: [], folded }) - 1);
    });
    for (let call = 0; call < model.size; call++) this.#lines[this.#lineOf(call)].calls.push(call);
    const height = AXIS_HEIGHT + this.#lines.length * LINE_HEIGHT + 8;
    part("timeline-extent").style.height = `${height}px`;
    this.#view.style.height = `min(${height}px, 28vh)`;
    part("pointed").textContent = HINT;
    model.addEventListener("select", () => this.#reveal());
    model.addEventListener("match", () => this.redraw());
    this.#view.addEventListener("scroll", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(this.#view);
    this.#bindControls();
    this.#bindPointer();
    this.#show(0, this.length);
    this.setOpen(model.data.failed.length === 0);
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    this.#view.hidden = !isOpen;
    part("timeline-fold").ariaExpanded = `${isOpen}`;
    if (isOpen) this.#reveal();
  }

  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (this.#view.hidden) return;
      const { scrollTop: top, clientWidth: width, clientHeight: height } = this.#view;
      this.painter.paint(this.#lines, { from: this.#from, span: this.#span, top, width, height });
    });
  }

  /** @param {number} call */
  #lineOf(call) {
    return this.#lineOfTrack[this.model.calls.track[call]];
  }

  /** @param {number} call */
  #endOf(call) {
    const end = this.model.calls.start[call] + this.model.calls.length[call];
    const isOpen = this.model.kind(call) === "in_flight" && end >= this.model.data.length;
    return isOpen ? this.length : end;
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  #show(from, span) {
    this.#span = Math.max(NARROWEST, Math.min(this.length, span));
    this.#from = Math.max(0, Math.min(this.length - this.#span, from));
    this.#view.ariaDescription = `Shows ${duration(this.#span / 1e6)}`;
    this.redraw();
  }

  /**
   * @param {number} factor
   * @param {number} [pivot] the time that stays in place; the chosen call if it is in sight
   */
  #zoom(factor, pivot = this.model.calls.start[this.model.selected]) {
    const share = (pivot - this.#from) / this.#span;
    const fixed = share >= 0 && share <= 1 ? share : 0.5;
    const span = Math.max(NARROWEST, this.#span * factor);
    this.#show(this.#from + (this.#span - span) * fixed, span);
  }

  #fitCall() {
    const { selected, calls } = this.model;
    if (calls.start[selected] === undefined) return;
    const length = this.#endOf(selected) - calls.start[selected];
    this.#show(calls.start[selected] - length * 0.1, length * 1.2);
  }

  #reveal() {
    const { selected, calls } = this.model;
    if (this.#isPointing || calls.start[selected] === undefined) return this.redraw();
    const top = this.#lineOf(selected) * LINE_HEIGHT;
    const room = this.#view.clientHeight - AXIS_HEIGHT;
    const offset = top - this.#view.scrollTop;
    if (offset < LINE_HEIGHT || offset + LINE_HEIGHT > room) this.#view.scrollTop = top - room / 2;
    const start = calls.start[selected];
    const isInSight = start < this.#from + this.#span && this.#endOf(selected) > this.#from;
    this.#show(isInSight ? this.#from : start - this.#span / 3, this.#span);
  }

  #bindControls() {
    const { model } = this;
    const controls = {
      "zoom-in": () => this.#zoom(0.5),
      "zoom-out": () => this.#zoom(2),
      "zoom-call": () => this.#fitCall(),
      "zoom-all": () => this.#show(0, this.length),
    };
    for (const [id, action] of Object.entries(controls)) part(id).addEventListener("click", action);
    /** @param {number} step */
    const beside = (step) => {
      const calls = this.#lines[this.#lineOf(model.selected)]?.calls ?? [];
      model.select(calls[calls.indexOf(model.selected) + step]);
    };
    part("timeline-fold").addEventListener("click", () => this.setOpen(Boolean(this.#view.hidden)));
    bindKeys(this.#view, {
      "+": controls["zoom-in"],
      "=": controls["zoom-in"],
      "-": controls["zoom-out"],
      "0": controls["zoom-all"],
      f: controls["zoom-call"],
      w: controls["zoom-in"],
      s: controls["zoom-out"],
      a: () => this.#show(this.#from - this.#span / 5, this.#span),
      d: () => this.#show(this.#from + this.#span / 5, this.#span),
      ArrowLeft: () => beside(-1),
      ArrowRight: () => beside(1),
      ArrowUp: () => {
        this.#cameFrom.set(model.calls.parent[model.selected], model.selected);
        model.select(model.calls.parent[model.selected]);
      },
      ArrowDown: () =>
        model.select(
          this.#cameFrom.get(model.selected) ?? model.calls.parent.indexOf(model.selected),
        ),
    });
  }

  #bindPointer() {
    const canvas = this.#canvas;
    /** @type {{ x: number, y: number, from: number, top: number, moved: boolean } | undefined} */
    let drag;
    canvas.addEventListener("pointerdown", ({ clientX: x, clientY: y, pointerId }) => {
      drag = { x, y, from: this.#from, top: this.#view.scrollTop, moved: false };
      canvas.setPointerCapture(pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!drag) return void (part("pointed").textContent = this.#describe(event));
      const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
      drag.moved ||= Math.hypot(right, down) > REACH;
      this.#view.scrollTop = drag.top - down;
      this.#show(drag.from - right / canvas.clientWidth * this.#span, this.#span);
    });
    canvas.addEventListener("pointerup", (event) => {
      this.#isPointing = true;
      if (!drag?.moved) this.model.select(this.#callAt(event));
      this.#isPointing = false;
    });
    canvas.addEventListener("lostpointercapture", () => drag = undefined);
    canvas.addEventListener("pointerleave", () => part("pointed").textContent = HINT);
    canvas.addEventListener("dblclick", (event) => {
      if (this.#callAt(event) === undefined) this.#zoom(0.25, this.#timeAt(event));
      else this.#fitCall();
    });
    canvas.addEventListener("wheel", (event) => {
      const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
      if (event.ctrlKey || event.metaKey) {
        this.#zoom(2 ** Math.max(-1, Math.min(1, event.deltaY / 100)), this.#timeAt(event));
      } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
        this.#show(this.#from + sideways / canvas.clientWidth * this.#span, this.#span);
      } else return;
      event.preventDefault();
    }, { passive: false });
  }

  /** @param {MouseEvent} event */
  #timeAt({ offsetX }) {
    return this.#from + offsetX / this.#canvas.clientWidth * this.#span;
  }

  /** @param {MouseEvent} event */
  #lineAt({ offsetY }) {
    if (offsetY < AXIS_HEIGHT + LINE_HEIGHT) return undefined;
    return this.#lines[Math.floor((offsetY - AXIS_HEIGHT + this.#view.scrollTop) / LINE_HEIGHT)];
  }

  /**
   * Of several calls under the pointer, a failure wins, since it is drawn on top.
   * @param {MouseEvent} event
   */
  #callAt(event) {
    const time = this.#timeAt(event);
    /** @param {number} call */
    const distance = (call) =>
      Math.max(this.model.calls.start[call] - time, time - this.#endOf(call));
    const reach = REACH / this.#canvas.clientWidth * this.#span;
    const near = (this.#lineAt(event)?.calls ?? []).filter((call) => distance(call) <= reach)
      .sort((one, other) => distance(one) - distance(other));
    return near.find((call) => this.model.hasFailed(call)) ?? near.at(0);
  }

  /** @param {MouseEvent} event */
  #describe(event) {
    const call = this.#callAt(event);
    if (call !== undefined) {
      return [duration(this.model.calls.seconds[call]), this.model.text(call)].join("  ");
    }
    const time = this.#timeAt(event);
    const folded = this.#lineAt(event)?.folded ?? [];
    for (let at = 0; at < folded.length && folded[at] <= time; at += 4) {
      if (time > folded[at + 1]) continue;
      const failed = folded[at + 3] ? `, ${figure(folded[at + 3])} raised or in flight` : "";
      return `${counted(folded[at + 2], "call")} folded${failed}`;
    }
    return HINT;
  }
}
