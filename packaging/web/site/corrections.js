// Keeps the corrections to each project in the browser, which does not keep the art. A project is known by the content
// of its files, since many folders are called "art". A download changes nothing here: it may never be put beside the art.

/**
 * @typedef {object} Kept
 * @property {string} key in the storage. Each page writes only under its own, so two tabs cannot overwrite each other
 * @property {number} time
 * @property {Record<string, number>} art a digest of each file's content, by its path
 * @property {string} base the project file that the corrections were made to
 * @property {string} text the same with the corrections
 * @property {string[]} earlier project files that were dropped or downloaded on the way to `text`
 */

const prefix = "celmill corrections ";

/**
 * "same" if one holds all of the other, or they share most of their files. "similar" art may be another game, or the
 * same one redrawn, which only the user knows.
 * @param {Kept["art"]} a
 * @param {Kept["art"]} b
 */
export function likeness(a, b) {
  const sizes = [a, b].map((art) => Object.keys(art).length);
  const shared = Object.keys(a).filter((path) => Object.hasOwn(b, path));
  const same = shared.filter((path) => a[path] === b[path]).length;
  const [fewer, more] = [Math.min(...sizes), Math.max(...sizes)];
  if (same > 0 && (same === fewer || same > more / 2)) return "same";
  return shared.length > 0 && shared.length >= fewer / 2 ? "similar" : "other";
}

/** If the browser's storage is full or forbidden, the corrections still last as long as the page. */
export class Corrections {
  /** @type {Map<string, Kept>} */
  #unstored = new Map();

  static newKey = () => prefix + crypto.getRandomValues(new Uint32Array(2)).join("-");

  /** Oldest first. */
  all() {
    /** @type {Map<string, Kept>} */
    const found = new Map();
    try {
      for (const key of Object.keys(localStorage))
        if (key.startsWith(prefix)) found.set(key, JSON.parse(localStorage[key]));
    } catch {
      // The browser may have no storage.
    }
    return [...new Map([...found, ...this.#unstored]).values()].sort((a, b) => a.time - b.time);
  }

  /**
   * Returns whether they will outlast the page.
   * @param {Kept} kept
   */
  put(kept) {
    try {
      localStorage.setItem(kept.key, JSON.stringify(kept));
      this.#unstored.delete(kept.key);
    } catch {
      this.#unstored.set(kept.key, { ...kept });
    }
    return !this.#unstored.has(kept.key);
  }

  /** @param {Kept} kept */
  remove({ key }) {
    this.#unstored.delete(key);
    try {
      localStorage.removeItem(key);
    } catch {
      // Then nothing was stored.
    }
  }
}
