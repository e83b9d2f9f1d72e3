/** @import { Item, Review, SpriteFinding } from "../types.js" */
/** @import { Editor } from "./editor.js" */
import { ask } from "../transport.js";

const mostAsked = 64;

/** The user's own requests come first, so it waits this long after one. */
const restMs = 120;

/** @param {number} ms */
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/** Loads and checks every sprite, a few at a time, whenever the editor has nothing else to do. */
export class Reviews {
  #editor;

  /** @type {Map<string, Review>} */
  #byName = new Map();

  /** The sprites to take first. */
  urgent = () => /** @type {string[]} */ ([]);
  onChange = () => {};

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /**
   * It may be of the sprite as it was a moment ago.
   * @param {Item} item
   */
  of({ name }) {
    return this.#byName.get(name);
  }

  get pending() {
    return this.#editor.list.items.filter((item) => this.of(item)?.key !== item.key);
  }

  get flash() {
    return this.#editor.list.items.reduce((sum, item) => sum + (this.of(item)?.flash ?? 0), 0);
  }

  /** Whether some sprite's flash could not be counted. */
  get isFlashShort() {
    return this.#editor.list.items.some((item) => this.of(item)?.flash === null);
  }

  /**
   * All that is known against the item.
   * @param {Item} item
   */
  findingsOf(item) {
    const { view, lastBuild } = this.#editor;
    const own = view?.name === item.name ? view.findings : [...item.findings, ...(this.of(item)?.findings ?? [])];
    /** @param {SpriteFinding} finding */
    const isNew = ({ sprite, file, message }) =>
      (sprite ? sprite === item.name : file === item.file) && !own.some((each) => each.message === message);
    return lastBuild ? [...own, ...lastBuild.findings.filter(isNew)] : own;
  }

  async work() {
    for (;;) {
      const { queue, draft } = this.#editor;
      const isFree = !queue.isBusy && performance.now() - queue.lastWorked > restMs;
      const pending = new Set(isFree ? this.pending.map(({ name }) => name) : []);
      const sprites = [
        ...new Set([...(pending.size ? this.urgent() : []).filter((name) => pending.has(name)), ...pending]),
      ].slice(0, mostAsked);
      if (!sprites.length) {
        await sleep(restMs / 2);
        continue;
      }
      // Whatever makes this fail is told by the next thing that the user does.
      const { reviews } = await ask("review", { draft: draft.text, sprites }).catch(() => ({ reviews: [] }));
      reviews.forEach((review, index) => this.#byName.set(sprites[index], review));
      if (!reviews.length) await sleep(1000);
      this.onChange();
    }
  }
}
