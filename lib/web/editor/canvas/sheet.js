/** @import { Rect, Size } from "../../shared/types.js" */
/** @import { View } from "../types.js" */
/** @import { Pen } from "./pen.js" */
import { picture } from "../../shared/resources.js";

/** A sprite's sheet. If it has none, as a series or a GIF has not, its frames side by side stand for one. */
export class Sheet {
  #view;
  #frames;

  /** @type {Size} */
  size = { w: 1, h: 1 };

  /** @type {Rect[]} */
  cells = [];

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
    const { sheet, cut, name, sheet_name } = view;
    const frames = (this.#frames = view.plain?.frames ?? view.glimpse);
    if (sheet) {
      this.size = sheet;
      this.cells = cut.names.length ? [cut.cells[cut.names.indexOf(name.slice(sheet_name.length + 1))]] : cut.cells;
    } else if (frames) {
      const { w, h, count } = frames;
      const gap = Math.ceil(Math.max(w, h) / 16);
      const columns = Math.min(count, Math.ceil(Math.sqrt((1.6 * count * h) / w)));
      this.size = { w: columns * (w + gap) - gap, h: Math.ceil(count / columns) * (h + gap) - gap };
      this.cells = Array.from({ length: count }, (_, i) => [
        (i % columns) * (w + gap),
        Math.floor(i / columns) * (h + gap),
        w,
        h,
      ]);
    }
  }

  /** @returns {Rect} */
  get bounds() {
    return [0, 0, this.size.w, this.size.h];
  }

  /** @param {Pen} pen */
  paint(pen) {
    const { sheet } = this.#view;
    const frames = this.#frames;
    if (sheet) {
      pen.backdrop(this.bounds);
      pen.picture(picture(sheet.picture), this.bounds, [0, 0]);
    } else if (frames) {
      this.cells.forEach(([x, y], frame) => pen.frame(frames, frame, [x, y]));
    }
  }
}

/** @type {WeakMap<View, Sheet>} */
const sheets = new WeakMap();

/** @param {View} view */
export function sheetOf(view) {
  const sheet = sheets.get(view) ?? new Sheet(view);
  sheets.set(view, sheet);
  return sheet;
}
