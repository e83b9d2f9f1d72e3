/** @import { Rect } from "./types.js" */
import { create, fill } from "./dom.js";
import { picture } from "./resources.js";
import { paintZoomed, sizeZoomed, zoomToFit } from "./zoom.js";

const largestZoom = 6;
const tallest = 1200;

/** A picture with the outlines of its frames. */
export class SheetView {
  #root;
  #canvas = create("canvas", { id: "sheet", className: "backdrop", width: 1, height: 1 });
  #cells = create("div", { className: "cells" });
  #shown = "";

  /** @type {Map<number, HTMLElement>} */
  #outlines = new Map();

  /**
   * @param {HTMLElement} root
   * @param {(frame: number) => void} choose
   */
  constructor(root, choose) {
    this.#root = root;
    root.append(create("div", { className: "placed" }, this.#canvas, this.#cells));
    this.#cells.onclick = ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.frame) choose(Number(target.dataset.frame));
    };
  }

  /** Call it when the cells or the room change. */
  reset() {
    this.#shown = "";
  }

  /**
   * @param {string} reference of the picture
   * @param {() => {frame: number, rect: Rect, className: string}[]} cells asked for only when the picture changes
   * @param {number} current
   * @returns its outline, once the picture has loaded
   */
  draw(reference, cells, current) {
    const image = picture(reference);
    if (image && reference !== this.#shown) {
      this.#shown = reference;
      const size = { w: image.width, h: image.height };
      const fit = zoomToFit(size, { w: this.#root.clientWidth, h: tallest });
      const zoom = Math.min(fit, Math.ceil(largestZoom * devicePixelRatio));
      sizeZoomed(this.#canvas, size, zoom);
      paintZoomed(this.#canvas, size, zoom, (context) => context.drawImage(image, 0, 0));
      this.#outlines.clear();
      for (const { frame, rect, className } of cells()) {
        const outline = create("div", { className, title: `frame ${frame}` });
        const [left, top, width, height] = rect.map((value, i) => `${(100 * value) / (i % 2 ? size.h : size.w)}%`);
        Object.assign(outline.style, { left, top, width, height });
        outline.dataset.frame = String(frame);
        this.#outlines.set(frame, outline);
      }
      fill(this.#cells, [...this.#outlines.values()]);
    }
    const outline = this.#outlines.get(current);
    if (outline?.classList.contains("current")) return outline;
    this.#cells.querySelector(".current")?.classList.remove("current");
    outline?.classList.add("current");
    return outline;
  }
}
