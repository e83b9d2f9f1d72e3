/** @import { Rect } from "../../shared/types.js" */
/** @import { Cut, Grid, Pair } from "../types.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Grip, Pointer } from "./viewport.js" */
import { element, setText } from "../../shared/dom.js";
import { ask } from "../transport.js";
import { colours } from "./pen.js";
import { arrowOf, between, clipped, contains, pair, resizeCursor } from "./rectangles.js";
import { SheetTool } from "./sheet_tool.js";

/**
 * The nearest whole number, unless one of `snaps` is within `reach`.
 * @param {number} value
 * @param {number[]} snaps
 * @param {number} reach
 */
function snapped(value, snaps, reach) {
  const [nearest] = snaps.toSorted((a, b) => Math.abs(a - value) - Math.abs(b - value));
  return Math.abs(nearest - value) <= reach ? nearest : Math.round(value);
}

/** Turns drags and keys into a cell, a margin and a spacing. The library says which cells those make. */
export class GridTool extends SheetTool {
  hint =
    "Drag a box around any one frame, or drag a line. Arrows change the cell; with Shift the margin, with Alt the spacing.";

  /** @type {Grid | null} */
  #dragged = null;

  /** @type {Cut | null} */
  #tried = null;

  /** @type {Rect | null} */
  #drawn = null;

