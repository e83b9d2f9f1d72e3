// Finds the grid that a box around one frame means, and the art that a grid leaves out. It needs no browser.
/** @import { Rect } from "../../shared/types.js" */
/** @import { Grid } from "../types.js" */
import { pair } from "./rectangles.js";

/** @typedef {{width: number, height: number, data: Uint8Array | Uint8ClampedArray}} Pixels RGBA, as in `ImageData` */
/** @typedef {{cell: number, margin: number, spacing: number}} Axis a grid in one direction */

/**
 * What each sign counts against a grid; the cheapest grid wins. They were tuned on the corpus and on the labels of
 * "tune". tests/detection/dragging.py measures a change.
 */
const costs = {
  slips: 2.9,
  furtherSlips: 2.3,
  lostArt: 5.5,
  paintedGutter: 0.9,
  cutArt: 3.2,
  unlikeCells: 3.5,
  offPitch: 2.9,
  cuttingLines: 1.5,
  looseEnd: 0.7,
  looseBesideGap: 1,
  remainder: 1.3,
  remainderOfTexture: -1.7,
  trailingSpacing: 0.8,
  noFarMargin: 0.6,
  oddMargin: 1.6,
  spacing: 0.6,
  wideSpacing: 0.4,
  sideNotOfEights: 1.5,
  anyRemainder: 3.6,
  anyGap: 2.2,
  unequalMargins: 3.9,
  unequalSpacings: 3.2,
  oblong: 1.1,
};
const mostSpacing = 16;
const leastAlpha = 16;

/** @param {ArrayLike<number>} values */
function runningSums(values) {
  const sums = new Float64Array(values.length + 1);
  for (let i = 0; i < values.length; i++) sums[i + 1] = sums[i] + values[i];
  return sums;
}

/** What is drawn in each line of a sheet: each column, or each row. */
export class Profile {
  /** @type {Map<number, number>} */
  #unlikeness = new Map();

  /**
   * @param {Uint32Array} colours 0 where nothing is drawn
   * @param {number[]} size the number of lines, and of pixels in each
   * @param {number[]} steps through `colours`, to the next line and along a line
   */
  constructor(colours, [length, depth], [across, along]) {
    this.length = length;
    const counts = () => new Uint32Array(length);
    this.drawn = counts();
    /** Where the drawn pixels of each line start and end. */
    this.from = counts();
    this.to = counts();
    /** How firmly the art of each line is joined to that of the line before. */
    this.joined = counts();
    /** Whether each line repeats the one before, as the gutters of extruded tiles do. */
    this.isCopy = counts();
    const unruled = counts();
    for (let line = 0; line < length; line++) {
      let [drawn, joined, isCopy, isRuled] = [0, 0, line > 0, true];
      for (let i = 0, at = line * across; i < depth; i++, at += along) {
        const colour = colours[at];
        const before = line ? colours[at - across] : 0;
        isCopy &&= colour === before;
        isRuled &&= colour === colours[line * across];
        if (!colour) continue;
        if (!drawn++) this.from[line] = i;
        this.to[line] = i + 1;
        if (before) joined += colour === before ? 2 : 1;
      }
      [this.drawn[line], this.joined[line], this.isCopy[line]] = [drawn, joined, Number(isCopy)];
      unruled[line] = isRuled ? 0 : drawn;
    }
    this.drawnBefore = runningSums(this.drawn);
    this.unruledBefore = runningSums(unruled);
    this.total = Math.max(1, this.drawnBefore[length]);
    this.end = this.drawn.findLastIndex(Boolean) + 1;
    this.meanJoined = Math.max(1, runningSums(this.joined)[length]) / Math.max(1, this.drawn.filter(Boolean).length);
  }

  /**
   * The drawn pixels in the lines between two cells. In a gutter, rules are not art. Nor are copies of the cells'
   * edges, if there is room for one on each side.
   * @param {number} start
   * @param {number} end
   * @param {number} spacing
   */
  artIn(start, end, spacing) {
    if (!spacing) return this.drawnBefore[end] - this.drawnBefore[start];
    while (spacing > 1 && start < end && this.isCopy[start]) start++;
    while (spacing > 1 && start < end && this.isCopy[end]) end--;
    return this.unruledBefore[end] - this.unruledBefore[start];
  }

