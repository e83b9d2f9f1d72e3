// What `celmill preview` put in the page: see lib/celmill/qa/preview/page.cpp.
/** @import { Animation, Finding, Frames, Rect, Sprite } from "../shared/types.js" */
import { json } from "../shared/resources.js";

/**
 * @typedef {object} Reviewed
 * @property {Frames} device as the device shows them
 * @property {string} layout
 * @property {number | null} flash null if the layout cannot hold it
 * @property {string} [why_blank] if the device shows nothing of it
 * @property {{picture: string, rects: Rect[]}} [sheet]
 * @property {Finding[]} findings
 */

/**
 * @typedef {object} PreviewData
 * @property {(Sprite & Reviewed)[]} sprites
 * @property {Finding[]} findings those of no sprite on the page
 * @property {{hz: number, player: string}[]} screens the first, of 0 Hz, is ideal timing
 * @property {Record<string, string>} players how each keeps time
 * @property {number} screen the one to start with
 * @property {boolean} oled
 * @property {number | null} budget
 */

export const data = /** @type {PreviewData} */ (json("#data"));

/**
 * @param {Finding[]} findings
 * @param {number} screen
 */
export const onScreen = (findings, screen) => findings.filter(({ screens }) => screens?.includes(screen) ?? true);

/**
 * The sprite's findings that concern the animation. One about a frame that none plays concerns them all.
 * @param {Sprite & Reviewed} sprite
 * @param {Animation} animation
 */
export function findingsOf(sprite, animation) {
  return sprite.findings.filter(({ animation: name, frame }) => {
    if (name) return name === animation.name;
    const plays = (/** @type {Animation} */ each) => frame === null || each.cycle.includes(frame);
    return plays(animation) || !sprite.animations.some(plays);
  });
}

/** @param {number} count */
export const bytes = (count) => count.toLocaleString("en");

export const totalFlash = data.sprites.reduce((sum, { flash }) => sum + (flash ?? 0), 0);
export const isOverBudget = data.budget !== null && totalFlash > data.budget;
