/** @import { Sprite } from "../shared/types.js" */
/** @import { Timeline } from "../shared/timeline.js" */
/** @import { SpriteDiff } from "./data.js" */
import { Card, splitTitle } from "../shared/cards.js";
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

  /**
   * @param {SpriteDiff} diff
   * @param {SpriteDiff["pairs"][number]} pair
   */
  constructor(diff, [before, after]) {
    this.diff = diff;
    this.before = sideOf(diff.before, before);
    this.after = sideOf(diff.after, after);
    this.latest = /** @type {Side} */ (this.after ?? this.before);
    const { name, title } = this.latest.timeline.animation;
    this.name = name;
    this.title = diff.name + title.slice(this.latest.sprite.name.length);
    this.status = !this.before ? "added" : !this.after ? "removed" : diff.status;
    this.changes = diff.changes.filter(({ animations }) => !animations.length || animations.includes(name));
    if (!this.changes.length) this.changes = diff.changes;
    const kinds = new Set(this.changes.map(({ kind }) => kind.replace("-", " ")));
    this.card = new Card(...splitTitle(diff.name, this.title), [...kinds].join(", "));
    this.card.timeline = this.latest.timeline;
    this.card.setBadge(this.status === "changed" ? "" : this.status, this.status);
    this.#words = [this.title, this.status, ...this.changes.map(({ text }) => text)].join(" ").toLowerCase();
  }

  /** @param {string} search words that must all occur */
  matches(search) {
    const terms = search.toLowerCase().split(/\s+/);
    return terms.every((term) => this.#words.includes(term));
  }
}