  /**
   * From 0, if the art repeats at this pitch, to 1.
   * @param {number} pitch
   */
  unlikeness(pitch) {
    if (!this.#unlikeness.has(pitch)) {
      const rise = (/** @type {number} */ line) => this.drawn[line] - (line && this.drawn[line - 1]);
      let [difference, sum] = [0, 0];
      for (let line = pitch; line < this.end; line++) {
        const [here, before] = [rise(line), rise(line - pitch)];
        difference += Math.abs(here - before);
        sum += Math.abs(here) + Math.abs(before);
      }
      this.#unlikeness.set(pitch, sum && difference / sum);
    }
    return this.#unlikeness.get(pitch) ?? 0;
  }
}

/**
 * The columns and the rows. A sheet with no clear pixel is taken to be drawn on the colour of its corner.
 * @param {Pixels} pixels
 */
export function profilesOf({ width, height, data }) {
  const colours = new Uint32Array(data.buffer, data.byteOffset, width * height).slice();
  const isClear = (/** @type {number} */ colour) => colour >>> 24 < leastAlpha;
  const ground = colours.some(isClear) ? 0 : colours[0];
  for (let i = 0; i < colours.length; i++) if (colours[i] === ground || isClear(colours[i])) colours[i] = 0;
  return [new Profile(colours, [width, height], [1, width]), new Profile(colours, [height, width], [width, 1])];
}

/** @param {Partial<Record<keyof typeof costs, number | boolean>>} signs */
function costOf(signs) {
  let cost = 0;
  for (const name in signs) {
    const sign = /** @type {keyof typeof costs} */ (name);
    cost += costs[sign] * Number(signs[sign]);
  }
  return cost;
}

/**
 * How badly a grid suits the art in one direction.
 * @param {Profile} profile
 * @param {Axis} axis
 */
function judged(profile, { cell, margin, spacing }) {
  const { length, drawn, joined } = profile;
  const pitch = cell + spacing;
  let [lost, outside, cut, cutting, lines, end] = [0, 0, 0, 0, 0, 0];
  let [looseStart, looseEnd] = [true, true];
  for (let start = margin; start + cell <= length; start += pitch) {
    lost += profile.artIn(end, start, spacing);
    outside += profile.artIn(end, start, 0);
    if (start > margin && start < profile.end) {
      cut += spacing ? 0 : joined[start];
      cutting += Number(!spacing && joined[start] > Math.min(joined[start - 1], joined[start + 1] ?? 0));
      lines++;
    }
    end = start + cell;
    looseStart &&= !drawn[start];
    looseEnd &&= !drawn[end - 1];
  }
  lost += profile.artIn(end, length, spacing);
  const unlikeness = profile.unlikeness(pitch);
  const likest = Math.min(unlikeness, profile.unlikeness(pitch - 1), profile.unlikeness(pitch + 1));
  const rest = length - end;
  const remainder = ![0, margin, spacing].includes(rest);
  const cost = costOf({
    lostArt: lost / (lost + profile.total / 1000),
    paintedGutter: outside > lost,
    cutArt: Math.sqrt(Math.min(1, cut / Math.max(1, lines) / profile.meanJoined)),
    unlikeCells: Math.sqrt(unlikeness) * Math.min(1, lines / 2),
    offPitch: lines && 1 - (likest + 0.01) / (unlikeness + 0.01),
    cuttingLines: cutting / Math.max(1, lines),
    looseEnd,
    looseBesideGap: margin || spacing ? Number(looseStart) + Number(looseEnd) : 0,
    remainder,
    remainderOfTexture: remainder && Number.isInteger(Math.log2(length)),
    trailingSpacing: rest === spacing && rest > margin,
    noFarMargin: margin > 0 && rest !== margin,
    oddMargin: margin > 0 && margin !== spacing && 2 * margin !== spacing,
    spacing: spacing > 0,
    wideSpacing: Math.log2(Math.max(1, spacing / 2)),
    sideNotOfEights: cell % 8 > 0,
  });
  return { cell, margin, spacing, cost, remainder };
}

/**
 * The whole numbers within `reach` of `value`, and at least the nearest.
 * @param {number} value
 * @param {number} reach
 */
