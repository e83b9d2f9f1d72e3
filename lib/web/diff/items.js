/** @import { Sprite } from "../shared/types.js" */
/** @import { Timeline } from "../shared/timeline.js" */
/** @import { Change, SpriteDiff } from "./data.js" */
import { Card, splitTitle } from "../shared/cards.js";
import { fileOf } from "../shared/geometry.js";
import { timelineOf } from "../shared/timeline.js";

/** @typedef {{sprite: Sprite, timeline: Timeline}} Side */

/**
 * @param {Sprite | null} sprite
 * @param {number | null} place
 */
const sideOf = (sprite, place) =>
  sprite && place !== null ? { sprite, timeline: timelineOf(sprite.animations[place]) } : null;

/** One animation, before and after. */
export class Item {
  #words;
  #played;

  /**
   * @param {SpriteDiff} diff
   * @param {SpriteDiff["pairs"][number]} pair
   * @param {Item[]} siblings all of the sprite's
   */
  constructor(diff, [before, after], siblings) {
    this.diff = diff;
    this.siblings = siblings;
    this.before = sideOf(diff.before, before);
    this.after = sideOf(diff.after, after);
    this.latest = /** @type {Side} */ (this.after ?? this.before);
    this.#played = new Set(this.latest.timeline.animation.cycle);
    const { name, title } = this.latest.timeline.animation;
    this.name = name;
    this.title = diff.name + title.slice(this.latest.sprite.name.length);
    this.status = !this.before ? "added" : !this.after ? "removed" : diff.status;
    this.changes = diff.changes.filter(
      (change) =>
        change.animations.includes(name) ||
        this.framesOf(change).length ||
        (!change.animations.length && !change.frames.length),
    );
    if (!this.changes.length) this.changes = diff.changes;
    const kinds = new Set(this.changes.map(({ kind }) => kind.replace("-", " ")));
    this.card = new Card(...splitTitle(diff.name, this.title), [...kinds].join(", "));
    this.card.timeline = this.latest.timeline;
    this.card.setBadge(this.status === "changed" ? "" : this.status, this.status);
    const files = [this.before, this.after].flatMap((side) =>
      side ? side.timeline.animation.cycle.map((frame) => fileOf(side.sprite, frame)) : [],
    );
    const said = this.changes.map(({ text }) => text);
    this.#words = [this.title, this.status, ...said, ...new Set(files)].join(" ").toLowerCase();
  }

  /**
   * Those of the change's frames that this item's player can go to.
   * @param {Change} change
   */
  framesOf({ kind, frames }) {
    if ((kind === "frames-removed") === Boolean(this.after)) return [];
    return frames.filter((frame) => this.#played.has(frame));
  }

  /** @param {string} search words that must all occur */
  matches(search) {
    const terms = search.toLowerCase().split(/\s+/);
    return terms.every((term) => this.#words.includes(term));
  }
}

/** @param {SpriteDiff} diff */
export function itemsOf(diff) {
  /** @type {Item[]} */
  const items = [];
  for (const pair of diff.pairs) items.push(new Item(diff, pair, items));
  return items;
}
