/** @import { Rect } from "../../shared/types.js" */
/** @import { Editor } from "../model/editor.js" */
/** @import { Playback } from "../playback.js" */
/** @import { Pair } from "../types.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Grip, Pointer, Viewport } from "./viewport.js" */
import { unusedName } from "../model/names.js";
import { colours } from "./pen.js";
import { arrowOf, contains } from "./rectangles.js";
import { SheetTool } from "./sheet_tool.js";

/** @param {number[]} cells */
const entriesOf = (cells) => cells.map((frame) => ({ frame, hold: 1, events: [] }));

/** Makes animations of the cells that are clicked or dragged over. */
export class CellsTool extends SheetTool {
  hint =
    "Drag over cells for a new animation. Click adds or removes one; Shift appends. By key: arrows, Shift+arrows, Enter.";

  /** Called as soon as a new animation is asked for, so that its name can be typed at once. */
  onNew = () => {};

  #playback;
  #viewport;
  #cursor = 0;

  /** @type {number | null} */
  #anchor = null;

  /**
   * @param {Editor} editor
   * @param {Playback} playback
   * @param {Viewport} viewport
   */
  constructor(editor, playback, viewport) {
    super(editor);
    this.#playback = playback;
    this.#viewport = viewport;
  }

  moment() {
    return this.#playback.cell;
  }

  /** From the anchor to the cursor: down a column if both are in one, and otherwise as text is chosen. */
  get #range() {
    const { cells } = this.sheet;
    const to = Math.min(this.#cursor, cells.length - 1);
    const from = Math.min(this.#anchor ?? to, cells.length - 1);
    const between = Array.from({ length: Math.abs(to - from) + 1 }, (_, i) => from + Math.sign(to - from) * i);
    if (!cells.length) return [];
    // Islands are seldom in line, so two are in one column if they share over half of the narrower one's width.
    const areInColumn = (/** @type {Rect} */ a, /** @type {Rect} */ b) =>
      2 * (Math.min(a[0] + a[2], b[0] + b[2]) - Math.max(a[0], b[0])) > Math.min(a[2], b[2]);
    const ends = [cells[from], cells[to]];
    if (!areInColumn(ends[0], ends[1])) return between;
    return between.filter((index) => ends.some((end) => areInColumn(cells[index], end)));
  }

  /** @param {Pen} pen */
  paint(pen) {
    const { cells } = this.sheet;
    const { animation } = this.editor;
    const isChoosing = this.#anchor !== null;
    const played = isChoosing
      ? this.#range
      : animation && !animation.implied
        ? animation.entries.map(({ frame }) => frame)
        : [];
    /** @type {Map<number, number[]>} */
    const places = new Map();
    played.forEach(
      (cell, entry) => cell in cells && places.set(cell, [...(places.get(cell) ?? []).slice(0, 3), entry + 1]),
    );
    this.sheet.paint(pen);
    if (places.size)
      pen.fill(
        cells.filter((_, index) => !places.has(index)),
        "#13151c60",
      );
    pen.outline(cells, colours.cell);
    this.paintNumbers(pen, cells);
    pen.outline(
      [...places.keys()].map((index) => cells[index]),
      colours.chosen,
      2,
    );
    for (const [index, entries] of places) pen.label(entries.join(), cells[index], colours.chosen, true);
    if (!isChoosing && places.has(this.#playback.cell)) pen.outline([cells[this.#playback.cell]], "#ffffff", 2);
    if (this.#viewport.canvas.matches(":focus-visible") && cells[this.#cursor])
      pen.outline([cells[this.#cursor]], colours.rival, 3);
  }

  cancel() {
    this.#anchor = null;
  }

  /**
   * For a job.
   * @param {number[]} cells
   */
  async addAnimation(cells = this.#range) {
    const { animations = [], broken = [] } = this.view.plain ?? {};
    const name = unusedName("animation", [...animations.map((each) => each.name), ...broken]);
    await this.editor.changeAnimation(() => ({ name, entries: entriesOf(cells) }), { isNew: true });
  }

  /** @param {boolean} appends */
  #finish(appends) {
    const cells = this.#range;
    const { editor } = this;
    this.cancel();
    if (!cells.length) return;
    const isNew = () => editor.animation?.implied || (cells.length > 1 && !appends);
    if (isNew()) this.onNew();
    // Whether there is an animation to add to is known only once the clicks before this one are done.
    editor.queue.add(() => {
      if (isNew()) return this.addAnimation(cells);
      return editor.changeAnimation(({ entries }) => {
        const last = appends ? -1 : entries.findLastIndex(({ frame }) => frame === cells[0]);
        return { entries: last < 0 ? [...entries, ...entriesOf(cells)] : entries.toSpliced(last, 1) };
      });
    });
  }

  /**
   * @param {Pointer} pointer
   * @returns {Grip | null}
   */
  grip({ at, shift }) {
    const cellAt = (/** @type {Pair} */ place) => this.sheet.cells.findIndex((cell) => contains(cell, place));
    const first = cellAt(at);
    if (first < 0) return null;
    const click = () => {
      [this.#anchor, this.#cursor] = [null, first];
      this.#finish(shift);
    };
    const move = (/** @type {Pointer} */ to) => {
      if (this.#anchor === null) this.#anchor = this.#cursor = first;
      if (cellAt(to.at) >= 0) this.#cursor = cellAt(to.at);
    };
    return { cursor: "cell", click, move, drop: () => this.#finish(shift) };
  }

  /** @param {Pair} arrow */
  #neighbour([across, down]) {
    const { cells } = this.sheet;
    const from = Math.min(this.#cursor, cells.length - 1);
    if (across) return Math.max(0, Math.min(cells.length - 1, from + across));
    const [x, y, w, h] = cells[from];
    const distances = cells.map(([left, top, width, height]) => {
      const ahead = down * (top + height / 2 - y - h / 2);
      return ahead > h / 2 ? ahead + 2 * Math.abs(left + width / 2 - x - w / 2) : Infinity;
    });
    const least = distances.reduce((a, b) => Math.min(a, b));
    return least === Infinity ? from : distances.indexOf(least);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const arrow = arrowOf(event);
    if (arrow && this.sheet.cells.length) {
      this.#anchor = event.shiftKey ? (this.#anchor ?? this.#cursor) : null;
      this.#cursor = this.#neighbour(arrow);
      this.#viewport.reveal(this.sheet.cells[this.#cursor]);
    } else if (event.key === "Enter") {
      this.#finish(event.shiftKey);
    } else if (event.key === "Escape" && this.#anchor !== null) {
      this.cancel();
    } else {
      return false;
    }
    return true;
  }
}
