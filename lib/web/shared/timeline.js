// Looks times up in a table that the library made. No rule of timing lives in a page.
/** @import { Animation, Timing } from "./types.js" */
import { json } from "./resources.js";

/** A "place" counts entries from time 0, through all the cycles of the table. */
export class Timeline {
  /**
   * @param {Animation} animation
   * @param {Timing} timing
   */
  constructor(animation, timing) {
    this.animation = animation;
    this.entries = animation.cycle.length;
    this.places = timing.lengths.length;
    this.starts = [0];
    this.length = 0;
    for (const length of timing.lengths) this.starts.push((this.length += length));
  }

  /** Cycles differ by a millisecond or a refresh, where they do not end on a whole one. */
  get longestCycle() {
    const ends = this.starts.filter((_, place) => place % this.entries === 0);
    return Math.max(...ends.slice(1).map((end, cycle) => end - ends[cycle]));
  }

  /**
   * The same moment within the table.
   * @param {number} ms
   */
  wrap(ms) {
    return this.animation.once ? Math.min(ms, this.length) : ms % this.length;
  }

  /** @param {number} ms */
  placeAt(ms) {
    const within = this.wrap(ms);
    let [low, high] = [0, this.places - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (within < this.starts[middle + 1]) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** @param {number} place */
  frameOf(place) {
    return this.animation.cycle[(place + this.entries) % this.entries];
  }

  /** @param {number} ms */
  frameAt(ms) {
    return this.frameOf(this.placeAt(ms));
  }

  /**
   * The first place of the cycle that `place` is in, and the times at which that cycle starts and ends.
   * @param {number} place
   */
  cycleOf(place) {
    const first = place - (place % this.entries);
    return { first, from: this.starts[first], to: this.starts[first + this.entries] };
  }

  /**
   * When the frame first shows; null if it never does.
   * @param {number | null} frame
   */
  startOfFrame(frame) {
    const found = this.starts.find((start, place) => this.frameOf(place) === frame && this.starts[place + 1] > start);
    return found ?? null;
  }

  /**
   * The start of the entry that shows after the one at `ms`, or before it.
   * @param {number} ms
   * @param {1 | -1} direction
   */
  neighbour(ms, direction) {
    const place = this.placeAt(ms);
    const next = direction > 0 ? this.starts[place + 1] : this.starts[place] - 1;
    return this.starts[this.placeAt(this.animation.once ? Math.max(0, next) : next + this.length)];
  }
}

/**
 * One for each of the page's screens.
 * @param {Animation} animation
 */
export const timingsOf = (animation) => /** @type {Timing[]} */ (json(animation.timings));

/**
 * @param {Animation} animation
 * @param {number} screen
 */
export const timelineOf = (animation, screen = 0) => new Timeline(animation, timingsOf(animation)[screen]);
