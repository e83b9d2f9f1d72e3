/** @import { Clock } from "./clock.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { Frames } from "./types.js" */
import { create, fill, wrappable } from "./dom.js";
import { FrameView } from "./frame_view.js";
import { zoomToFit } from "./zoom.js";

/** What plays once starts again after this rest, or it would be over before it is seen. */
const restMs = 1000;

/** A button that plays an animation, over its whole name. */
export class Card {
  view = new FrameView();
  #badge = create("b", { className: "badge", hidden: true });

  /** @type {Timeline | null} */
  timeline = null;

  /**
   * @param {string} folder
   * @param {string} name within the folder
   * @param {string} facts
   */
  constructor(folder, name, facts) {
    this.folder = folder;
    const label = create("span", {}, ...wrappable(name));
    if (folder) label.dataset.folder = folder;
    this.button = create(
      "button",
      { className: "card", tabIndex: -1, title: folder ? `${folder}/${name}` : name },
      create("div", { className: "picture backdrop" }, this.view.canvas),
      label,
      create("small", {}, facts),
      this.#badge,
    );
  }

  /**
   * @param {string} text empty for none
   * @param {string} className
   */
  setBadge(text, className) {
    Object.assign(this.#badge, { textContent: text, hidden: !text, className: `badge ${className}` });
  }

  /** @param {Clock} clock */
  draw({ ms, paused }) {
    const { timeline } = this;
    if (!timeline) return;
    this.view.draw(timeline.frameAt(timeline.animation.once && !paused ? ms % (timeline.length + restMs) : ms));
  }
}

/**
 * Cards under the names of their folders. The list is one stop for the Tab key, and draws only what is in view.
 * @template {{card: Card}} Item
 */
export class CardList {
  /** @type {Item | null} */
  selected = null;

  /** @type {Item[]} */
  listed = [];

  #root;
  #choose;

  /** @type {Map<string, {heading: HTMLElement, items: Item[]}>} */
  #folders = new Map();

  /** @type {Set<Card>} */
  #inView = new Set();

  /**
   * @param {HTMLElement} root
   * @param {Item[]} items
   * @param {(item: Item) => void} choose
   * @param {() => void} toggle for Space on the card that is already chosen
   */
  constructor(root, items, choose, toggle) {
    this.#root = root;
    this.#choose = choose;
    /** @type {Map<Element, Card>} */
    const cards = new Map(items.map(({ card }) => [card.button, card]));
    const watcher = new IntersectionObserver(
      (changes) => {
        for (const { target, isIntersecting } of changes)
          this.#inView[isIntersecting ? "add" : "delete"](/** @type {Card} */ (cards.get(target)));
      },
      { root, rootMargin: "200px" },
    );
    // Those in no folder come first, or they would seem to be in the one above them.
    for (const item of items.toSorted((a, b) => Number(!b.card.folder) - Number(!a.card.folder))) {
      const { folder, button } = item.card;
      const group = this.#folders.get(folder) ?? { heading: create("h3", {}, ...wrappable(folder)), items: [] };
      this.#folders.set(folder, group);
      group.items.push(item);
      button.onclick = ({ detail: clicks }) => (item === this.selected && !clicks ? toggle() : choose(item));
      watcher.observe(button);
    }
    const groups = [...this.#folders.values()];
    fill(
      root,
      groups.flatMap((group) => [group.heading, ...group.items.map(({ card }) => card.button)]),
    );
    this.filter(() => true);
  }

  /**
   * @param {(item: Item) => Frames} framesOf
   * @param {number} scale
   */
  layOut(framesOf, scale = 1) {
    this.#root.style.setProperty("--scale", String(scale));
    const style = getComputedStyle(this.#root);
    const [w, h] = ["--card-w", "--card-h"].map((name) => scale * parseFloat(style.getPropertyValue(name)));
    for (const { items } of this.#folders.values()) {
      for (const item of items) item.card.view.set(framesOf(item), zoomToFit(framesOf(item), { w, h }));
    }
  }

  /** @param {(item: Item) => boolean} isWanted */
  filter(isWanted) {
    const before = this.listed;
    this.listed = [...this.#folders].flatMap(([folder, { heading, items }]) => {
      for (const item of items) item.card.button.hidden = !isWanted(item);
      const wanted = items.filter(({ card }) => !card.button.hidden);
      heading.hidden = !folder || !wanted.length;
      return wanted;
    });
    if (before.length !== this.listed.length || before.some((item, i) => item !== this.listed[i]))
      this.#root.scrollTo(0, 0);
    this.#moveTabStop();
  }

  /** @param {Item} item */
  select(item) {
    if (this.selected) this.selected.card.button.ariaCurrent = null;
    this.selected = item;
    item.card.button.ariaCurrent = "true";
    item.card.button.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.#moveTabStop();
  }

  /** @param {1 | -1} direction */
  chooseNeighbour(direction) {
    const index = this.selected ? this.listed.indexOf(this.selected) : -1;
    const next = this.listed[index < 0 ? 0 : index + direction];
    if (!next) return;
    this.#choose(next);
    next.card.button.focus();
  }

  /**
   * Moves the focus through the grid, and chooses nothing. It enters at the list's stop for Tab.
   * @param {number} across -1, 0 or 1
   * @param {number} down -1, 0 or 1
   */
  moveFocus(across, down) {
    const buttons = this.listed.map(({ card }) => card.button);
    const index = buttons.findIndex((button) => button === document.activeElement);
    if (index < 0) return buttons.find(({ tabIndex }) => tabIndex === 0)?.focus();
    if (!down) return buttons[index + across]?.focus();
    const { offsetLeft: x, offsetTop: y } = buttons[index];
    const rowsAway = (/** @type {HTMLElement} */ { offsetTop }) => (offsetTop - y) * down;
    const columnsAway = (/** @type {HTMLElement} */ { offsetLeft }) => Math.abs(offsetLeft - x);
    const ahead = buttons.filter((button) => rowsAway(button) > 0);
    ahead.sort((a, b) => rowsAway(a) - rowsAway(b) || columnsAway(a) - columnsAway(b))[0]?.focus();
  }

  /** @param {Clock} clock */
  draw(clock) {
    for (const card of this.#inView) card.draw(clock);
  }

  #moveTabStop() {
    this.#root.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    const stop = this.selected?.card.button.hidden === false ? this.selected : this.listed[0];
    if (stop) stop.card.button.tabIndex = 0;
  }
}

/**
 * "npc/cat" and "npc/cat walk" give "npc" and "cat walk".
 * @param {string} sprite
 * @param {string} title which starts with the sprite's name
 * @returns {[folder: string, name: string]}
 */
export function splitTitle(sprite, title) {
  const slash = sprite.lastIndexOf("/");
  return [sprite.slice(0, Math.max(0, slash)), title.slice(slash + 1)];
}
