// One item for each animation, and the filter over them.
/** @import { Animation, Sprite } from "../shared/types.js" */
/** @import { Reviewed } from "./data.js" */
import { Card, splitTitle } from "../shared/cards.js";
import { worstFirst } from "../shared/findings.js";
import { timelineOf } from "../shared/timeline.js";
import { findingsOf, onScreen } from "./data.js";

export class Item {
  #allFindings;
  #words = "";

  /**
   * @param {Sprite & Reviewed} sprite
   * @param {Animation} animation
   */
  constructor(sprite, animation) {
    this.sprite = sprite;
    this.animation = animation;
    this.findings = this.#allFindings = findingsOf(sprite, animation);
    const facts = `${sprite.frames.w}x${sprite.frames.h}, ${animation.summary.split(" at ")[0]}`;
    this.card = new Card(...splitTitle(sprite.name, animation.title), facts);
  }

  /** @param {number} screen */
  setScreen(screen) {
    const { sprite, animation } = this;
    this.card.timeline = timelineOf(animation, screen);
    this.findings = worstFirst(onScreen(this.#allFindings, screen));
    const worst = this.findings.filter(({ severity }) => severity === this.findings[0].severity);
    this.card.setBadge(worst.length ? String(worst.length) : "", worst[0]?.severity ?? "");
    const files = new Set(animation.cycle.map((frame) => sprite.files[frame] ?? sprite.files[0]));
    const said = this.findings.map(({ rule, file, message, hint }) => `${rule} ${file} ${message} ${hint}`);
    this.#words = [animation.title, ...files, ...said].join(" ").toLowerCase();
  }

  /**
   * @param {string} search words that must all occur
   * @param {string} severity of a finding that it must have; empty for any item
   */
  matches(search, severity) {
    const terms = search.toLowerCase().split(/\s+/);
    if (severity && !this.findings.some((finding) => finding.severity === severity)) return false;
    return terms.every((term) => this.#words.includes(term));
  }
}
