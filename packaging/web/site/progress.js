import { create, element } from "../../../lib/web/shared/dom.js";

/** A shorter wait is not noticed, and a bar for it would flicker. */
const patienceMs = 300;

/** A bar over the sheet. It has a length when the work can be counted. */
export class Progress {
  #words = create("span");
  #bar = create("progress", { ariaLabel: "Progress" });
  #root = create("div", { id: "progress", role: "status", hidden: true }, this.#words, this.#bar);
  #waits = 0;
  #timer = 0;

  constructor() {
    element("room").append(this.#root);
  }

  /**
   * @template T
   * @param {Promise<T>} work
   */
  async during(work) {
    if (this.#waits++ === 0) {
      this.#words.textContent = "Working";
      this.#bar.removeAttribute("value");
      this.#timer = setTimeout(() => (this.#root.hidden = false), patienceMs);
    }
    try {
      return await work;
    } finally {
      if (--this.#waits === 0) {
        clearTimeout(this.#timer);
        this.#root.hidden = true;
      }
    }
  }

  /** @param {{what: string, done: number, total: number, unit?: string}} progress */
  show({ what, done, total, unit = "" }) {
    this.#words.textContent = `${what}: ${done} of ${total} ${unit}`.trim();
    Object.assign(this.#bar, { max: total, value: done });
  }
}