  /** @param {Cut} cut */
  #handles({ area, grid: { cell, margin, spacing }, cells, way }) {
    const corner = pair((i) => area[i] + margin[i]);
    const second = pair((i) => corner[i] + cell[i] + spacing[i]);
    /** @type {Pair[]} */
    const gaps = [
      [second[0], corner[1] + cell[1] / 2],
      [corner[0] + cell[0] / 2, second[1]],
    ];
    const hasGap = (/** @type {number} */ i) => way === "grid" && cells.some((each) => each[i] > cells[0][i]);
    return { corner, far: pair((i) => corner[i] + cell[i]), gaps: gaps.map((at, i) => (hasGap(i) ? at : null)) };
  }

  /** @param {Pen} pen */
  paint(pen) {
    const cut = this.#tried ?? this.view.cut;
    const { corner, far, gaps } = this.#handles({ ...cut, grid: this.#dragged ?? cut.grid });
    this.sheet.paint(pen);
    pen.shadeAround(this.sheet.bounds, cut.cells);
    pen.outline(cut.cells, cut.fault ? colours.fault : colours.cell);
    if (cut.region) pen.outline([cut.region], colours.region, 2);
    if (!this.#dragged) this.paintNumbers(pen, cut.cells);
    if (this.#drawn) return pen.outline([this.#drawn], colours.chosen, 2);
    pen.handle(corner, colours.region);
    for (const at of gaps)
      if (at && cut.grid.cell.every((side) => side * pen.zoom > 20)) pen.handle(at, colours.rival, "round");
    pen.handle(far, colours.chosen);
  }

  cancel() {
    this.#dragged = this.#tried = this.#drawn = null;
  }

  /** @param {Grid} grid */
  #try(grid) {
    if (JSON.stringify(grid) === JSON.stringify(this.#dragged)) return;
    this.#dragged = grid;
    const { editor } = this;
    editor.queue.add(async () => {
      const tried = await ask("try", { draft: editor.draft.text, sprite: this.view.name, values: grid });
      if (!this.#dragged) return;
      this.#tried = tried;
      const facts = `Cell ${grid.cell.join("x")}, margin ${grid.margin}, spacing ${grid.spacing}: ${tried.cells.length} cells`;
      setText(element("hint"), tried.fault?.message ?? facts);
    }, "try");
  }

  /**
   * @param {string} cursor
   * @param {string | undefined} hint
   * @param {(to: Pointer) => Partial<Grid>} change
   * @returns {Grip}
   */
  #gripFor(cursor, hint, change) {
    const { grid } = this.view.cut;
    const drop = () => {
      const dragged = this.#dragged;
      this.editor.setCut(() => dragged);
      this.editor.queue.add(() => this.#dragged === dragged && this.cancel());
    };
    return { cursor, hint, drop, move: (to) => this.#try({ ...grid, ...change(to) }) };
  }

  /**
   * The line under the pointer follows it, so a far one makes a fine change.
   * @param {Pointer} pointer
   */
  #gripOfLines({ at, reach }) {
    const { area, cells, grid, snaps } = this.view.cut;
    const isOnEnd = (/** @type {Rect} */ cell, /** @type {number} */ i) =>
      Math.abs(at[i] - cell[i] - cell[i + 2]) <= Math.min(reach, cell[i + 2] / 5);
    const ends = [0, 1].map((i) => cells.find((cell) => isOnEnd(cell, i)));
    const isCorner = this.#handles(this.view.cut).far.every((far, i) => Math.abs(at[i] - far) <= reach);
    if (!isCorner && !ends[0] && !ends[1]) return null;
    const isHeld = pair((i) => Number(isCorner || Boolean(ends[i])));
    const before = pair((i) =>
      isCorner ? 0 : new Set(cells.map((cell) => cell[i]).filter((start) => start < (ends[i]?.[i] ?? 0))).size,
    );
    return this.#gripFor(resizeCursor(isHeld), "Drag to change the cell.", (to) => ({
      cell: pair((i) => {
        const side = (to.at[i] - area[i] - grid.margin[i] - before[i] * grid.spacing[i]) / (before[i] + 1);
        return isHeld[i] ? Math.max(1, snapped(side, snaps[i], to.reach / 2 / (before[i] + 1))) : grid.cell[i];
      }),
    }));
  }

  /**
   * A box around one frame gives the cell, and a margin that puts a cell there.
   * @param {Pointer} from
   */
  #gripOfBox(from) {
    const { area, grid, snaps } = this.view.cut;
    return this.#gripFor("crosshair", undefined, ({ at, reach }) => {
      const box = (this.#drawn = clipped(between(from.at, at), area));
      const cell = pair((i) => snapped(box[i + 2], snaps[i], reach));
      const margin = pair((i) => {
        const pitch = cell[i] + grid.spacing[i];
        return snapped((box[i] - area[i]) % pitch, [0, grid.margin[i], pitch], reach) % pitch;
      });
      return { cell, margin };
    });
  }

  /**
   * @param {Pointer} pointer
   * @returns {Grip | null}
   */
  grip(pointer) {
    const { at, reach } = pointer;
    const { area, grid } = this.view.cut;
    const { corner, gaps } = this.#handles(this.view.cut);
    const isOn = (/** @type {Pair | null} */ handle) => handle?.every((value, i) => Math.abs(at[i] - value) <= reach);
    const shifted = (/** @type {Pair} */ start, /** @type {Pointer} */ to) =>
      pair((i) => Math.max(0, start[i] + Math.round(to.at[i] - at[i])));
    if (isOn(corner) || pointer.shift)
      return this.#gripFor("move", "Drag to change the margin.", (to) => ({ margin: shifted(grid.margin, to) }));
    const axis = grid.cell.every((side) => side > 3.4 * reach) ? gaps.findIndex(isOn) : -1;
    if (axis >= 0) {
      return this.#gripFor(axis ? "row-resize" : "col-resize", "Drag to change the spacing.", (to) => ({
        spacing: pair((i) => (i === axis ? shifted(grid.spacing, to) : grid.spacing)[i]),
      }));
    }
    if (!contains([area[0] - 4 * reach, area[1] - 4 * reach, area[2] + 8 * reach, area[3] + 8 * reach], at))
      return null;
    return this.#gripOfLines(pointer) ?? this.#gripOfBox(pointer);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const arrow = arrowOf(event);
    if (!arrow) return false;
    const key = event.shiftKey ? "margin" : event.altKey ? "spacing" : "cell";
    if (event.repeat && this.editor.queue.isBusy) return true;
    this.editor.setCut(({ cut: { grid } }) => ({
      ...grid,
      [key]: pair((i) => Math.max(Number(key === "cell"), grid[key][i] + arrow[i])),
    }));
    return true;
  }
}
