/** @import { Editor } from "./model/editor.js" */
/** @import { Choice, View } from "./types.js" */
import { create, element, fill, plural } from "../shared/dom.js";
import { picture } from "../shared/resources.js";
import { colours, Pen } from "./canvas/pen.js";
import { tell } from "./notices.js";
import { onOneClick } from "./panels/fields.js";

const sketchSize = { w: 132, h: 72 };

/**
 * The sheet with the choice's cells. Of a large sheet it shows the corner, or the cells would be too small to judge.
 * @param {NonNullable<View["sheet"]>} sheet
 * @param {Choice} choice
 * @param {number} zoom in CSS pixels
 */
function sketch(sheet, { cells }, zoom) {
  const scale = zoom * devicePixelRatio;
  const [width, height] = [Math.min(sketchSize.w, sheet.w * zoom), Math.min(sketchSize.h, sheet.h * zoom)];
  const canvas = create("canvas", { className: "backdrop" });
  [canvas.width, canvas.height] = [width, height].map((side) => Math.ceil(side * devicePixelRatio));
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  const pen = new Pen(canvas, scale, [0, 0]);
  pen.picture(picture(sheet.picture), [0, 0, sheet.w, sheet.h], [0, 0]);
  pen.outline(cells, colours.cell);
  return canvas;
}

/** The guess and its rivals, above the sheet. One key settles it, and the next doubtful one comes up. */
export class Question {
  #editor;
  #root = element("question");

  /** @type {View | null} */
  #shown = null;

  /**
   * The one that the pointer or the focus is on, which the sheet then shows.
   * @type {Choice | null}
   */
  considered = null;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /**
   * @param {number} index of the choice
   * @param {boolean} withSimilar
   */
  answer(index, withSimilar) {
    const editor = this.#editor;
    editor.queue.add(async () => {
      const { view } = editor;
      const choice = view?.choices[index];
      if (!view || !choice || editor.tab !== "cut") return;
      const sprites = [view.sheet_name, ...(withSimilar ? choice.similar : [])];
      const place = editor.list.items.findIndex(({ name }) => name === view.name);
      await editor.state(sprites, choice.values);
      await editor.refresh(() => {
        const { items } = editor.list;
        const next = [...items.slice(place), ...items].find(({ doubtful, name }) => doubtful && name !== view.name);
        const done = view.doubtful && !next ? ". No doubtful guess is left" : "";
        tell(`${view.name}${sprites.length > 1 ? ` and ${sprites.length - 1} more` : ""}: ${choice.label}${done}`);
        return view.doubtful ? next?.name : undefined;
      });
    });
  }

  /**
   * @param {View} view
   * @param {Choice} choice
   * @param {number} index
   * @param {number} zoom
   */
  #card({ sheet }, choice, index, zoom) {
    const consider = (/** @type {Choice | null} */ considered) => () => {
      this.considered = considered;
      this.#editor.notify();
    };
    const label = create("span", {}, create("kbd", {}, String(index + 1)), ` ${choice.label}`);
    const one = create("button", { className: "choice", onclick: onOneClick(() => this.answer(index, false)) });
    one.append(...(sheet ? [create("div", { className: "sketch" }, sketch(sheet, choice, zoom))] : []), label);
    const all = create(
      "button",
      {
        className: "similar",
        disabled: !choice.similar.length,
        title: `Shift+${index + 1}: also ${choice.similar.join(", ")}`,
        onclick: onOneClick(() => this.answer(index, true)),
      },
      `and ${choice.similar.length} similar`,
    );
    const card = create(
      "div",
      { onpointermove: () => this.considered === choice || consider(choice)(), onpointerleave: consider(null) },
      one,
      all,
    );
    card.addEventListener("focusin", consider(choice));
    card.addEventListener("focusout", consider(null));
    return card;
  }

  update() {
    const { view, tab, list } = this.#editor;
    this.#root.hidden = tab !== "cut" || !view?.doubtful || !view.choices.length;
    if (view === this.#shown || !view || this.#root.hidden) return;
    [this.#shown, this.considered] = [view, null];
    const { w, h } = view.sheet ?? sketchSize;
    const cells = view.choices.flatMap((choice) => (choice.cells.length > 1 ? [choice.cells[0]] : []));
    const smallest = Math.min(...cells.map((cell) => Math.max(cell[2], cell[3])), Math.max(w, h));
    const fit = Math.max(Math.min(sketchSize.w / w, sketchSize.h / h), 14 / smallest);
    const left = list.items.filter(({ doubtful }) => doubtful).length;
    const words = create(
      "div",
      { className: "asking" },
      create("strong", {}, view.sheet ? "How is it cut?" : "Are these frames?"),
      create("small", {}, `${plural(left, "sprite")} to settle`),
      create("small", {}, create("kbd", {}, "Enter"), " accepts the first"),
      create("small", {}, create("kbd", {}, "Shift"), " adds the similar"),
    );
    const hadFocus = this.#root.contains(document.activeElement);
    const cards = view.choices.map((choice, index) => this.#card(view, choice, index, fit < 1 ? fit : Math.floor(fit)));
    fill(this.#root, [words, ...cards]);
    if (hadFocus) element("list").focus();
  }
}
