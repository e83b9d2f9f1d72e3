/** @import { Frames, Rect } from "../../shared/types.js" */
/** @import { Pair } from "../types.js" */
import { blockOf, cellOf } from "../../shared/frame_view.js";
import { picture } from "../../shared/resources.js";

/** These lie over the art, so they do not follow the theme. */
export const colours = {
  cell: "#7cf0ff",
  chosen: "#ffe066",
  rival: "#ff8ae0",
  fault: "#ff7a70",
  region: "#8dff9e",
  shade: "#13151c99",
  ink: "#13151c",
};

/** Draws in the art's pixels, with lines and text that stay sharp and of one size at any zoom. */
export class Pen {
  #context;
  #origin;
  #unit = Math.max(1, Math.round(devicePixelRatio));

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} zoom the screen's own pixels for each of the art's
   * @param {Pair} origin where the art's corner is, in the screen's pixels
   */
  constructor(canvas, zoom, origin) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#context.clearRect(0, 0, canvas.width, canvas.height);
    this.#context.imageSmoothingEnabled = zoom < 1;
    this.#context.imageSmoothingQuality = "medium";
    this.zoom = zoom;
    this.#origin = origin;
  }

  /**
   * @param {Rect} rect
   * @returns {Rect}
   */
  #placed([x, y, w, h]) {
    const [left, top, right, bottom] = [x, y, x + w, y + h].map((at, i) =>
      Math.round(this.#origin[i % 2] + at * this.zoom),
    );
    return [left, top, right - left, bottom - top];
  }

  /** @param {Rect} placed */
  #shows([x, y, w, h]) {
    const { width, height } = this.#context.canvas;
    return x <= width && y <= height && x + w >= 0 && y + h >= 0;
  }

  /**
   * What a clear pixel shows.
   * @param {Rect} rect
   */
  backdrop(rect) {
    this.fill([rect], "#6d7387");
  }

  /**
   * @param {HTMLImageElement | null} image
   * @param {Rect} part of the image
   * @param {Pair} at
   */
  picture(image, part, at) {
    const placed = this.#placed([...at, part[2], part[3]]);
    if (image && this.#shows(placed)) this.#context.drawImage(image, ...part, ...placed);
  }

  /**
   * @param {Frames} frames
   * @param {number} frame
   * @param {Pair} at
   */
  frame(frames, frame, at) {
    this.backdrop([...at, frames.w, frames.h]);
    this.picture(picture(blockOf(frames, frame)), cellOf(frames, frame), at);
  }

  /**
   * @param {Rect[]} rects
   * @param {string} colour
   */
  fill(rects, colour) {
    this.#context.fillStyle = colour;
    for (const rect of rects) this.#context.fillRect(...this.#placed(rect));
  }

  /**
   * Darkens all of `whole` but the holes.
   * @param {Rect} whole
   * @param {Rect[]} holes which do not overlap
   */
  shadeAround(whole, holes) {
    const path = new Path2D();
    for (const rect of [whole, ...holes]) path.rect(...this.#placed(rect));
    this.#context.fillStyle = colours.shade;
    this.#context.fill(path, "evenodd");
  }

  /**
   * A light line with a dark edge, which shows on any art.
   * @param {Rect[]} rects
   * @param {string} colour
   */
  outline(rects, colour, width = 1) {
    const context = this.#context;
    const shown = rects.map((rect) => this.#placed(rect)).filter((placed) => this.#shows(placed));
    const isFine = width === 1 && shown.length > 16 && Math.min(shown[0][2], shown[0][3]) < 32 * this.#unit;
    const passes = isFine ? [] : [{ style: "#13151c70", thick: (width + 2) * this.#unit }];
    for (const { style, thick } of [...passes, { style: isFine ? `${colour}90` : colour, thick: width * this.#unit }]) {
      context.fillStyle = style;
      const half = Math.floor(thick / 2);
      for (const [x, y, w, h] of shown) {
        for (const top of [y, y + h]) context.fillRect(x - half, top - half, w + thick, thick);
        for (const left of [x, x + w]) context.fillRect(left - half, y - half, thick, h + thick);
      }
    }
  }

  /**
   * Text in a corner of the rectangle, if there is room.
   * @param {string} text
   * @param {Rect} rect
   * @param {string} colour of its tag; none for a quiet one
   */
  label(text, rect, colour = "", atBottom = false) {
    const [context, unit, placed] = [this.#context, this.#unit, this.#placed(rect)];
    const height = 14 * unit;
    if (!this.#shows(placed) || placed[3] < (colour ? 1 : 2.5) * height) return;
    context.font = `${11 * unit}px system-ui, sans-serif`;
    const width = Math.ceil(context.measureText(text).width) + 6 * unit;
    if (width * (colour ? 1 : 1.5) > placed[2]) return;
    const [x, y] = atBottom ? [placed[0] + placed[2] - width, placed[1] + placed[3] - height] : placed;
    context.fillStyle = colour || colours.shade;
    context.fillRect(x, y, width, height);
    context.fillStyle = colour ? colours.ink : "#fff";
    context.fillText(text, x + 3 * unit, y + 11 * unit);
  }

  /**
   * Marks the rectangle's top right corner.
   * @param {Rect} rect
   * @param {string} colour
   */
  flag(rect, colour) {
    const [x, y, w, h] = this.#placed(rect);
    const side = Math.min(14 * this.#unit, w / 2, h / 2);
    this.#context.fillStyle = colour;
    this.#context.fill(new Path2D(`M${x + w} ${y}h${-side}l${side} ${side}z`));
  }

  /**
   * Something to drag.
   * @param {Pair} at
   * @param {string} colour
   * @param {"square" | "round"} shape
   */
  handle(at, colour, shape = "square") {
    const [context, [x, y], size] = [this.#context, this.#placed([...at, 0, 0]), 5 * this.#unit];
    context.beginPath();
    shape === "round"
      ? context.arc(x, y, size + 1, 0, 2 * Math.PI)
      : context.rect(x - size, y - size, 2 * size, 2 * size);
    Object.assign(context, { fillStyle: colour, strokeStyle: colours.ink, lineWidth: 2 * this.#unit });
    context.fill();
    context.stroke();
  }
}