function near(value, reach) {
  const first = Math.min(Math.round(value), Math.ceil(value - reach));
  const last = Math.max(Math.round(value), Math.floor(value + reach));
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
}

/**
 * @template {{cost: number}} T
 * @param {T[]} candidates
 */
const cheapestFirst = (candidates) => candidates.sort((a, b) => a.cost - b.cost);

/**
 * The likeliest grids in one direction that have a cell from about `from` to about `to`.
 * @param {Profile} profile
 * @param {number} from
 * @param {number} to
 * @param {number} slip
 */
function likelyAxes(profile, from, to, slip) {
  const reach = Math.min(3 * slip, Math.max(1, (to - from) / 4), 24);
  const found = [];
  for (const start of near(from, reach)) {
    for (const end of near(to, reach)) {
      if (start < 0 || end <= start || end > profile.length) continue;
      const offs = [start - from, end - to].map((off) => Math.abs(off) / Math.max(1, slip));
      const offCost = costOf({
        slips: offs[0] + offs[1],
        furtherSlips: Math.max(0, offs[0] - 1) + Math.max(0, offs[1] - 1),
      });
      for (let spacing = 0; spacing <= mostSpacing; spacing++) {
        const axis = judged(profile, { cell: end - start, margin: start % (end - start + spacing), spacing });
        axis.cost += offCost;
        found.push(axis);
        // A wider gutter would only take in more of the next figure.
        if (profile.artIn(end, Math.min(end + spacing, profile.length), mostSpacing) > profile.total / 100) break;
      }
    }
  }
  return cheapestFirst(found).slice(0, 30);
}

/**
 * The grid that has a cell at the box, or close to it, and that best suits the figures.
 * @param {Rect} box in whole pixels, within the sheet
 * @param {Profile[]} profiles
 * @param {number} slip how many pixels a side of the box may well be off; with 0, the box is the cell
 * @returns {Grid}
 */
export function gridOfBox(box, profiles, slip) {
  const [columns, rows] = profiles.map((profile, i) => likelyAxes(profile, box[i], box[i] + box[i + 2], slip));
  const grids = columns.flatMap((x) =>
    rows.map((y) => ({
      axes: [x, y],
      cost:
        x.cost +
        y.cost +
        costOf({
          anyRemainder: x.remainder || y.remainder,
          anyGap: x.margin + y.margin + x.spacing + y.spacing > 0,
          unequalMargins: x.margin !== y.margin,
          unequalSpacings: x.spacing !== y.spacing,
          oblong: x.cell !== y.cell,
        }),
    })),
  );
  const { axes } = grids.reduce((best, each) => (each.cost < best.cost ? each : best));
  return {
    cell: pair((i) => axes[i].cell),
    margin: pair((i) => axes[i].margin),
    spacing: pair((i) => axes[i].spacing),
  };
}

/**
 * The side within `reach` of the given one that best suits the figures, with the same margin and spacing.
 * @param {Axis} axis
 * @param {Profile} profile
 * @param {number} reach
 */
export function snappedSide(axis, profile, reach) {
  const sides = near(axis.cell, reach).map((side) => {
    const { cell, cost } = judged(profile, { ...axis, cell: Math.max(1, side) });
    return { cell, cost: cost + (reach && Math.abs(side - axis.cell) / reach) };
  });
  return cheapestFirst(sides)[0].cell;
}

/**
 * The art that is in no cell of a grid, as strips a pixel thick.
 * @param {Rect[]} cells
 * @param {number[]} spacing
 * @param {Profile[]} profiles
 * @returns {Rect[]}
 */
export function artOutside(cells, spacing, profiles) {
  return profiles.flatMap((profile, i) => {
    const spans = new Map(cells.map((cell) => [cell[i], cell[i] + cell[i + 2]])).set(profile.length, 0);
    /** @type {Rect[]} */
    const strips = [];
    let line = 0;
    for (const [start, end] of spans) {
      const holdsArt = profile.artIn(line, start, spacing[i]) > 0;
      for (; holdsArt && line < start; line++) {
        const [from, depth] = [profile.from[line], profile.to[line] - profile.from[line]];
        if (depth) strips.push(i ? [from, line, depth, 1] : [line, from, 1, depth]);
      }
      line = end;
    }
    return strips;
  });
}
