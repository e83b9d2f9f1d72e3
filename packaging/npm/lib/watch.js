// Hears from the system of changes in folders. What it misses, the module finds later by looking.
import fs from "node:fs";
import { join, resolve, sep } from "node:path";

/** On Windows, a watched folder keeps those above it from being renamed. Elsewhere, Node.js would watch each file. */
const recursive = process.platform === "win32" || process.platform === "darwin";

export class FolderWatch {
  #onChange;
  /** @type {Map<string, fs.FSWatcher>} */
  #watchers = new Map();

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Buffer} folder */
  add(folder) {
    const place = join(resolve(folder.toString()), sep);
    if (this.#watchers.has(place)) return;
    if (recursive && [...this.#watchers.keys()].some((above) => place.startsWith(above))) return;
    try {
      const watcher = fs.watch(place, { persistent: false, recursive }, this.#onChange);
      this.#watchers.set(place, watcher.on("error", this.#onChange));
    } catch {
      // It is not there, or the system allows no more watches.
    }
  }

  clear() {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }
}
