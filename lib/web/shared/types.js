// The data that the library gives a page: see lib/celmill/qa/page.h.

/** @typedef {[x: number, y: number, w: number, h: number]} Rect */
/** @typedef {{w: number, h: number}} Size */
/** @typedef {"error" | "warning" | "note"} Severity */

/**
 * Frames of one size, in pictures that each hold a block of them.
 * @typedef {object} Frames
 * @property {number} w
 * @property {number} h
 * @property {number} count
 * @property {number} columns of a block
 * @property {number} per_block
 * @property {string[]} blocks resources
 */

/**
 * @typedef {object} Animation
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {number[]} cycle the frame of each entry, as one cycle shows them
 * @property {Record<number, string[]>} events by place in the cycle
 * @property {boolean} once
 * @property {string} timings a resource: a Timing for each of the page's screens
 */

/**
 * @typedef {object} Timing
 * @property {number[]} lengths of each entry in ms, for whole cycles until they repeat; 0 if it is skipped
 * @property {string} summary what `celmill timeline` says of this screen and player
 */

/**
 * @typedef {object} Geometry
 * @property {{x: number, y: number} | null} pivot
 * @property {{name: string, rect: Rect}[]} boxes
 */

/**
 * @typedef {object} Sprite
 * @property {string} name
 * @property {Frames} frames
 * @property {string[]} files of each frame, or one for all
 * @property {Geometry[]} geometry of each frame, or one for all
 * @property {Animation[]} animations
 */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {Severity} severity
 * @property {string} file
 * @property {{file: string, line: number | null}} [stated_at] the scene or clip, in an engine's project
 * @property {string | null} [animation]
 * @property {number | null} frame
 * @property {string} message
 * @property {string} hint
 * @property {number[]} [screens] those on which it holds, if not on all
 */

export {};
