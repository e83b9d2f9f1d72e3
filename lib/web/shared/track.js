/** @import { Timeline } from "./timeline.js" */
import { create, fill } from "./dom.js";

const digitWidth = 8;
const labelMargin = 6;

/** One cycle as a bar, with a block for each entry. A slider lies over it. */
export class Track {
  #blocks = create("div", { id: "stretches" });
  #labels = create("div", { id: "frame-numbers" });
  #cursor = create("div", { className: "cursor" });
  #scrub = create("input", { id: "scrub", type: "range", min: "0", ariaLabel: "Timeline" });
  #first = -1;
  #from = 0;
  #place = -1;

  /** @type {Map<number, string>} */
  #marks = new Map();

  root = create("div", { className: "track" }, this.#blocks, this.#labels, this.#cursor, this.#scrub);

  /** @param {(ms: number) => void} seek */
  constructor(seek) {
    this.#scrub.oninput = () => seek(this.#from + this.#scrub.valueAsNumber);
    new ResizeObserver(() => (this.#first = -1)).observe(this.root);
  }

  /**
   * Call it when the timeline changes.
   * @param {Map<number, string>} marks a class for the blocks of some frames
   */
  reset(marks) {
    [this.#marks, this.#first] = [marks, -1];
  }

  /**
   * @param {Timeline} timeline
   * @param {number} ms
   */
  draw(timeline, ms) {
    const place = timeline.placeAt(ms);
    const { first, from, to } = timeline.cycleOf(place);
    if (first !== this.#first) this.#layOut(timeline, first);
    const within = timeline.wrap(ms) - from;
    this.#scrub.valueAsNumber = within;
    this.#cursor.style.left = `${(100 * within) / (to - from)}%`;
    if (place === this.#place) return;
    this.#place = place;
    this.#scrub.ariaValueText = `frame ${timeline.frameOf(place)}`;
    this.#blocks.querySelector(".current")?.classList.remove("current");
    this.#blocks.children[place - first].classList.add("current");
  }

  /**
   * @param {Timeline} timeline
   * @param {number} first
   */
  #layOut(timeline, first) {
    const { from, to } = timeline.cycleOf(first);
    const width = this.root.clientWidth;
    /** @type {HTMLElement[]} */
    const labels = [];
    let labelledUpTo = -labelMargin;
    const blocks = timeline.animation.cycle.map((frame, entry) => {
      const [start, end] = [0, 1].map((i) => (timeline.starts[first + entry + i] - from) / (to - from));
      const block = create("div", { className: this.#marks.get(frame) ?? "" });
      block.dataset.frame = String(frame);
      block.classList.toggle("has-events", entry in timeline.animation.events);
      block.style.width = `${100 * (end - start)}%`;
      // A number is left out if it would touch the one before it, or pass an end.
      const [middle, half] = [((start + end) / 2) * width, (String(frame).length * digitWidth) / 2];
      if (end > start && middle - half >= labelledUpTo + labelMargin && middle + half <= width) {
        labelledUpTo = middle + half;
        labels.push(create("span", {}, String(frame)));
        labels[labels.length - 1].style.left = `${middle}px`;
      }
      return block;
    });
    fill(this.#blocks, blocks);
    fill(this.#labels, labels);
    this.#blocks.classList.toggle("dense", width < 4 * blocks.length);
    this.#scrub.max = String(to - from - 1);
    [this.#first, this.#from, this.#place] = [first, from, -1];
  }
}
