// A frame's pivot and boxes, as marks over it and in words.
/** @import { Size, Sprite } from "./types.js" */
import { create } from "./dom.js";

/**
 * @param {Sprite} sprite
 * @param {number} frame
 */
const geometryOf = (sprite, frame) => sprite.geometry[frame] ?? sprite.geometry[0];

/** @param {Sprite} sprite */
export const hasGeometry = (sprite) => sprite.geometry.some(({ pivot, boxes }) => pivot || boxes.length);

/**
 * @param {Sprite} sprite
 * @param {number} frame
 */
export const fileOf = (sprite, frame) => sprite.files[frame] ?? sprite.files[0];

/**
 * Puts `mark` over a point or a rectangle of a picture, whatever the zoom.
 * @param {HTMLElement} mark
 * @param {number[]} place
 * @param {Size} size of the picture
 */
export function placed(mark, place, { w, h }) {
  const [left, top, width, height] = place.map((value, i) => `${(100 * value) / (i % 2 ? h : w)}%`);
  Object.assign(mark.style, { left, top }, width && { width, height });
  return mark;
}

/**
 * They belong in an element of the class "geometry" that covers the frame.
 * @param {Sprite} sprite
 * @param {number} frame
 */
export function geometryMarks(sprite, frame) {
  const { pivot, boxes } = geometryOf(sprite, frame);
  const marks = boxes.map(({ name, rect }) => placed(create("div", { className: "box" }, name), rect, sprite.frames));
  return pivot ? [...marks, placed(create("div", { className: "pivot" }), [pivot.x, pivot.y], sprite.frames)] : marks;
}

/**
 * "art/hero.png; pivot 8,15; hit 0,2 4x4".
 * @param {Sprite} sprite
 * @param {number} frame
 */
export function frameFacts(sprite, frame) {
  const { pivot, boxes } = geometryOf(sprite, frame);
  return [
    fileOf(sprite, frame),
    ...(pivot ? [`pivot ${pivot.x},${pivot.y}`] : []),
    ...boxes.map(({ name, rect: [x, y, w, h] }) => `${name} ${x},${y} ${w}x${h}`),
  ].join("; ");
}
