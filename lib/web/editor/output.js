// Chooses the library or engine that the art is for, and shows and copies its code.
/** @import { Editor } from "./model/editor.js" */
/** @import { Library } from "./types.js" */
import { create, element, find, setText } from "../shared/dom.js";
import { tell } from "./notices.js";
import { inOwnWords } from "./terms.js";
import { ask, Refusal } from "./transport.js";

/** The code of a larger sprite is made only to be copied. */
const mostShownBytes = 40_000;

/** @param {Library} library */
const groupOf = ({ format, layout }) =>
  format === "header" ? "Screens, in C and C++" : layout ? "Screens, in Python" : "Engines and tools";

export class Output {
  /**
   * What the user last chose. Libraries may share a format and a layout, so the project file cannot say.
   * @type {Library | undefined}
   */
  chosen;

  #editor;
  #select = find("library", HTMLSelectElement);
  #code = element("code");
  #shown = "";

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    const { libraries } = editor.about;
    for (const label of new Set(libraries.map(groupOf))) {
      const members = libraries.filter((library) => groupOf(library) === label);
      this.#select.append(create("optgroup", { label }, ...members.map(({ name }) => create("option", {}, name))));
    }
    this.#select.onchange = () => this.choose(libraries[this.#select.selectedIndex - 1]);
    element("copy").onclick = () => this.copy("header");
    editor.listen(() => this.#update());
  }

  /** The library that takes what the project writes for the sprite in view. */
  get #library() {
    const { about, list, view } = this.#editor;
    const formats = list.to.map((format) => (format === "c" ? "header" : format));
    const shown = view?.built?.layout ?? list.values.layout;
    const fitting = about.libraries.filter(
      ({ format, layout }) => formats.includes(format) && (!layout || layout === shown),
    );
    return fitting.find((each) => each === this.chosen) ?? fitting[0];
  }

  /** @param {Library} library */
  choose(library) {
    const editor = this.#editor;
    const { format, layout } = (this.chosen = library);
    editor.queue.add(async () => {
      const { to } = editor.list;
      const gesture = {};
      const isWritten = to.includes(format) || (format === "header" && to.includes("c"));
      if (!isWritten) await editor.state([], { to: [format] }, gesture);
      await (layout ? this.setLayout(layout, gesture) : editor.refresh());
      if (layout && !editor.view?.doubtful) editor.tab = "device";
      if (!layout && editor.tab === "device") editor.tab = "cut";
    });
  }

  /**
   * For a job: a project has one screen, so this is for all sprites. The one in view gives up a layout of its own.
   * @param {string} layout
   * @param {unknown} gesture
   */
  async setLayout(layout, gesture) {
    const editor = this.#editor;
    await editor.state([], { layout }, gesture);
    await editor.refresh();
    // The second is for a layout that a pattern's section gives it.
    for (const own of [null, layout]) {
      if (!editor.view || editor.view.values.layout === layout) return;
      await editor.state([editor.view.name], { layout: own }, gesture);
      await editor.refresh();
    }
  }

  /** @param {"header" | "pixels"} format */
  async #text(format) {
    const { draft, view } = this.#editor;
    const library = this.#library?.name ?? "";
    return (await ask("code", { draft: draft.text, sprite: view?.name ?? "", format, library })).text;
  }

  /** Changes with whatever may change the code. */
  get #key() {
    const { draft, view, list } = this.#editor;
    const item = list.items.find(({ name }) => name === view?.name);
    return JSON.stringify([draft.text, item?.key, list.art, this.#library?.name, view?.built?.flash]);
  }

  /** @param {"header" | "pixels"} format */
  copy(format) {
    const editor = this.#editor;
    editor.queue.addUnlessRefused(async () => {
      if (!editor.view) return;
      const text = await this.#text(format);
      try {
        await navigator.clipboard.writeText(text);
        tell(`Copied the ${format === "header" ? "C array" : "pixel string"} of ${editor.view.name}`);
      } catch {
        // A page on plain http has no clipboard, and a browser may refuse it anywhere.
        editor.tab = "device";
        this.#shown = this.#key;
        Object.assign(this.#code, { textContent: text, hidden: false });
        getSelection()?.selectAllChildren(this.#code);
        tell("The browser keeps this page from the clipboard. The text is selected: press Ctrl+C", "error");
      }
    });
  }

  #update() {
    const { queue, tab, view } = this.#editor;
    if (queue.isBusy) return;
    const library = this.#library;
    const isForC = !library || library.format === "header";
    this.#select.value = library?.name ?? "";
    Object.assign(element("copy"), { hidden: !isForC, className: library ? "primary" : "" });
    if (tab === "device" && this.#shown === this.#key) return;
    this.#shown = tab === "device" ? this.#key : "";
    this.#code.hidden = tab !== "device" || !isForC || !view?.built;
    if (!this.#code.hidden) queue.add(() => this.#showCode(), "code");
  }

  async #showCode() {
    const isShort = (this.#editor.view?.built?.flash ?? 0) <= mostShownBytes;
    try {
      setText(this.#code, isShort ? await this.#text("header") : "The code is too long to show, but can be copied.");
    } catch (fault) {
      if (!(fault instanceof Refusal)) throw fault;
      setText(this.#code, inOwnWords(fault.message));
    }
  }
}
