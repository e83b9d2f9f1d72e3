/** @import { Player } from "./player.js" */
import { create, element } from "./dom.js";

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
  #gone = create("p", { id: "gone", className: "finding warning", role: "alert", hidden: true });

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
   * Goes to the link's moment, or says which part of the link the page lacks.
   * @param {View} linked
   * @param {string | undefined} sprite the one that is shown
   * @param {Player} player which has the animation that is shown
   */
  follow({ sprite: wanted, animation, frame, ms }, sprite, player) {
    const { timeline } = player;
    let gone = "";
    if (wanted && wanted !== sprite) gone = `“${wanted}”, which is not on this page`;
    else if (animation && animation !== timeline?.animation.name)
      gone = `the animation “${animation}”, which is not on this page`;
    else if (frame && timeline?.startOfFrame(Number(frame)) === null)
      gone = `frame ${frame}, which this animation does not show`;
    Object.assign(this.#gone, { textContent: `The link is to ${gone}.`, hidden: !gone });
    element("main").before(this.#gone);
    player.position = gone ? { frame: "", ms: "0" } : { frame, ms };
  }

  /**
   * @param {View} view
   * @param {boolean} isStep whether Back should return to the view before
   */
  write(view, isStep) {
    const stated = Object.entries(view).filter(([key, value]) => value !== this.#defaults[key]);
    const hash = `#${new URLSearchParams(stated)}`.replaceAll("%2F", "/");
    clearTimeout(this.#timer);
    if (isStep) this.#gone.hidden = true;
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
