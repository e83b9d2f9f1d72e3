/** @import { Timeline } from "./timeline.js" */
import { create } from "./dom.js";

const mostShown = 8;

/** The latest events, newest first, with those of entries that were too short to see. Paused, the entry's own. */
export class EventLog {
  root = create("p", { id: "events", ariaLabel: "Events" });

  /** @type {number | null} */
  #place = null;
  #paused = false;

  /** @param {Timeline} timeline */
  reset({ animation }) {
    this.root.hidden = !Object.keys(animation.events).length;
    this.#place = null;
  }

  /**
   * @param {Timeline} timeline
   * @param {number} place
   * @param {boolean} paused
   */
  draw(timeline, place, paused) {
    if (this.root.hidden || (place === this.#place && paused === this.#paused)) return;
    const restarts = paused || this.#place === null || (timeline.animation.once && place < this.#place);
    if (restarts) this.root.replaceChildren();
    let passed = restarts ? place - 1 : Number(this.#place);
    while (passed !== place) {
      passed = (passed + 1) % timeline.places;
      const ms = timeline.starts[passed] - timeline.cycleOf(passed).from;
      for (const name of timeline.animation.events[passed % timeline.entries] ?? [])
        this.root.prepend(create("span", {}, `${name} at ${ms} ms`));
    }
    while (this.root.children.length > mostShown) this.root.lastChild?.remove();
    [this.#place, this.#paused] = [place, paused];
  }
}
