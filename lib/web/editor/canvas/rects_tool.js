/** @import { Rect } from "../../shared/types.js" */
/** @import { Editor } from "../model/editor.js" */
/** @import { RectEdits } from "../model/rect_edits.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Grip, Pointer, Viewport } from "./viewport.js" */
import { colours } from "./pen.js";
import { arrowOf, between, clipped, contains, cornersOf, holdOf, nudged, overlap } from "./rectangles.js";
import { SheetTool } from "./sheet_tool.js";

/** Chooses, draws, moves, merges and splits the rectangles of a sheet that has no grid. */
export class RectsTool extends SheetTool {
  hint =
    "Drag to draw, move or resize. Shift chooses several, and M merges them. Alt+click splits. [ and ] choose by key.";

  #edits;
  #viewport;

  /** @type {{index: number, rect: Rect} | null} */
  #dragged = null;

  /**
   * @param {Editor} editor
   * @param {RectEdits} edits
   * @param {Viewport} viewport
   */
  constructor(editor, edits, viewport) {
    super(editor);
    this.#edits = edits;
    this.#viewport = viewport;
  }

  /** @param {Pen} pen */
  paint(pen) {
    const { cells, region } = this.view.cut;
    const dragged = this.#dragged;
    const chosen = this.#edits.chosen.map((index) => (index === dragged?.index ? dragged.rect : cells[index]));
    this.sheet.paint(pen);
    if (region) pen.shadeAround(this.sheet.bounds, [region]);
    pen.fill(chosen, `${colours.chosen}30`);
    pen.outline(
      cells.filter((_, index) => index !== dragged?.index),
      colours.cell,
    );
    this.paintNumbers(pen, cells);
    pen.outline(dragged ? [...chosen, dragged.rect] : chosen, colours.chosen, 2);
    if (chosen.length === 1 && Math.min(chosen[0][2], chosen[0][3]) * pen.zoom > 24)
      for (const corner of cornersOf(chosen[0])) pen.handle(corner, colours.chosen);
  }

  cancel() {
    this.#dragged = null;
  }

  /** @param {number[]} indexes */
  #choose(indexes) {
    this.#edits.chosen = indexes;
    this.editor.notify();
  }

  /**
   * @param {number} index of the cell that the drag changes, or -1
   * @param {(to: Pointer) => Rect} shape
   * @param {(rect: Rect) => void} finish
   */
  #dragging(index, shape, finish) {
    return {
      move: (/** @type {Pointer} */ to) => {
        if (index >= 0) this.#edits.chosen = [index];
        this.#dragged = { index, rect: shape(to) };
      },
      drop: () => {
        if (this.#dragged) finish(this.#dragged.rect);
        this.editor.queue.add(() => this.cancel());
      },
    };
  }

  /**
   * @param {Pointer} pointer
   * @returns {Grip}
   */
  grip(pointer) {
    const { cells, area } = this.view.cut;
    const edits = this.#edits;
    const { chosen } = edits;
    const areaOf = (/** @type {number} */ index) => cells[index][2] * cells[index][3];
    // The smallest, or one that lies within another could not be reached.
    const [under = -1] = [...cells.keys()]
      .filter((index) => contains(cells[index], pointer.at))
      .sort((a, b) => areaOf(a) - areaOf(b));
    const box = (/** @type {Pointer} */ to) => clipped(between(pointer.at, to.at), area);
    if (pointer.shift) {
      const touched = (/** @type {Rect} */ rect) => [...cells.keys()].filter((index) => overlap(cells[index], rect));
      return {
        cursor: "copy",
        click: () =>
          this.#choose(
            chosen.includes(under) || under < 0 ? chosen.filter((index) => index !== under) : [...chosen, under],
          ),
        ...this.#dragging(-1, box, (rect) => this.#choose([...new Set([...chosen, ...touched(rect)])])),
      };
    }
    if (pointer.alt && under >= 0) {
      const axis = Number(cells[under][3] > cells[under][2]);
      const click = () => {
        edits.chosen = [under];
        edits.split(axis, pointer.at[axis]);
      };
      return { cursor: axis ? "row-resize" : "col-resize", hint: "Click to split it here.", click };
    }
    const resizing = chosen.length === 1 ? holdOf(cells[chosen[0]], pointer, area) : null;
    const index = resizing && resizing.cursor !== "move" ? chosen[0] : under;
    const hold = index < 0 ? null : holdOf(cells[index], pointer, area);
    const click = () => this.#choose(under < 0 ? [] : [under]);
    if (!hold) return { cursor: "crosshair", click, ...this.#dragging(-1, box, (rect) => edits.add(rect)) };
    const finish = (/** @type {Rect} */ rect) => edits.editChosen((piece) => [{ ...piece, rect }]);
    return { cursor: hold.cursor, click, ...this.#dragging(index, ({ at }) => hold.dragged(at), finish) };
  }

  /**
   * @param {1 | -1} direction
   * @param {boolean} adds
   */
  #step(direction, adds) {
    this.editor.queue.add(() => {
      const { cells } = this.view.cut;
      const { chosen } = this.#edits;
      const next = ((chosen.at(-1) ?? (direction > 0 ? -1 : 0)) + direction + cells.length) % cells.length;
      if (!cells[next]) return;
      this.#edits.chosen = [...(adds ? chosen.filter((index) => index !== next) : []), next];
      this.#viewport.reveal(cells[next]);
    });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const edits = this.#edits;
    const arrow = arrowOf(event);
    /** @type {Record<string, () => void>} */
    const actions = {
      "[": () => this.#step(-1, false),
      "]": () => this.#step(1, false),
      "{": () => this.#step(-1, true),
      "}": () => this.#step(1, true),
      m: () => edits.merge(),
      x: () => edits.split(0),
      y: () => edits.split(1),
      i: () => edits.add(),
      Delete: () => edits.remove(),
      Backspace: () => edits.remove(),
    };
    if (!arrow) actions[event.key]?.();
    else if (!(event.repeat && this.editor.queue.isBusy))
      edits.editChosen((piece, { area }) => [{ ...piece, rect: nudged(piece.rect, arrow, event.shiftKey, area) }]);
    return Boolean(arrow) || event.key in actions;
  }
}
