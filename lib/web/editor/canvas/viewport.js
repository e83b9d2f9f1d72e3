/** @import { Rect, Size } from "../../shared/types.js" */
/** @import { Pair } from "../types.js" */
import { element, find, setText } from "../../shared/dom.js";
import { arrowOf } from "./rectangles.js";
import { Pen } from "./pen.js";

/**
 * @typedef {object} Pointer
 * @property {Pair} at in the art's pixels, with fractions
 * @property {number} reach how near counts as on a line, in the same
 * @property {number} pixel a CSS pixel, in the same
 * @property {boolean} shift
 * @property {boolean} alt
 */

/**
 * What pressing at a place would do.
 * @typedef {object} Grip
 * @property {string} cursor
 * @property {string} [hint]
 * @property {() => void} [click]
 * @property {(to: Pointer) => void} [move]
 * @property {() => void} [drop]
 */

/**
 * What the canvas shows, and what the pointer and the keys do there.
 * @typedef {object} Tool
 * @property {Size} size
 * @property {string} hint
 * @property {(pen: Pen) => void} paint
 * @property {() => unknown} [moment] it is painted again whenever this changes
 * @property {(pointer: Pointer) => Grip | null} [grip]
 * @property {(event: KeyboardEvent) => boolean} [key] whether it took the key
 * @property {() => void} [cancel] drops what a drag has shown
 */

const zooms = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96];
const border = 12;
const reach = 6;
const leastDrag = 4;

/** The canvas in the middle of the page: it zooms and pans, and hands the rest to a tool. */
export class Viewport {
  canvas = find("canvas", HTMLCanvasElement);

  /** @type {Tool | null} */
  #tool = null;
  #subject = "";
  #zoom = 1;

  /** @type {Pair} */
  #origin = [0, 0];
  #isFitted = true;
  #isStale = true;
  #wheeled = 0;

  /** @type {unknown} */
  #moment = null;

  /** @type {{grip: Grip | null, from: Pair, hasMoved: boolean} | null} */
  #press = null;

