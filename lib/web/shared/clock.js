/** The time of everything that plays on a page. */
export class Clock {
  paused = false;
  #ms = 0;

  /** @type {number | null} */
  #lastRepaint = null;

  /** Called when someone pauses, plays or seeks; not as time passes. */
  onChange = () => {};

  get ms() {
    return Math.floor(this.#ms);
  }

  /** @param {number} time of this repaint */
  advance(time) {
    if (!this.paused) this.#ms += time - (this.#lastRepaint ?? time);
    this.#lastRepaint = time;
  }

  /**
   * Tells nobody.
   * @param {number} ms
   * @param {boolean} paused
   */
  set(ms, paused) {
    this.#ms = Math.min(Math.max(0, ms || 0), 2 ** 32 - 1);
    this.paused = paused;
  }

  /** @param {number} ms */
  pauseAt(ms) {
    this.set(ms, true);
    this.onChange();
  }

  /** @param {number} ms */
  playFrom(ms) {
    this.set(ms, false);
    this.onChange();
  }
}
