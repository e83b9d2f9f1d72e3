/** @import { Editor } from "./model/editor.js" */
/** @import { Reviews } from "./model/reviews.js" */
/** @import { Item } from "./types.js" */
import { splitTitle } from "../shared/cards.js";
import { create, element, fill, find, plural, setText } from "../shared/dom.js";

const urgentGroups = { error: "Errors", guess: "Doubtful guesses", warning: "Findings" };
const rowHeight = 44;
const spareRows = 6;

/** @typedef {keyof typeof urgentGroups | ""} Need */
/** @typedef {{group: string, title: string, need: Need, count: number, item: Item | null}} Row a heading has no item */

/** What needs attention, and then all the art by folder. Only the rows in view are in the document. */
export class SpriteList {
  #editor;
  #reviews;
  #root = element("list");
  #window = create("div");
  #search = find("search", HTMLInputElement);

  /** A sprite may have two rows. If it was chosen by one of them, that is the one that is marked. */
  #picked = { group: "", name: "" };
  #scrolledTo = "";

  /** @type {Row[]} */
  #rows = [];

  /** @type {Set<string>} */
  #folded = new Set();

  /** @type {Map<string, HTMLElement>} */
  #elements = new Map();

  /**
   * @param {Editor} editor
   * @param {Reviews} reviews
   */
  constructor(editor, reviews) {
    this.#editor = editor;
    this.#reviews = reviews;
    this.#root.append(this.#window);
    this.#root.onscroll = () => this.#draw();
    new ResizeObserver(() => this.#draw()).observe(this.#root);
    this.#search.oninput = () => {
      this.#root.scrollTop = 0;
      this.update();
    };
    this.#search.onkeydown = (event) => {
      if (event.key === "Escape") this.#search.value = "";
      else if (event.key === "Enter" || event.key === "ArrowDown") this.#choose(this.#rows.find(({ item }) => item));
      else return;
      event.preventDefault();
      this.#root.focus();
      this.update();
    };
    reviews.urgent = () => this.#inView().flatMap(({ item }) => item?.name ?? []);
  }

  /**
   * @param {Item} item
   * @returns {Need}
   */
  #needOf(item) {
    const severities = this.#reviews.findingsOf(item).map(({ severity }) => severity);
    if (severities.includes("error")) return "error";
    return item.doubtful ? "guess" : severities.includes("warning") ? "warning" : "";
  }

  /** The names of those that need attention, the worst first. */
  get urgent() {
    const needs = this.#editor.list.items.map((item) => ({ name: item.name, need: this.#needOf(item) }));
    return Object.keys(urgentGroups).flatMap((each) =>
      needs.filter(({ need }) => need === each).map(({ name }) => name),
    );
  }

  /** @param {Row | undefined} row */
  #choose(row) {
    if (!row?.item) return;
    this.#picked = { group: row.group, name: row.item.name };
    this.#scrolledTo = "";
    this.#editor.show(row.item.name);
  }

  #selectedIndex() {
    const isIt = (/** @type {Row} */ { item }) => item?.name === this.#editor.wanted;
    const { group, name } = this.#picked;
    const inGroup = name === this.#editor.wanted ? this.#rows.findIndex((row) => isIt(row) && row.group === group) : -1;
    return inGroup >= 0 ? inGroup : this.#rows.findIndex(isIt);
  }

  /** @param {1 | -1} direction */
  chooseNeighbour(direction) {
    let index = this.#selectedIndex() + direction;
    while (this.#rows[index] && !this.#rows[index].item) index += direction;
    this.#choose(this.#rows[index]);
  }

  update() {
    const words = this.#search.value.toLowerCase().split(" ");
    const { items } = this.#editor.list;
    const found = items.filter(({ name, file }) =>
      words.every((word) => `${name} ${file}`.toLowerCase().includes(word)),
    );
    /** @type {Map<string, Row[]>} */
    const groups = new Map([...Object.keys(urgentGroups), "/"].map((group) => [group, []]));
    for (const item of found) {
      const need = this.#needOf(item);
      const [folder, title] = splitTitle(item.name, item.name);
      const group = `/${folder}`;
      groups.get(need)?.push({ group: need, title, need, count: 0, item });
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)?.push({ group, title, need, count: 0, item });
    }
    const selected = this.#selectedIndex();
    const before = this.#rows[selected]?.group;
    const wasInView = this.#inView().includes(this.#rows[selected]);
    this.#rows = [...groups].flatMap(([group, rows]) => {
      const need = /** @type {Need} */ (group in urgentGroups ? group : "");
      const title = need ? urgentGroups[need] : group.slice(1) || "Art";
      const heading = { group, title, need, count: rows.length, item: null };
      return !rows.length ? [] : this.#folded.has(group) && !words.join("") ? [heading] : [heading, ...rows];
    });
    this.#window.style.height = `${this.#rows.length * rowHeight}px`;
    const index = this.#selectedIndex();
    // Findings come in above the row that the user is at.
    if (wasInView && this.#root.scrollTop > 0 && index >= 0 && this.#rows[index].group === before)
      this.#root.scrollTop += (index - selected) * rowHeight;
    if (index >= 0) this.#picked = { group: this.#rows[index].group, name: this.#editor.wanted };
    this.#scrollTo(index);
    const left = this.#reviews.pending.length;
    const count =
      found.length < items.length
        ? `${found.length} of ${plural(items.length, "sprite")}`
        : plural(items.length, "sprite");
    setText(element("count"), left ? `${count}; checking ${left}` : count);
    this.#draw();
  }

  /** @param {number} index */
  #scrollTo(index) {
    // A sprite that has just been settled leaves the top of the list, which stays in view.
    if (index < 0 || this.#editor.wanted === this.#scrolledTo) return;
    this.#scrolledTo = this.#editor.wanted;
    const { scrollTop, clientHeight } = this.#root;
    this.#root.scrollTop = Math.min(
      (index - 1) * rowHeight,
      Math.max(scrollTop, (index + 2) * rowHeight - clientHeight),
    );
  }

  #inView() {
    const first = Math.floor(this.#root.scrollTop / rowHeight);
    return this.#rows.slice(first, first + Math.ceil(this.#root.clientHeight / rowHeight) + 1);
  }

  #draw() {
    const first = Math.max(0, Math.floor(this.#root.scrollTop / rowHeight) - spareRows);
    const selected = this.#selectedIndex();
    const before = this.#elements;
    this.#elements = new Map();
    this.#rows.slice(first, first + this.#inView().length + 2 * spareRows).forEach((row, offset) => {
      // A row keeps its element, or a click that spans an update would be lost.
      const key = JSON.stringify([row.group, row.item?.name]);
      const made = before.get(key) ?? create("div", { className: row.item ? "row" : "group" });
      before.delete(key);
      row.item ? this.#fillRow(made, row, row.item, first + offset === selected) : this.#fillHeading(made, row);
      made.style.top = `${(first + offset) * rowHeight}px`;
      this.#elements.set(key, made);
    });
    for (const gone of before.values()) gone.remove();
    [...this.#elements.values()].forEach((made, index) => {
      const there = this.#window.children[index] ?? null;
      if (there !== made) this.#window.insertBefore(made, there);
    });
  }

  /**
   * @param {HTMLElement} made
   * @param {Row} row
   */
  #fillHeading(made, { group, title, need, count }) {
    made.onclick = () => {
      if (!this.#folded.delete(group)) this.#folded.add(group);
      this.update();
    };
    made.ariaExpanded = String(!this.#folded.has(group));
    fill(made, [create("span", {}, title), create("b", { className: need ? `badge ${need}` : "" }, String(count))]);
  }

  /**
   * @param {HTMLElement} made
   * @param {Row} row
   * @param {Item} item
   * @param {boolean} isSelected
   */
  #fillRow(made, row, item, isSelected) {
    const { picture = "", facts = "" } = this.#reviews.of(item) ?? {};
    Object.assign(made, {
      role: "option",
      title: item.name,
      id: isSelected ? "chosen-row" : "",
      ariaSelected: String(isSelected),
    });
    made.onclick = () => {
      this.#choose(row);
      document.body.classList.remove("browsing");
    };
    const shown = [picture, facts, row.need].join();
    if (made.dataset.shown === shown) return;
    made.dataset.shown = shown;
    const folder = row.group in urgentGroups ? splitTitle(item.name, item.name)[0] : "";
    const mark = { error: "!", guess: "?", warning: "!", "": "" }[row.need];
    fill(made, [
      create(
        "div",
        { className: "thumbnail backdrop" },
        ...(picture ? [create("img", { src: picture, alt: "" })] : []),
      ),
      create("div", { className: "words" }, create("span", {}, row.title), create("small", {}, folder || facts)),
      create("b", { className: `badge ${row.need}`, hidden: !mark }, mark),
    ]);
  }
}