  constructor() {
    const { canvas } = this;
    new ResizeObserver(() => this.#resize()).observe(element("room"));
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      const grip = event.button === 0 ? (this.#tool?.grip?.(this.#pointer(event)) ?? null) : null;
      this.#press = { grip, from: this.#onCanvas(event), hasMoved: false };
    };
    canvas.onpointermove = (event) => (this.#press ? this.#drag(event, this.#press) : this.#hover(event));
    canvas.onpointerup = () => {
      const { grip, hasMoved } = this.#press ?? {};
      [this.#press, this.#isStale] = [null, true];
      (hasMoved ? grip?.drop : grip?.click)?.();
    };
    canvas.onpointercancel = () => this.#cancel();
    canvas.onpointerleave = () => setText(element("hint"), this.#tool?.hint ?? "");
    canvas.onfocus = canvas.onblur = () => (this.#isStale = true);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.onkeydown = (event) => {
      if (!this.#takes(event)) return;
      event.preventDefault();
      event.stopPropagation();
      this.#isStale = true;
    };
  }

  /**
   * @param {Tool | null} tool
   * @param {string} subject the view stays as it is while this does
   */
  show(tool, subject) {
    const whole = `${subject} ${tool?.size.w} ${tool?.size.h}`;
    if (tool !== this.#tool || whole !== this.#subject) setText(element("hint"), tool?.hint ?? "");
    [this.#tool, this.#isStale] = [tool, true];
    if (whole !== this.#subject) this.fit();
    this.#subject = whole;
  }

  fit() {
    const { w, h } = this.#tool?.size ?? { w: 1, h: 1 };
    const [roomW, roomH] = this.#room.map((side) => Math.max(1, side - 2 * border * devicePixelRatio));
    const fit = Math.min(roomW / w, roomH / h, 24 * devicePixelRatio);
    this.#zoom = fit < 1 ? fit : Math.floor(fit);
    this.#panTo([0, 0]);
    this.#isFitted = true;
  }

  /**
   * @param {1 | -1} direction
   * @param {number[]} about the place on the canvas that stays still
   */
  zoomBy(direction, about = this.#room.map((side) => side / 2)) {
    const before = this.#zoom;
    this.#zoom =
      (direction > 0 ? zooms.find((each) => each > before) : zooms.findLast((each) => each < before)) ?? before;
    this.#panTo(this.#origin.map((at, i) => about[i] - ((about[i] - at) * this.#zoom) / before));
  }

  /**
   * Pans as little as brings it into view.
   * @param {Rect} rect
   */
  reveal(rect) {
    const margin = border * devicePixelRatio;
    const [least, most] = [
      (/** @type {number} */ i) => margin - rect[i] * this.#zoom,
      (/** @type {number} */ i) => this.#room[i] - margin - (rect[i] + rect[i + 2]) * this.#zoom,
    ];
    if (!this.#isFitted) this.#panTo(this.#origin.map((at, i) => Math.max(least(i), Math.min(at, most(i)))));
  }

  draw() {
    const moment = this.#tool?.moment?.();
    if (!this.#isStale && moment === this.#moment) return;
    [this.#isStale, this.#moment] = [false, moment];
    const pen = new Pen(this.canvas, this.#zoom, this.#origin);
    this.#tool?.paint(pen);
    setText(element("fit"), `${Math.round((100 * this.#zoom) / devicePixelRatio)}%`);
    this.canvas.dataset.view = [...this.#origin, this.#zoom].map((value) => value / devicePixelRatio).join();
  }

  get #room() {
    return [this.canvas.width, this.canvas.height];
  }

  #resize() {
    const { clientWidth, clientHeight } = element("room");
    [this.canvas.width, this.canvas.height] = [clientWidth, clientHeight].map((side) =>
      Math.floor(side * devicePixelRatio),
    );
    this.canvas.style.width = `${this.canvas.width / devicePixelRatio}px`;
    this.#isFitted ? this.fit() : this.#panTo(this.#origin);
    this.draw();
  }

  /**
   * Art that fits stays in the middle, and the rest cannot be panned out of view.
   * @param {number[]} origin
   */
  #panTo(origin) {
    const { w, h } = this.#tool?.size ?? { w: 1, h: 1 };
    const margin = border * devicePixelRatio;
    const [x, y] = [w, h].map((side, i) => {
      const spare = this.#room[i] - side * this.#zoom;
      return Math.round(spare >= 2 * margin - 1 ? spare / 2 : Math.min(margin, Math.max(spare - margin, origin[i])));
    });
    [this.#origin, this.#isFitted, this.#isStale] = [[x, y], false, true];
  }

  /**
   * @param {MouseEvent} event
   * @returns {Pair}
   */
  #onCanvas({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(clientX - left) * devicePixelRatio, (clientY - top) * devicePixelRatio];
  }

  /**
   * @param {MouseEvent} event
   * @returns {Pointer}
   */
  #pointer(event) {
    const [x, y] = this.#onCanvas(event).map((at, i) => (at - this.#origin[i]) / this.#zoom);
    const pixel = devicePixelRatio / this.#zoom;
    return { at: [x, y], pixel, reach: reach * pixel, shift: event.shiftKey, alt: event.altKey };
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const pointer = this.#pointer(event);
    const grip = this.#tool?.grip?.(pointer);
    this.canvas.style.cursor = grip?.cursor ?? "grab";
    setText(element("hint"), grip?.hint ?? this.#tool?.hint ?? "");
    setText(element("place"), pointer.at.map(Math.floor).join(", "));
  }

  /**
   * @param {PointerEvent} event
   * @param {{grip: Grip | null, from: Pair, hasMoved: boolean}} press
   */
  #drag(event, press) {
    const to = this.#onCanvas(event);
    press.hasMoved ||= Math.hypot(to[0] - press.from[0], to[1] - press.from[1]) >= leastDrag * devicePixelRatio;
    if (!press.hasMoved) return;
    this.#isStale = true;
    if (press.grip) return press.grip.move?.(this.#pointer(event));
    this.#panTo(this.#origin.map((at, i) => at + to[i] - press.from[i]));
    press.from = to;
  }

  #cancel() {
    [this.#press, this.#isStale] = [null, true];
    this.#tool?.cancel?.();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const unit = devicePixelRatio * (event.deltaMode ? 16 : 1);
    const deltas = event.shiftKey && !event.deltaX ? [event.deltaY, 0] : [event.deltaX, event.deltaY];
    if (!event.ctrlKey && !event.metaKey) return this.#panTo(this.#origin.map((at, i) => at - deltas[i] * unit));
    // A pinch comes as many small turns of the wheel.
    this.#wheeled += event.deltaY * unit;
    if (Math.abs(this.#wheeled) < 20 * devicePixelRatio) return;
    this.zoomBy(this.#wheeled < 0 ? 1 : -1, this.#onCanvas(event));
    this.#wheeled = 0;
  }

  /** @param {KeyboardEvent} event */
  #takes(event) {
    const arrow = arrowOf(event);
    if (event.key === "Escape" && this.#press) this.#cancel();
    else if (!event.ctrlKey && !event.metaKey) return this.#tool?.key?.(event) ?? false;
    else if (arrow) this.#panTo(this.#origin.map((at, i) => at - arrow[i] * 64 * devicePixelRatio));
    else return false;
    return true;
  }
}
