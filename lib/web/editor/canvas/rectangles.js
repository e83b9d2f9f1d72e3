// Drawing, moving and resizing a rectangle, by the pointer or by the arrow keys.
/** @import { Rect } from "../../shared/types.js" */
/** @import { Pair } from "../types.js" */
/** @import { Pointer } from "./viewport.js" */

/** @type {Record<string, Pair>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {KeyboardEvent} event
 * @returns {Pair | undefined}
 */
export const arrowOf = ({ key }) => arrows[key];

/**
 * @param {(axis: number) => number} make
 * @returns {Pair}
 */
export const pair = (make) => [make(0), make(1)];

/**
 * @param {(axis: number) => number[]} span the start and the end in each direction, in either order
 * @returns {Rect}
 */
function spanned(span) {
  const [start, end] = [Math.min, Math.max].map((extreme) => pair((i) => extreme(...span(i))));
  return [...start, ...pair((i) => Math.max(1, end[i] - start[i]))];
}

/**
 * @param {Pair} from
 * @param {Pair} to
 */
export const between = (from, to) => spanned((i) => [Math.round(from[i]), Math.round(to[i])]);

/** @param {Rect[]} rects */
export const around = (rects) => spanned((i) => rects.flatMap((rect) => [rect[i], rect[i] + rect[i + 2]]));

/**
 * @param {Rect} rect
 * @param {Pair} at
 */
export const contains = (rect, at) => [0, 1].every((i) => at[i] >= rect[i] && at[i] < rect[i] + rect[i + 2]);

/**
 * @param {Rect} a
 * @param {Rect} b
 */
export const overlap = (a, b) => [0, 1].every((i) => a[i] < b[i] + b[i + 2] && b[i] < a[i] + a[i + 2]);

/**
 * The part of `rect` in `area`, or else the nearest pixel.
 * @param {Rect} rect
 * @param {Rect} area
 */
export function clipped(rect, area) {
  const start = pair((i) => Math.min(Math.max(rect[i], area[i]), area[i] + area[i + 2] - 1));
  return spanned((i) => [start[i], Math.max(start[i], Math.min(rect[i] + rect[i + 2], area[i] + area[i + 2]))]);
}

/**
 * @param {Rect} rect
 * @param {Pair} by
 * @param {Rect} [area] which it stays in
 * @returns {Rect}
 */
export function moved(rect, by, area) {
  const kept = (/** @type {number} */ at, /** @type {number} */ i) =>
    area ? Math.max(area[i], Math.min(at, area[i] + area[i + 2] - rect[i + 2])) : at;
  return [...pair((i) => kept(rect[i] + Math.round(by[i]), i)), rect[2], rect[3]];
}

/**
 * An arrow moves it, and with Shift resizes it.
 * @param {Rect} rect
 * @param {Pair} arrow
 * @param {boolean} resizes
 * @param {Rect} [area]
 * @returns {Rect}
 */
export function nudged(rect, arrow, resizes, area) {
  if (!resizes) return moved(rect, arrow, area);
  /** @type {Rect} */
  const resized = [rect[0], rect[1], ...pair((i) => Math.max(1, rect[i + 2] + arrow[i]))];
  return area ? clipped(resized, area) : resized;
}

/** @param {Pair} edges for each direction: -1 or 1 for the edge that is held, or 0 */
export const resizeCursor = ([x, y]) =>
  x && y ? (x === y ? "nwse-resize" : "nesw-resize") : x ? "ew-resize" : "ns-resize";

/**
 * What a drag from the pointer would make of the rectangle; null if the pointer is not on it.
 * @param {Rect} rect
 * @param {Pointer} pointer
 * @param {Rect} [area] which it stays in
 * @returns {{cursor: string, dragged: (to: Pair) => Rect} | null}
 */
export function holdOf(rect, { at, reach }, area) {
  if (!contains([rect[0] - reach, rect[1] - reach, rect[2] + 2 * reach, rect[3] + 2 * reach], at)) return null;
  const edges = pair((i) => {
    const inner = Math.min(reach, rect[i + 2] / 4);
    return at[i] < rect[i] + inner ? -1 : at[i] > rect[i] + rect[i + 2] - inner ? 1 : 0;
  });
  if (!edges[0] && !edges[1])
    return {
      cursor: "move",
      dragged: (to) =>
        moved(
          rect,
          pair((i) => to[i] - at[i]),
          area,
        ),
    };
  const dragged = (/** @type {Pair} */ to) => {
    const made = spanned((i) => [
      edges[i] < 0 ? Math.round(to[i]) : rect[i],
      edges[i] > 0 ? Math.round(to[i]) : rect[i] + rect[i + 2],
    ]);
    return area ? clipped(made, area) : made;
  };
  return { cursor: resizeCursor(edges), dragged };
}

/**
 * @param {Rect} rect
 * @returns {Pair[]}
 */
export const cornersOf = ([x, y, w, h]) => [
  [x, y],
  [x + w, y],
  [x, y + h],
  [x + w, y + h],
];
