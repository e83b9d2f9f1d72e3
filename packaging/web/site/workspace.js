// The open project: its files, its draft and its kept corrections. A change that fails leaves all of them as they were.
/** @import { Requests } from "../../../lib/web/editor/types.js" */
/** @import { Kept } from "./corrections.js" */
/** @import { Library } from "./library.js" */
/** @import { Files, Project } from "./project.js" */
import { Draft } from "../../../lib/web/editor/model/draft.js";
import { Corrections, likeness } from "./corrections.js";
import { areLoose, freePath, isSettings, nameOf } from "./project.js";
import { projectFile, projectsOf, reasonsUnused, withUsualName } from "./project.js";

/**
 * What became of the corrections from before, when files were opened or added.
 * @typedef {object} Restored
 * @property {boolean} isOpened the draft is a new one
 * @property {boolean} isChanged some are back
 * @property {string[]} conflicts the keys for which the project file says otherwise
 * @property {{kept: Kept, why: string}} [refused] those that cannot come back yet
 * @property {Kept} [similar] those of art that may be the same
 */

const mostEarlier = 20;
const mostNamed = 3;

/** The drop has no picture and no atlas. */
class NoArt extends Error {}

/** Its project file keeps the drop from opening. */
export class BadProjectFile extends Error {}

/** @param {Map<string, string>} reasons by path */
export function summary(reasons) {
  const named = [...reasons].slice(0, mostNamed).map(([path, reason]) => `${path} is not used: ${reason}.`);
  return [...named, ...(reasons.size > mostNamed ? [`Nor are ${reasons.size - mostNamed} more.`] : [])].join(" ");
}

/**
 * @template {keyof Requests} Name
 * @param {Library} library
 * @param {Name} name
 * @param {Requests[Name][0]} request
 * @returns {Promise<Requests[Name][1]>}
 */
async function ask(library, name, request) {
  return answerOf(await library.do("answer", JSON.stringify({ ask: name, ...request })));
}

/** @param {string} text */
function answerOf(text) {
  const answer = JSON.parse(text);
  const [fault] = answer.faults ?? [];
  if (fault) throw new Error([fault.file, fault.message].filter(Boolean).join(": "));
  return answer;
}

/**
 * @param {Library} library
 * @param {string} draft
 */
async function survey(library, draft) {
  const list = await ask(library, "list", { draft });
  const uses = await ask(library, "files", { draft });
  const hasArt =
    list.items.length > 0 ||
    list.findings.some(({ severity, file }) => severity === "error" && uses.listed.includes(file));
  return { hasArt, unused: reasonsUnused(library.project.files, uses, list) };
}

export class Workspace {
  #start;
  #samples;
  #corrections = new Corrections();
  #kept = Workspace.#nothingKept("");

  /** Until the user changes something, there is nothing to store. */
  #isCorrected = false;

  /** Whether the corrections will outlast the page. */
  isStored = true;

  draft = new Draft(null, { version: "", text: "" });

  /**
   * Call `open` next.
   * @param {(project: Project) => Library} start
   * @param {Project} samples
   */
  constructor(start, samples) {
    this.#start = start;
    this.#samples = samples;
    this.library = start(samples);
  }

