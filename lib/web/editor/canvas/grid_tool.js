/** @import { Rect } from "../../shared/types.js" */
/** @import { Cut, Grid, Pair } from "../types.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Grip, Pointer } from "./viewport.js" */
import { element, plural, setText } from "../../shared/dom.js";
import { ask } from "../transport.js";
import { colours } from "./pen.js";
import { arrowOf, between, clipped, contains, pair, resizeCursor } from "./rectangles.js";
import { SheetTool } from "./sheet_tool.js";

/** In CSS pixels. */
const roomForHandles = 24;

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

  /**
   * They are on the middles of edges, since a box around a frame starts at a corner.
   * @param {Cut} cut
   * @param {number} leastSide of a cell that has room for them
   */
  #handles({ area, grid: { cell, margin, spacing }, cells, way }, leastSide) {
    const corner = pair((i) => area[i] + margin[i]);
    const onEdge = (/** @type {number} */ axis, /** @type {number} */ offset) =>
      pair((i) => corner[i] + (i === axis ? offset : cell[i] / 2));
    /** @type {{key: "margin" | "spacing", axis: number, at: Pair}[]} */
    const gaps = [];
    for (const axis of way === "grid" && Math.min(...cell) >= leastSide ? [0, 1] : []) {
      gaps.push({ key: "margin", axis, at: onEdge(axis, 0) });
      if (cells.some((each) => each[axis] > cells[0][axis]))
        gaps.push({ key: "spacing", axis, at: onEdge(axis, cell[axis] + spacing[axis]) });
    }
    return { far: pair((i) => corner[i] + cell[i]), gaps };
  }

  /** @param {Pen} pen */
  paint(pen) {
    const cut = this.#tried ?? this.view.cut;
    const { far, gaps } = this.#handles(
      { ...cut, grid: this.#dragged ?? cut.grid },
      (roomForHandles * devicePixelRatio) / pen.zoom,
    );
    this.sheet.paint(pen);
    pen.shadeAround(this.sheet.bounds, cut.cells);
    pen.outline(cut.cells, cut.fault ? colours.fault : colours.cell);
    if (cut.region) pen.outline([cut.region], colours.region, 2);
    if (!this.#dragged) this.paintNumbers(pen, cut.cells);
    if (this.#drawn) return pen.outline([this.#drawn], colours.chosen, 2);
    for (const { key, at } of gaps) pen.handle(at, key === "margin" ? colours.region : colours.rival, "round");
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
      const facts = `Cell ${grid.cell.join("x")}, margin ${grid.margin}, spacing ${grid.spacing}: ${plural(tried.cells.length, "cell")}`;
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
    const isCorner = this.#handles(this.view.cut, 0).far.every((far, i) => Math.abs(at[i] - far) <= reach);
    if (!isCorner && !ends[0] && !ends[1]) return null;
    // Where two lines cross, a box is meant, unless the handle is there.
    if (!isCorner && ends[0] && ends[1]) return null;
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
    const { gaps } = this.#handles(this.view.cut, roomForHandles * pointer.pixel);
    const shifted = (/** @type {Pair} */ start, /** @type {Pointer} */ to) =>
      pair((i) => Math.max(0, start[i] + Math.round(to.at[i] - at[i])));
    if (pointer.shift)
      return this.#gripFor("move", "Drag to change the margin.", (to) => ({ margin: shifted(grid.margin, to) }));
    const held = gaps.find((gap) => gap.at.every((value, i) => Math.abs(at[i] - value) <= reach));
    if (held) {
      const { key, axis } = held;
      return this.#gripFor(axis ? "row-resize" : "col-resize", `Drag to change the ${key}.`, (to) => ({
        [key]: pair((i) => (i === axis ? shifted(grid[key], to) : grid[key])[i]),
      }));
    }
    if (!contains([area[0] - 4 * reach, area[1] - 4 * reach, area[2] + 8 * reach, area[3] + 8 * reach], at))
      return null;
    const [lines, box] = [this.#gripOfLines(pointer), this.#gripOfBox(pointer)];
    if (!lines || lines.cursor === resizeCursor([1, 1])) return lines ?? box;
    // A box may well start on a line of a wrong grid. It is told by going along that line too.
    const along = Number(lines.cursor === resizeCursor([1, 0]));
    const move = (/** @type {Pointer} */ to) => {
      const [aside, across] = [along, 1 - along].map((i) => Math.abs(to.at[i] - at[i]));
      (this.#drawn || aside > Math.max(3 * reach, across / 3) ? box : lines).move?.(to);
    };
    return { ...lines, move };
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
