/** @import { Saved } from "../types.js" */

/** @typedef {{text: string, sprite: string, gesture: unknown}} Step */
/** @typedef {{saved: Saved, text: string}} Unsaved */

const mostSteps = 500;

/**
 * The drafts that are stored under `key`, oldest first.
 * @param {Storage} storage
 * @param {string} key
 * @returns {Unsaved[]}
 */
function storedDrafts(storage, key) {
  const stored = [JSON.parse(storage.getItem(key) ?? "[]")].flat();
  return stored.filter((each) => typeof each?.text === "string" && typeof each.saved?.text === "string");
}

/**
 * @param {Storage} storage
 * @param {string} key
 * @param {Unsaved[]} drafts
 */
function storeDrafts(storage, key, drafts) {
  drafts.length ? storage.setItem(key, JSON.stringify(drafts)) : storage.removeItem(key);
}

/**
 * The project file as the user has it, with its history. The browser keeps it for as long as it is unsaved: in the
 * tab's own storage for a reload, and beside the drafts of the other tabs for when the tab is closed.
 */
export class Draft {
  /** @type {Step[]} */
  #steps = [];
  #position = 0;
  #storageKey;

  /** @type {string | null} the text that this page stored last */
  #storedText = null;

  /**
   * @param {string | null} projectId null if the caller keeps the draft, and it is never restored
   * @param {Saved} saved
   */
  constructor(projectId, saved) {
    this.#storageKey = projectId === null ? "" : `celmill edit ${projectId}`;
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

  /** Takes up what this tab left unsaved, or else what another did last, and says whether there was any. */
  restore() {
    try {
      const all = [localStorage, sessionStorage].flatMap((storage) => storedDrafts(storage, this.#storageKey));
      for (const left of all.reverse()) {
        this.#storedText = left.text;
        left.text === this.saved.text ? this.#store() : this.startFrom(left.saved, left.text);
        if (this.isChanged) break;
      }
    } catch {
      // The browser may have no storage.
    }
    return this.isChanged;
  }

  #store() {
    if (!this.#storageKey || (!this.isChanged && this.#storedText === null)) return;
    const own = this.isChanged ? [{ saved: this.saved, text: this.text }] : [];
    const isOthers = (/** @type {Unsaved} */ { text }) => text !== this.#storedText && text !== this.text;
    try {
      storeDrafts(sessionStorage, this.#storageKey, own);
      const others = storedDrafts(localStorage, this.#storageKey).filter(isOthers);
      storeDrafts(localStorage, this.#storageKey, [...others, ...own]);
      this.#storedText = own[0]?.text ?? null;
    } catch {
      // The page still warns before it closes.
    }
  }
}
