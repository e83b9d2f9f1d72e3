// What `celmill diff` put in the page: see lib/celmill/qa/diff/diff_report.cpp.
/** @import { Frames, Sprite } from "../shared/types.js" */
import { json } from "../shared/resources.js";

/**
 * @typedef {object} Change
 * @property {string} kind
 * @property {string} text
 * @property {string[]} animations none if it is of the whole sprite
 * @property {number[]} frames by their new numbers, unless they were removed
 */

/**
 * @typedef {object} SpriteDiff
 * @property {string} name
 * @property {"added" | "removed" | "renamed" | "changed"} status
 * @property {Change[]} changes
 * @property {Sprite | null} before
 * @property {Sprite | null} after
 * @property {Frames | null} marks the changed pixels of each new frame
 * @property {[before: number | null, after: number | null][]} pairs the animations to show, by place in each side's
 */

export const data = /** @type {{totals: string, sprites: SpriteDiff[]}} */ (json("#data"));
