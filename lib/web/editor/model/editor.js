/** @import { Rect } from "../../shared/types.js" */
/** @import { About, BuildResult, EditableAnimation, Item, List, Saved, Values, View } from "../types.js" */
import { provide, provided } from "../../shared/resources.js";
import { reportFault, setBanner } from "../notices.js";
import { ask } from "../transport.js";
import { Draft } from "./draft.js";
import { Queue } from "./queue.js";

/** @typedef {"cut" | "animate" | "pivot" | "device" | "build"} Tab */

/** @typedef {(animation: EditableAnimation) => Partial<EditableAnimation> | null} AnimationChange null removes it */

const mostNotes = 8;

/** What the page shows, and every change that it can make. Each change is made by the library, to the draft. */
export class Editor {
  /** @type {List} */
  list = { art: 0, items: [], findings: [], values: {}, to: [], out: "", budget: null };

  /** @type {View | null} */
  view = null;

  /** @type {BuildResult | null} */
  lastBuild = null;

  /** @type {Tab} */
  tab = "cut";

  /** The sprite that is in view, or on its way. */
  wanted = "";
  animationName = "";

  /** @type {(() => void)[]} */
  #listeners = [];

  /** The latest change of settings, so that a run of changes to one cut follows the art from where it began. */
  #latest = { sprites: "", draft: "", since: "" };

  queue = new Queue((fault) => {
    if (fault) reportFault(fault);
    this.notify();
  });

  /**
   * @param {About} about
   * @param {Saved} saved
   */
  constructor(about, saved) {
    this.about = about;
    this.draft = new Draft(about.id, saved);
  }

  /** @param {() => void} listener called after each job, and whenever else something may have changed */
  listen(listener) {
    this.#listeners.push(listener);
  }

  notify() {
    if (this.#latest.draft !== this.draft.text) setBanner("follow", "");
    for (const listener of this.#listeners) listener();
  }

  /** @returns {EditableAnimation | null} */
  get animation() {
    const { animations = [], broken = [] } = this.view?.plain ?? {};
    if (broken.includes(this.animationName)) return null;
    return animations.find(({ name }) => name === this.animationName) ?? animations[0] ?? null;
  }

  /** Whether the sprite in view can be given animations, a pivot and boxes. */
  get hasFrames() {
    return Boolean(this.view?.plain) && this.view?.cut.way !== "map";
  }

  /** @param {string} name */
  chooseAnimation(name) {
    this.animationName = name;
    this.notify();
  }

  /** @param {Tab} tab */
  chooseTab(tab) {
    this.tab = tab;
    this.notify();
  }

  /** @param {string} name */
  show(name) {
    this.wanted = name;
    this.queue.add(() => this.load(name), "show");
    this.notify();
  }

  /**
   * For a job: puts the sprite in view. If a change has renamed or parted it, another of its file stands for it.
   * @param {string} name
   */
  async load(name) {
    const { items } = this.list;
    /** @type {Item | undefined} */
    const item =
      items.find((each) => each.name === name) ??
      items.find(({ file }) => file === this.view?.file) ??
      items.find((each) => name.startsWith(`${each.name}/`)) ??
      items[0];
    const view = item && (await ask("sprite", { draft: this.draft.text, sprite: item.name, known: provided() }));
    if (view) await provide(view.resources, Object.keys(this.view?.resources ?? {}));
    // The user may have asked for another meanwhile.
    if (!this.queue.has("show")) this.wanted = view?.name ?? "";
    this.view = view ?? null;
  }

  /**
   * For a job: asks again for all that the draft and the art decide.
   * @param {() => string | undefined} choose the sprite to show, once the list is known
   */
  async refresh(choose = () => undefined) {
    this.list = await ask("list", { draft: this.draft.text });
    await this.load(choose() ?? this.view?.name ?? this.wanted);
  }

  get #texts() {
    return { base: this.draft.saved.text, draft: this.draft.text };
  }

  /**
   * @param {{draft: string}} changed
   * @param {unknown} gesture
   */
  #take({ draft }, gesture = null) {
    this.draft.add(draft, this.view?.name ?? "", gesture);
    this.lastBuild = null;
  }

