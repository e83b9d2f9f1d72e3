// Browsers refuse a page that changes its history too often, as scrubbing would.
const burst = 30;
const msPerWrite = 350;

/**
 * Keeps a view in the address, after the "#", so that a link, Reload and Back all restore it.
 * @template {Record<string, string>} View
 */
export class Address {
  #defaults;
  #credit = burst;
  #lastWrite = 0;
  #timer = 0;

  /**
   * @param {View} defaults what an address leaves out
   * @param {(view: View) => void} restore called when the address changes from outside
   */
  constructor(defaults, restore) {
    this.#defaults = defaults;
    addEventListener("popstate", () => {
      clearTimeout(this.#timer);
      restore(this.read());
    });
  }

  read() {
    const given = new URLSearchParams(location.hash.slice(1));
    const entries = Object.entries(this.#defaults).map(([key, value]) => [key, given.get(key) ?? value]);
    return /** @type {View} */ (Object.fromEntries(entries));
  }

  /**
   * @param {View} view
   * @param {boolean} isStep whether Back should return to the view before
   */
  write(view, isStep) {
    const stated = Object.entries(view).filter(([key, value]) => value !== this.#defaults[key]);
    const hash = `#${new URLSearchParams(stated)}`.replaceAll("%2F", "/");
    clearTimeout(this.#timer);
    if (hash === (location.hash || "#")) return;
    this.#credit = Math.min(burst, this.#credit + (performance.now() - this.#lastWrite) / msPerWrite);
    this.#lastWrite = performance.now();
    if (this.#credit < 1) {
      this.#timer = setTimeout(() => this.write(view, isStep), msPerWrite);
      return;
    }
    this.#credit -= 1;
    history[isStep ? "pushState" : "replaceState"](null, "", hash);
  }
}
