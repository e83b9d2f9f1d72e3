// Lays a few views of one sprite out as large as the room allows.
/** @import { Size } from "./types.js" */
import { zoomToFit } from "./zoom.js";

const gap = 12;
const captionHeight = 24;

/** Small art is not blown up past these, in CSS pixels. */
const largest = { w: 768, h: 288 };

/**
 * Puts the stage's figures in a row or in a column, whichever shows them larger, and returns their zoom.
 * The stage takes no more height than leaves all of `player` in view in `pane`.
 * @param {{stage: HTMLElement, player: HTMLElement, pane: HTMLElement}} parts
 * @param {Size} size of the largest view
 * @param {number} scale above 1, the views may outgrow the stage, which then scrolls
 */
export function fitStage({ stage, player, pane }, size, scale = 1) {
  const count = stage.querySelectorAll("figure:not([hidden])").length;
  const height = Math.max(80, pane.clientHeight - (player.offsetHeight - stage.offsetHeight));
  const zoomIn = (/** @type {number} */ columns, /** @type {number} */ rows) =>
    zoomToFit(size, {
      w: scale * Math.min(Math.max(largest.w, size.w), (stage.offsetWidth - gap * (columns - 1)) / columns),
      h: scale * Math.min(Math.max(largest.h, size.h), (height - gap * (rows - 1)) / rows - captionHeight),
    });
  const [inRow, inColumn] = [zoomIn(count, 1), zoomIn(1, count)];
  // A column pushes the findings out of view, so it has to gain much.
  const isColumn = inColumn >= 2 * inRow;
  stage.classList.toggle("column", isColumn);
  stage.style.maxHeight = `${height}px`;
  return isColumn ? inColumn : inRow;
}