  /**
   * For a job: changes settings, and leaves the refresh to the caller.
   * @param {string[]} sprites none for the top of the file
   * @param {Values} values
   * @param {unknown} gesture
   */
  async state(sprites, values, gesture = null) {
    const latest = this.#latest;
    const since = latest.draft === this.draft.text && latest.sprites === sprites.join() ? latest.since : "";
    const changed = await ask("set", { ...this.#texts, sprites, values, since });
    this.#take(changed, gesture);
    this.#latest = { ...changed, sprites: sprites.join() };
    const { notes } = changed;
    const text = [
      ...notes.slice(0, mostNotes),
      ...(notes.length > mostNotes ? [`And ${notes.length - mostNotes} more.`] : []),
    ];
    setBanner("follow", text.join(" "), { Undo: () => this.step(-1), OK: () => setBanner("follow", "") });
  }

  /**
   * Changes settings. `make` is called when the job's turn comes, and gives nothing if there is nothing to do.
   * @param {(view: View) => string[]} whose
   * @param {(view: View) => Values | null} make
   * @param {unknown} gesture
   */
  set(whose, make, gesture = null) {
    this.queue.add(async () => {
      const values = this.view && make(this.view);
      if (!this.view || !values) return;
      await this.state(whose(this.view), values, gesture);
      await this.refresh();
    }, gesture);
  }

  /**
   * @param {(view: View) => Values | null} make
   * @param {unknown} gesture
   */
  setCut(make, gesture = null) {
    this.set((view) => [view.sheet_name], make, gesture);
  }

  /**
   * For a job: changes the chosen animation, or with `isNew` adds one.
   * @param {AnimationChange} make
   * @param {{isNew?: boolean, gesture?: unknown}} options
   */
  async changeAnimation(make, { isNew = false, gesture = null } = {}) {
    const { view, animation } = this;
    if (!view?.plain) return;
    const old = isNew ? "" : (animation?.name ?? this.animationName);
    /** @type {EditableAnimation} */
    const blank = { name: old, entries: [], order: [], fps: "1", mode: "loop", flip: "none", implied: false };
    const start = (!isNew && animation) || blank;
    const made = make(start);
    const value = made && (made.entries ?? start.entries).length ? { ...start, ...made } : null;
    const name = value?.name ?? "";
    // One that no longer fits its sheet has no timing to keep.
    const named = { sprite: view.name, name, old_name: value && start === blank ? "" : old };
    this.#take(await ask("animate", { ...this.#texts, ...named, value }), gesture);
    await this.refresh();
    this.animationName = name;
  }

  /**
   * @param {AnimationChange} make
   * @param {unknown} gesture
   */
  animate(make, gesture = null) {
    this.queue.add(() => this.changeAnimation(make, { gesture }), gesture);
  }

  /**
   * @param {(view: View) => {name: string, old_name: string, value: Rect | null} | null} make
   * @param {unknown} gesture
   */
  changeBox(make, gesture = null) {
    this.queue.add(async () => {
      const change = this.view && make(this.view);
      if (!this.view || !change) return;
      this.#take(await ask("box", { ...this.#texts, sprite: this.view.name, ...change }), gesture);
      await this.refresh();
    }, gesture);
  }

  /** @param {1 | -1} direction -1 undoes */
  step(direction) {
    this.queue.add(async () => {
      if (!this.draft.canStep(direction)) return;
      const sprite = this.draft.step(direction);
      this.lastBuild = null;
      await this.refresh(() => sprite || undefined);
    });
  }

  save() {
    this.queue.add(async () => {
      const { draft } = this;
      draft.markSaved(await ask("save", { draft: draft.text, version: draft.saved.version }));
    });
  }

  build() {
    this.queue.add(async () => (this.lastBuild = await ask("build", { draft: this.draft.text })), "build");
  }
}
