/** @import { Editor } from "../model/editor.js" */
/** @import { Playback } from "../playback.js" */
/** @import { Built, Pair } from "../types.js" */
/** @import { Pen } from "./pen.js" */

/** Shows the frame in colour beside what the device makes of it. */
export class DeviceTool {
  hint = "The art, and the same frame read back from the bytes that a build writes.";

  #editor;
  #playback;

  /**
   * @param {Editor} editor it is used only while that has a sprite that builds
   * @param {Playback} playback
   */
  constructor(editor, playback) {
    this.#editor = editor;
    this.#playback = playback;
  }

  get #built() {
    return /** @type {Built} */ (this.#editor.view?.built);
  }

  /** @returns {Pair} */
  get #second() {
    const { w, h } = this.#built.frames;
    return w > 1.5 * h ? [0, h + Math.ceil(h / 12)] : [w + Math.ceil(w / 12), 0];
  }

  get size() {
    const { w, h } = this.#built.frames;
    return { w: w + this.#second[0], h: h + this.#second[1] };
  }

  moment() {
    return this.#playback.frame;
  }

  /** @param {Pen} pen */
  paint(pen) {
    const { frames, device } = this.#built;
    pen.frame(frames, this.#playback.frame, [0, 0]);
    pen.frame(device, this.#playback.frame, this.#second);
  }
}
