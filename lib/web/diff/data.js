// What `celmill diff` put in the page: see lib/celmill/qa/diff/diff_report.cpp.
/** @import { Frames, Rect, Sprite } from "../shared/types.js" */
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
 * @property {number[]} old_of for each new frame, the one that it was; -1 if it was added
 * @property {(Rect[] | null)[]} areas for each new frame, a rectangle around each group of changed pixels
 * @property {[before: number | null, after: number | null][]} pairs the animations to show, by place in each side's
 */

/** Each sprite has one diff, but a map may have a second for its tiles. */
export const data = /** @type {{totals: string, sprites: SpriteDiff[][]}} */ (json("#data"));
