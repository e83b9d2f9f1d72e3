// A frame's pivot and boxes, as marks over it and in words.
/** @import { Sprite } from "./types.js" */
import { create } from "./dom.js";

/**
 * @param {Sprite} sprite
 * @param {number} frame
 */
const geometryOf = (sprite, frame) => sprite.geometry[frame] ?? sprite.geometry[0];

/** @param {Sprite} sprite */
export const hasGeometry = (sprite) => sprite.geometry.some(({ pivot, boxes }) => pivot || boxes.length);

/**
 * They belong in an element of the class "geometry" that covers the frame.
 * @param {Sprite} sprite
 * @param {number} frame
 */
export function geometryMarks(sprite, frame) {
  const { pivot, boxes } = geometryOf(sprite, frame);
  const { w, h } = sprite.frames;
  const mark = (/** @type {string} */ className, /** @type {string} */ text, /** @type {number[]} */ place) => {
    const made = create("div", { className }, text);
    const [left, top, width, height] = place.map((value, i) => `${(100 * value) / (i % 2 ? h : w)}%`);
    Object.assign(made.style, { left, top }, width && { width, height });
    return made;
  };
  const marks = boxes.map(({ name, rect }) => mark("box", name, rect));
  return pivot ? [...marks, mark("pivot", "", [pivot.x, pivot.y])] : marks;
}

/**
 * "art/hero.png; pivot 8,15; hit 0,2 4x4".
 * @param {Sprite} sprite
 * @param {number} frame
 */
export function frameFacts(sprite, frame) {
  const { pivot, boxes } = geometryOf(sprite, frame);
  return [
    sprite.files[frame] ?? sprite.files[0],
    ...(pivot ? [`pivot ${pivot.x},${pivot.y}`] : []),
    ...boxes.map(({ name, rect: [x, y, w, h] }) => `${name} ${x},${y} ${w}x${h}`),
  ].join("; ");
}
