// @ts-check
import { unitFor } from "./elements.js";

export const AXIS_HEIGHT = 22;
export const LINE_HEIGHT = 20;
/** The variables of the style sheet that the canvas uses. */
const COLOURS = ["text", "muted", "line", "card", "bar", "raised", "on-raised", "folded-failures"];
/** A call in flight is amber in either theme. */
const [AMBER, ON_AMBER] = ["#f0bb55", "#16191f"];
const HUES = [210, 175, 255, 145, 195, 280, 230, 160];

/** A thread's heading, or a track's calls and folded stretches in order of start. */
/** @typedef {{ heading?: string, isApart?: boolean, calls: number[], folded: number[] }} Line */
/** @typedef {{ from: number, span: number, top: number, width: number, height: number }} Frame */

/** Draws the part of the timeline that is in sight. */
export class Painter {
  /** @type {Record<string, string>} */
  #colours = {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./model.js").Model} model
   * @param {(call: number) => number} endOf
   */
  constructor(canvas, model, endOf) {
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.model = model;
    this.endOf = endOf;
  }

  /**
   * @param {Line[]} lines
   * @param {Frame} frame
   */
  paint(lines, frame) {
    const { pen, pen: { canvas } } = this;
    const style = getComputedStyle(canvas);
    for (const name of COLOURS) this.#colours[name] = style.getPropertyValue(`--${name}`);
    canvas.style.height = `${frame.height}px`;
    canvas.width = frame.width * devicePixelRatio;
    canvas.height = frame.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    const ticks = ticksOf(frame);
    for (const { x } of ticks) this.#box("line", x, 0, 1, frame.height);
    const first = Math.floor(frame.top / LINE_HEIGHT);
    lines.slice(first, first + frame.height / LINE_HEIGHT + 1).forEach((line, at) => {
      this.#paintLine(line, AXIS_HEIGHT + (first + at) * LINE_HEIGHT - frame.top, frame);
    });
    // The heading of the topmost thread stays in sight.
    const heading = lines.findLast((line, at) => at <= first && line.heading)?.heading;
    if (heading && frame.top > 0) {
      this.#box("card", 0, AXIS_HEIGHT, frame.width, LINE_HEIGHT);
      this.#label("muted", heading, 2, AXIS_HEIGHT + 1, frame.width);
    }
    this.#box("card", 0, 0, frame.width, AXIS_HEIGHT);
    this.#box("line", 0, AXIS_HEIGHT - 1, frame.width, 1);
    for (const { x, label } of ticks) {
      this.#box("line", x, 4, 1, AXIS_HEIGHT - 4);
      if (x + pen.measureText(label).width < frame.width) this.#label("muted", label, x, 1, 200);
    }
  }

  /**
   * @param {Line} line
   * @param {number} y
   * @param {Frame} frame
   */
  #paintLine({ heading, isApart, calls, folded }, y, { from, span, width }) {
    const { pen, model } = this;
    /** @type {(start: number, end: number, least: number) => [number, number] | undefined} */
    const place = (start, end, least) => {
      if (end < from || start > from + span) return;
      const x = Math.max(-2, (start - from) / span * width);
      return [x, Math.max(least, Math.min(width + 2, (end - from) / span * width) - x - 0.5)];
    };
    if (heading) this.#label("muted", heading, 2, y + 1, width);
    for (let x = 0; isApart && x < width; x += 8) this.#box("muted", x, y - 0.5, 2, 1);
    for (let at = 0; at < folded.length; at += 4) {
      const box = place(folded[at], folded[at + 1], 1);
      const colour = folded[at + 3] > 0 ? "folded-failures" : "line";
      if (box) this.#box(colour, box[0], y + 1, box[1], LINE_HEIGHT - 2);
    }
    // Failures go on top and are never too thin to see.
    for (const failed of [false, true]) {
      let painted = -Infinity;
      for (const call of calls) {
        if (model.hasFailed(call) !== failed) continue;
        const box = place(model.calls.start[call], this.endOf(call), failed ? 3 : 1);
        const isFaded = model.matches?.has(call) === false;
        if (!box || (box[0] + box[1] < painted + 0.5 && (isFaded || !model.matches))) continue;
        painted = box[0] + box[1];
        pen.globalAlpha = isFaded ? 0.25 : 1;
        this.#paintCall(call, box[0], y, box[1]);
      }
    }
    pen.globalAlpha = 1;
    const chosen = calls.includes(model.selected) &&
      place(model.calls.start[model.selected], this.endOf(model.selected), 3);
    if (!chosen) return;
    pen.strokeStyle = this.#colours.text;
    pen.lineWidth = 2;
    pen.strokeRect(chosen[0] - 1, y, chosen[1] + 2, LINE_HEIGHT);
  }

  /** @type {(call: number, x: number, y: number, width: number) => void} */
  #paintCall = (call, x, y, width) => {
    const { model } = this;
    const hue = HUES[model.definition(call).function % HUES.length];
    const ordinary = `hsl(${hue} ${this.#colours.bar})`;
    const kind = model.kind(call);
    const [colour, ink] = kind === "raised" || kind === "failed"
      ? ["raised", "on-raised"]
      : kind === "in_flight"
      ? [AMBER, ON_AMBER]
      : [ordinary, "text"];
    this.#box(colour, x, y + 1, width, LINE_HEIGHT - 2);
    if (width >= 28) this.#label(ink, model.text(call), x, y, width);
  };

  /** @type {(colour: string, x: number, y: number, width: number, height: number) => void} */
  #box = (colour, x, y, width, height) => {
    this.pen.fillStyle = this.#colours[colour] ?? colour;
    this.pen.fillRect(x, y, width, height);
  };

  /** @type {(colour: string, text: string, x: number, y: number, width: number) => void} */
  #label = (colour, text, x, y, width) => {
    const room = Math.floor((width - 8) / this.pen.measureText("0").width);
    const shown = text.length > room ? `${text.slice(0, room - 1)}…` : text;
    this.pen.fillStyle = this.#colours[colour] ?? colour;
    this.pen.fillText(shown, Math.max(0, x) + 4, y + LINE_HEIGHT / 2 + 0.5, width - 6);
  };
}

/**
 * Round times about 130 pixels apart.
 * @param {Frame} frame
 */
function ticksOf({ from, span, width }) {
  const rough = span * 130 / width;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [scale, unit] = unitFor((from + span) / 1e6);
  const decimals = Math.max(0, Math.ceil(-Math.log10(step / 1e6 * scale) - 1e-9));
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.ceil(span / step) }, (_, at) => {
    const time = (first + at) * step;
    const label = `${(time / 1e6 * scale).toFixed(decimals)} ${unit}`;
    return { x: Math.round((time - from) / span * width), label };
  });
}
