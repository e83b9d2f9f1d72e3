/** @import { Frames, Rect } from "./types.js" */
import { create } from "./dom.js";
import { picture } from "./resources.js";
import { paintZoomed, sizeZoomed } from "./zoom.js";

/**
 * @param {Frames} frames
 * @param {number} frame
 */
export const blockOf = (frames, frame) => frames.blocks[Math.floor(frame / frames.per_block) % frames.blocks.length];

/**
 * The frame's place in its block.
 * @param {Frames} frames
 * @param {number} frame
 * @returns {Rect}
 */
export function cellOf({ w, h, columns, per_block }, frame) {
  const index = frame % per_block;
  return [(index % columns) * w, Math.floor(index / columns) * h, w, h];
}

/** A canvas that shows one frame at a time. */
export class FrameView {
  /** @type {Frames | null} */
  frames = null;
  #zoom = 1;
  #shown = "";
  #part = { x: 0, y: 0, w: 1, h: 1 };

  /** @param {Partial<HTMLCanvasElement>} properties */
  constructor(properties = {}) {
    this.canvas = create("canvas", { width: 1, height: 1, ...properties });
  }

  /**
   * @param {Frames} frames
   * @param {number} zoom from `zoomToFit`
   * @param {Rect} part of each frame
   */
  set(frames, zoom, [x, y, w, h] = [0, 0, frames.w, frames.h]) {
    [this.frames, this.#zoom, this.#part, this.#shown] = [frames, zoom, { x, y, w, h }, ""];
    delete this.canvas.dataset.frame;
    sizeZoomed(this.canvas, this.#part, zoom);
  }

  /**
   * Call it on every repaint: it draws only what is new, and only once its picture has loaded.
   * @param {number} frame
   * @param {[frame: number, opacity: number][]} ghosts drawn under it
   */
  draw(frame, ghosts = []) {
    const { frames } = this;
    const layers = [...ghosts, [frame, 1]];
    if (!frames || layers.join() === this.#shown) return;
    const images = layers.flatMap(([each]) => picture(blockOf(frames, each)) ?? []);
    picture(blockOf(frames, frame + frames.per_block)); // so that the next block is there in time
    if (images.length < layers.length) return;
    paintZoomed(this.canvas, this.#part, this.#zoom, (context) =>
      layers.forEach(([each, opacity], index) => {
        context.globalAlpha = opacity;
        context.drawImage(images[index], ...cellOf(frames, each), -this.#part.x, -this.#part.y, frames.w, frames.h);
      }),
    );
    this.#shown = layers.join();
    this.canvas.dataset.frame = String(frame);
  }
}
