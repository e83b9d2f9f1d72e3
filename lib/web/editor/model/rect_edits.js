/** @import { Rect } from "../../shared/types.js" */
/** @import { Cut } from "../types.js" */
/** @import { Editor } from "./editor.js" */
import { around, clipped } from "../canvas/rectangles.js";

/** @typedef {{rect: Rect, name: string, isChosen: boolean}} Piece */

/**
 * The value of "rects", which counts from the region's corner.
 * @param {Piece[]} pieces
 * @param {Rect} area
 * @param {boolean} areNamed
 */
function rectsValue(pieces, area, areNamed) {
  const rects = pieces.map(({ rect: [x, y, w, h] }) => [x - area[0], y - area[1], w, h]);
  if (!areNamed) return rects;
  const names = new Set(pieces.map(({ name }) => name));
  const unusedName = (/** @type {number} */ number) => {
    while (names.has(`part${number}`)) ++number;
    names.add(`part${number}`);
    return `part${number}`;
  };
  return Object.fromEntries(pieces.map(({ name }, index) => [name || unusedName(index), rects[index]]));
}

/** Changes to a sheet's rectangles, and which of them are chosen. The first change to islands writes them down. */
export class RectEdits {
  #editor;
  #sheet = "";

  /** @type {number[]} */
  #chosen = [];

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /** Indexes of cells. */
  get chosen() {
    const { view } = this.#editor;
    return view?.sheet_name === this.#sheet ? this.#chosen.filter((index) => index < view.cut.cells.length) : [];
  }

  set chosen(indexes) {
    [this.#chosen, this.#sheet] = [indexes, this.#editor.view?.sheet_name ?? ""];
  }

  /**
   * @param {(pieces: Piece[], cut: Cut) => Piece[] | null} change
   * @param {{areNamed?: boolean, gesture?: unknown}} options whether each is to be a sprite, if that is to change
   */
  edit(change, { areNamed, gesture = null } = {}) {
    this.#editor.setCut(({ cut }) => {
      const chosen = new Set(this.chosen);
      const before = cut.cells.map((rect, index) => ({
        rect,
        name: cut.names[index] ?? "",
        isChosen: chosen.has(index),
      }));
      const pieces = change(before, cut)?.map((piece) => ({ ...piece, rect: clipped(piece.rect, cut.area) }));
      if (!pieces?.length) return null;
      this.chosen = pieces.flatMap(({ isChosen }, index) => (isChosen ? [index] : []));
      return { rects: rectsValue(pieces, cut.area, areNamed ?? cut.names.length > 0) };
    }, gesture);
  }

  /**
   * @param {(piece: Piece, cut: Cut) => Piece[]} change what each chosen one becomes
   * @param {unknown} gesture
   */
  editChosen(change, gesture = null) {
    this.edit(
      (pieces, cut) =>
        this.chosen.length ? pieces.flatMap((piece) => (piece.isChosen ? change(piece, cut) : piece)) : null,
      { gesture },
    );
  }

  /** @param {Rect} [rect] by default, one beside the last */
  add(rect) {
    this.edit((pieces, { area }) => {
      const [x, y, w, h] = pieces.at(-1)?.rect ?? area;
      /** @type {Rect} */
      const next =
        x + 2 * w <= area[0] + area[2] ? [x + w, y, w, h] : [area[0], Math.min(y + h, area[1] + area[3] - h), w, h];
      return [
        ...pieces.map((piece) => ({ ...piece, isChosen: false })),
        { rect: rect ?? next, name: "", isChosen: true },
      ];
    });
  }

  remove() {
    this.editChosen(() => []);
  }

  merge() {
    this.edit((pieces) => {
      const chosen = pieces.filter(({ isChosen }) => isChosen);
      if (chosen.length < 2) return null;
      const merged = { ...chosen[0], rect: around(chosen.map(({ rect }) => rect)) };
      return pieces.flatMap((piece) => (piece === chosen[0] ? merged : piece.isChosen ? [] : piece));
    });
  }

  /**
   * @param {number} axis 0 parts left from right
   * @param {number} [at] by default, the middle
   */
  split(axis, at) {
    this.editChosen((piece) => {
      const [first, second] = [piece.rect, piece.rect].map((rect) => /** @type {Rect} */ ([...rect]));
      first[axis + 2] = at === undefined ? first[axis + 2] >> 1 : Math.round(at) - first[axis];
      second[axis] += first[axis + 2];
      second[axis + 2] -= first[axis + 2];
      if (first[axis + 2] < 1 || second[axis + 2] < 1) return [piece];
      return [
        { ...piece, rect: first },
        { ...piece, rect: second, name: "" },
      ];
    });
  }

  /** @param {1 | -1} direction of the first chosen one, among the frames */
  reorder(direction) {
    this.edit((pieces) => {
      const [from] = this.chosen;
      return pieces[from + direction]
        ? pieces.with(from, pieces[from + direction]).with(from + direction, pieces[from])
        : null;
    });
  }
}
