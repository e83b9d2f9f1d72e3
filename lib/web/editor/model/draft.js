/** @import { Saved } from "../types.js" */

/** @typedef {{text: string, sprite: string, gesture: unknown}} Step */

const mostSteps = 500;

/** The project file as the user has it, with its history. The browser keeps it for as long as it is unsaved. */
export class Draft {
  /** @type {Step[]} */
  #steps = [];
  #position = 0;
  #storageKey;
  #isStored = false;

  /**
   * @param {string} projectId
   * @param {Saved} saved
   */
  constructor(projectId, saved) {
    this.#storageKey = `celmill edit ${projectId}`;
    this.saved = saved;
    this.startFrom(saved);
  }

  get text() {
    return this.#steps[this.#position].text;
  }

  get isChanged() {
    return this.text !== this.saved.text;
  }

  /** @param {1 | -1} direction */
  canStep(direction) {
    return this.#position + direction in this.#steps;
  }

  /**
   * Forgets the history, which would undo what was changed elsewhere.
   * @param {Saved} saved
   * @param {string} text
   */
  startFrom({ version, text: savedText }, text = savedText) {
    this.saved = { version, text: savedText };
    [this.#steps, this.#position] = [[{ text: savedText, sprite: "", gesture: null }], 0];
    this.add(text, "");
    this.#store();
  }

  /** @param {Saved} saved */
  markSaved(saved) {
    this.saved = saved;
    this.#steps[this.#position] = { ...this.#steps[this.#position], text: saved.text, gesture: null };
    this.#store();
  }

  /**
   * @param {string} text
   * @param {string} sprite which was in view
   * @param {unknown} gesture changes of one gesture, such as the moves of a slider, are undone together
   */
  add(text, sprite, gesture = null) {
    if (text === this.text) return;
    const continues = gesture !== null && gesture === this.#steps[this.#position].gesture;
    const kept = this.#steps.slice(0, this.#position + (continues ? 0 : 1));
    this.#steps = [...kept.slice(-mostSteps), { text, sprite, gesture }];
    this.#position = this.#steps.length - 1;
    this.#store();
  }

  /**
   * Undoes or redoes, and gives the sprite that was changed.
   * @param {1 | -1} direction
   */
  step(direction) {
    const { sprite } = this.#steps[this.#position + Math.max(0, direction)];
    this.#position += direction;
    this.#store();
    return sprite;
  }

  /** Takes up what an earlier page left unsaved, and says whether there was any. */
  restore() {
    try {
      const left = JSON.parse(localStorage.getItem(this.#storageKey) ?? "null");
      if (typeof left?.text !== "string" || typeof left.saved?.text !== "string") return false;
      this.#isStored = true;
      left.text === this.saved.text ? this.#store() : this.startFrom(left.saved, left.text);
    } catch {
      // The browser may have no storage.
    }
    return this.isChanged;
  }

  #store() {
    try {
      if (this.isChanged)
        localStorage.setItem(this.#storageKey, JSON.stringify({ saved: this.saved, text: this.text }));
      // What another page has stored is not this one's to remove.
      else if (this.#isStored) localStorage.removeItem(this.#storageKey);
      this.#isStored = this.isChanged;
    } catch {
      // The page still warns before it closes.
    }
  }
}
