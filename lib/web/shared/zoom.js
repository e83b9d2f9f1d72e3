// Scaling that keeps pixel art true. A zoom counts the screen's own pixels for each pixel of the art.
/** @import { Size } from "./types.js" */

/**
 * The largest zoom at which `size` fits a `room` of CSS pixels. It is whole, or else a half, a quarter and so on:
 * any other fraction beats against a dither, and shows a pattern that is not there.
 * @param {Size} size
 * @param {Size} room
 */
export function zoomToFit(size, room) {
  const fit = devicePixelRatio * Math.min(Math.max(1, room.w) / size.w, Math.max(1, room.h) / size.h);
  return fit >= 1 ? Math.floor(fit) : 2 ** Math.floor(Math.log2(fit));
}

/**
 * Clears the canvas, and gives it that size.
 * @param {HTMLCanvasElement} canvas
 * @param {number} w
 * @param {number} h
 */
export function cleared(canvas, w, h) {
  if (canvas.width !== w || canvas.height !== h) [canvas.width, canvas.height] = [w, h];
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.clearRect(0, 0, w, h);
  return context;
}

const scratch = [document.createElement("canvas"), document.createElement("canvas")];

/**
 * Shows what `paint` draws at that zoom. Below 1 it is halved in turn, so each pixel is the mean of those it covers.
 * @param {HTMLCanvasElement} canvas
 * @param {Size} size
 * @param {number} zoom from `zoomToFit`
 * @param {(context: CanvasRenderingContext2D) => void} paint
 */
export function paintZoomed(canvas, { w, h }, zoom, paint) {
  const halvings = Math.max(0, Math.round(-Math.log2(zoom)));
  const canvasFor = (/** @type {number} */ step) => (step === halvings ? canvas : scratch[step % 2]);
  paint(cleared(canvasFor(0), w, h));
  for (let step = 1; step <= halvings; ++step) {
    const larger = canvasFor(step - 1);
    const [halfW, halfH] = [larger.width / 2, larger.height / 2];
    cleared(canvasFor(step), Math.ceil(halfW), Math.ceil(halfH)).drawImage(larger, 0, 0, halfW, halfH);
  }
}

/**
 * Gives the canvas the room that `paintZoomed` will fill.
 * @param {HTMLCanvasElement} canvas
 * @param {Size} size
 * @param {number} zoom
 */
export function sizeZoomed(canvas, { w, h }, zoom) {
  canvas.style.width = `${Math.ceil(w * zoom) / devicePixelRatio}px`;
  canvas.style.height = `${Math.ceil(h * zoom) / devicePixelRatio}px`;
}