  /**
   * @param {string} text
   * @param {Kept["art"]} art
   * @returns {Kept}
   */
  static #nothingKept(text, art = {}) {
    return { key: Corrections.newKey(), time: 0, art: { ...art }, base: text, text, earlier: [text] };
  }

  /** Why each file that is not used is not. */
  async unused() {
    return (await survey(this.library, this.draft.text)).unused;
  }

  /**
   * A folder opens, and so does loose art in place of the samples. Other loose files join the project: pictures go
   * beside the one in view, or replace the file of their name.
   * @param {Files} dropped
   * @param {string} inView the file of a sprite
   * @returns {Promise<{restored: Restored, placed?: Files, replaced?: Files}>} the last has the files as they were
   */
  async drop(dropped, inView) {
    const { project } = this.library;
    const files = withUsualName(dropped);
    const isNew = !areLoose(files) || (project.isSample && ![...files.keys()].every(isSettings));
    if (isNew) return { restored: await this.open(projectsOf(files)) };
    if (project.isSample && files.has(projectFile))
      throw new Error(`${projectFile} is not applied to the samples. Drop it after its art, or together with it.`);
    const folder = (inView || `${project.art}/`).replace(/[^/]*$/, "").replace(/^\.\//, "");
    const { listed } = await ask(this.library, "files", { draft: this.draft.text });
    const byName = new Map(listed.map((path) => [nameOf(path), path]));
    /** @param {string} name */
    const placeOf = (name) =>
      isSettings(name) ? name : project.files.has(folder + name) ? folder + name : (byName.get(name) ?? folder + name);
    const placed = new Map([...files].map(([name, blob]) => [placeOf(name), blob]));
    const held = [...project.files].filter(([path]) => placed.has(path) && path !== projectFile);
    const digests = () => this.library.do("digests", [...placed.keys()]);
    const before = await digests();
    const restored = placed.has(projectFile)
      ? await this.open([{ ...project, files: new Map([...project.files, ...placed]) }], this.#kept.art)
      : await this.add(placed);
    const after = await digests();
    return { restored, placed, replaced: new Map(held.filter(([path]) => before[path] !== after[path])) };
  }

  /** @param {Files} files by their paths in the project */
  async add(files) {
    await this.library.add(files);
    return this.#restore();
  }

  /**
   * Puts back the files that a drop replaced, and gives the new ones other names.
   * @param {Files} replaced
   */
  keepBoth(replaced) {
    const { files } = this.library.project;
    const moved = [...files].filter(([path]) => replaced.has(path));
    return this.add(new Map([...replaced, ...new Map(moved.map(([path, blob]) => [freePath(path, files), blob]))]));
  }

  /**
   * A sprite's corrections stay, for when its file comes back. With the last of the art, the project closes.
   * @param {string[]} paths
   * @returns {Promise<Restored>}
   */
  async remove(paths) {
    const project = { ...this.library.project, files: new Map(this.library.project.files) };
    for (const path of paths) project.files.delete(path);
    if (paths.includes(projectFile)) return this.open([project], this.#kept.art);
    try {
      this.#replaceLibrary(await this.#started(project, this.draft.text));
      return { isOpened: false, isChanged: false, conflicts: [] };
    } catch (fault) {
      const { art } = await ask(this.library, "files", { draft: this.draft.text });
      const isArt = (/** @type {string} */ path) =>
        art.some((root) => root === "." || `${path}/`.startsWith(`${root}/`));
      if (fault instanceof NoArt || ![...project.files.keys()].some(isArt)) return this.open();
      throw new Error(`${paths.join(", ")} cannot be removed while a setting names it.`, { cause: fault });
    }
  }

  /**
   * Opens the first of the projects that has art, with the corrections that it had before.
   * @param {Project[]} projects
   * @param {Kept["art"]} art all that the project has held, if it is the open one
   */
  async open(projects = [this.#samples], art = {}) {
    /** @type {unknown[]} */
    const faults = [];
    for (const project of projects) {
      const library = await this.#started({ ...project, files: new Map(project.files) }).catch(
        (fault) => void faults.push(fault),
      );
      if (!library) continue;
      const saved = await ask(library, "read", {});
      this.store();
      this.#replaceLibrary(library);
      this.draft = new Draft(null, saved);
      [this.#kept, this.#isCorrected] = [Workspace.#nothingKept(saved.text, art), false];
      return this.#restore(true);
    }
    const [fault] = faults;
    if (!(fault instanceof Error && projects[0].files.has(projectFile))) throw fault;
    const words = fault.message
      .replace(`${projectFile}: `, "")
      .replace(/^(.*): there is no such file or folder.*/, "it names the art “$1”, which is not among these files.");
    throw new BadProjectFile(`${projectFile} is not applied: ${words}`);
  }

  /**
   * @param {Project} project
   * @param {string} [draft] if it is not the project's own file
   */
  async #started(project, draft) {
    const library = this.#start(project);
    try {
      const { hasArt, unused } = await survey(library, draft ?? (await ask(library, "read", {})).text);
      if (!hasArt) throw new NoArt(`There is no art in that. ${summary(unused)}`.trim());
      return library;
    } catch (fault) {
      library.close();
      throw fault;
    }
  }

  /** @param {Library} library */
  #replaceLibrary(library) {
    this.library.close();
    this.library = library;
  }

  /** Takes over the corrections that were made to the same art, on an earlier page or in another tab. */
  async #restore(isOpened = false) {
    const { used } = await ask(this.library, "files", { draft: this.draft.text });
    const art = await this.library.do(
      "digests",
      used.filter((path) => !isSettings(nameOf(path))),
    );
    Object.assign(this.#kept.art, art);
    if (this.#isCorrected) this.#put();
    const before = this.draft.text;
    /** @type {Restored} */
    const restored = { isOpened, isChanged: false, conflicts: [] };
    for (const kept of this.#corrections.all().filter(({ key }) => key !== this.#kept.key)) {
      // Removed files count too, or what is left might be a picture that another game shares.
      const like = likeness(this.#kept.art, kept.art);
      if (like === "similar" && !this.#isCorrected && kept.text !== kept.base) restored.similar = kept;
      if (like !== "same") continue;
      try {
        restored.conflicts.push(...(await this.apply(kept)));
        this.#kept.art = { ...kept.art, ...this.#kept.art };
        this.#put();
        if (this.isStored) this.#corrections.remove(kept);
      } catch (fault) {
        restored.refused = { kept, why: /** @type {Error} */ (fault).message };
      }
    }
    return {
      ...restored,
      isChanged: this.draft.text !== before,
      similar: this.#isCorrected ? undefined : restored.similar,
    };
  }

  /**
   * Adds corrections to the draft. Returns the keys for which the draft said otherwise.
   * @param {Kept} kept
   * @returns {Promise<string[]>}
   */
  async apply(kept) {
    const { draft, library } = this;
    /** @param {string} base */
    const merge = async (base) => answerOf(await library.do("merge", base, kept.text, draft.text));
    // Corrections that came after this project file replace it whole, unless they name art that is not here.
    const isEarlier = draft.saved.version === "" || kept.earlier.includes(draft.saved.text);
    const isWhole = isEarlier && !this.#isCorrected && (await merge(draft.text).then(Boolean, () => false));
    const merged = isWhole ? { draft: kept.text, conflicts: [] } : await merge(kept.base);
    if (isWhole) this.#kept.base = kept.base;
    this.#kept.earlier.unshift(...kept.earlier);
    draft.add(merged.draft, "");
    return merged.conflicts;
  }

  /** Call it after each change to the draft. */
  store() {
    if (this.draft.text !== this.#kept.text) this.#put();
  }

  #put() {
    const earlier = [...new Set(this.#kept.earlier)].slice(-mostEarlier);
    Object.assign(this.#kept, { time: Date.now(), text: this.draft.text, earlier });
    this.#isCorrected = true;
    this.isStored = this.#corrections.put(this.#kept);
  }

  /** The library's project file stays the one that was dropped, so this changes only what counts as unsaved. */
  markDownloaded() {
    const { draft } = this;
    this.#kept.earlier.push(draft.text);
    if (this.#isCorrected || draft.isChanged) this.#put();
    draft.markSaved({ version: draft.saved.version, text: draft.text });
  }

  /** @param {Kept} kept */
  forget(kept) {
    this.#corrections.remove(kept);
  }

  /** Goes back to the files as they were dropped. Undo brings the corrections back. */
  async discard() {
    const saved = await ask(this.library, "read", {});
    this.draft.add(saved.text, "");
    this.draft.markSaved(saved);
    this.#corrections.remove(this.#kept);
    [this.#kept, this.#isCorrected] = [Workspace.#nothingKept(saved.text, this.#kept.art), false];
  }
}
