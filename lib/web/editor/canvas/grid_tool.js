/** @import { Rect } from "../../shared/types.js" */
/** @import { Cut, Grid, Pair } from "../types.js" */
/** @import { Profile } from "./grid_fit.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Grip, Pointer } from "./viewport.js" */
import { element, plural, setText } from "../../shared/dom.js";
import { picture } from "../../shared/resources.js";
import { ask } from "../transport.js";
import { artOutside, gridOfBox, profilesOf, snappedSide } from "./grid_fit.js";
import { colours } from "./pen.js";
import { arrowOf, between, clipped, contains, moved, pair, resizeCursor } from "./rectangles.js";
import { SheetTool } from "./sheet_tool.js";

/** In CSS pixels. */
const roomForHandles = 24;

/** Turns drags and keys into a cell, a margin and a spacing. The library says which cells those make. */
export class GridTool extends SheetTool {
  hint =
    "Drag a box around any one frame, or a line; Alt stops it snapping. Art in red is in no cell. Arrows change the cell; with Shift the margin, with Alt the spacing.";

  /** @type {Grid | null} */
  #dragged = null;

  /** @type {Cut | null} */
  #tried = null;

  /** @type {Rect | null} */
  #drawn = null;

  /** @type {{of: string, profiles: Profile[]} | null} */
  #measured = null;

  /** Of the part of the sheet that is cut. None until its picture has loaded. */
  get #profiles() {
    const { sheet, cut } = this.view;
    const image = sheet && picture(sheet.picture);
    if (!image) return null;
    const of = `${sheet.picture} ${cut.area}`;
    if (this.#measured?.of !== of) {
      const [x, y, w, h] = cut.area;
      const context = new OffscreenCanvas(w, h).getContext("2d", { willReadFrequently: true });
      if (!context) return null;
      context.drawImage(image, -x, -y);
      this.#measured = { of, profiles: profilesOf(context.getImageData(0, 0, w, h)) };
    }
    return this.#measured.profiles;
  }

  /** @param {Cut} cut */
  #artOutside({ area, cells, grid }) {
    const isCovered = cells.reduce((sum, cell) => sum + cell[2] * cell[3], 0) >= area[2] * area[3];
    const profiles = cells.length && !isCovered && this.#profiles;
    if (!profiles) return [];
    const inArea = cells.map((cell) => moved(cell, [-area[0], -area[1]]));
    return artOutside(inArea, grid.spacing, profiles).map((strip) => moved(strip, [area[0], area[1]]));
  }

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
    pen.fill(this.#artOutside(cut), `${colours.fault}b0`);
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
      const lost = this.#artOutside(tried).length ? ". The art in red is in no cell." : "";
      setText(element("hint"), tried.fault?.message ?? facts + lost);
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
    const { area, cells, grid } = this.view.cut;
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
        if (!isHeld[i] || !this.#profiles) return grid.cell[i];
        const axis = { cell: side, margin: grid.margin[i], spacing: grid.spacing[i] };
        return snappedSide(axis, this.#profiles[i], to.alt ? 0 : to.reach / 2 / (before[i] + 1));
      }),
    }));
  }

  /**
   * A box around one frame gives the whole grid, whatever it was before.
   * @param {Pointer} from
   */
  #gripOfBox(from) {
    const { area } = this.view.cut;
    return this.#gripFor("crosshair", undefined, ({ at, pixel, alt }) => {
      this.#drawn = clipped(between(from.at, at), area);
      const box = moved(this.#drawn, [-area[0], -area[1]]);
      return this.#profiles ? gridOfBox(box, this.#profiles, alt ? 0 : Math.max(1, pixel)) : {};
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
      (this.#drawn || aside > Math.max(1.5 * reach, across / 3) ? box : lines).move?.(to);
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
