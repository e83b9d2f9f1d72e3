/** @import { Rect } from "../../shared/types.js" */
/** @import { Editor } from "../model/editor.js" */
/** @import { Playback } from "../playback.js" */
/** @import { Pair, Plain } from "../types.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Grip, Pointer } from "./viewport.js" */
import { unusedName } from "../model/names.js";
import { colours } from "./pen.js";
import { arrowOf, between, cornersOf, holdOf, nudged, pair } from "./rectangles.js";

/** Places the pivot and the boxes on the frame, while it plays. */
export class FrameTool {
  hint =
    "Click to place the pivot. Drag to draw, move or resize a box. Arrows move what is chosen; Shift resizes; [ and ] choose.";

  /** The name of a box; empty for the pivot. */
  chosen = "";

  #editor;
  #playback;

  /** @type {{name: string, rect: Rect} | null} */
  #box = null;

  /** @type {Pair | null} */
  #pivot = null;

  /**
   * @param {Editor} editor it is used only while that has a sprite with frames
   * @param {Playback} playback
   */
  constructor(editor, playback) {
    this.#editor = editor;
    this.#playback = playback;
  }

  get #plain() {
    return /** @type {Plain} */ (this.#editor.view?.plain);
  }

  get size() {
    return this.#plain.frames;
  }

  /** Of the frame in view. */
  get geometry() {
    const { geometry } = this.#plain;
    return geometry[this.#playback.cell] ?? geometry[0];
  }

  get chosenBox() {
    return this.geometry.boxes.find(({ name }) => name === this.chosen);
  }

  moment() {
    return this.#playback.cell;
  }

  /** @param {Pen} pen */
  paint(pen) {
    const { frames } = this.#plain;
    const { pivot, boxes } = this.geometry;
    pen.frame(frames, Math.min(this.#playback.cell, frames.count - 1), [0, 0]);
    for (const { name, rect } of [
      ...boxes.filter((box) => box.name !== this.#box?.name),
      ...(this.#box ? [this.#box] : []),
    ]) {
      const colour = name === this.chosen ? colours.chosen : colours.cell;
      pen.outline([rect], colour, 2);
      pen.label(name, rect, colour);
      if (name === this.chosen) for (const corner of cornersOf(rect).slice(1)) pen.handle(corner, colour);
    }
    const at = this.#pivot ?? (pivot && [pivot.x, pivot.y]);
    if (!at) return;
    pen.outline(
      [
        [at[0], 0, 0, frames.h],
        [0, at[1], frames.w, 0],
      ],
      colours.fault,
    );
    pen.handle([at[0], at[1]], colours.fault, "round");
  }

  cancel() {
    this.#box = this.#pivot = null;
  }

  /** @param {() => unknown} make the value of "pivot" */
  setPivot(make) {
    this.chosen = "";
    this.#editor.set(
      ({ name }) => [name],
      () => ({ pivot: make() }),
    );
  }

  /** @param {Rect} [rect] by default, the whole frame */
  addBox(rect) {
    this.#editor.changeBox(() => {
      this.chosen = unusedName(
        "box",
        this.geometry.boxes.map(({ name }) => name),
      );
      return { name: this.chosen, old_name: "", value: rect ?? [0, 0, this.size.w, this.size.h] };
    });
  }

  /**
   * @param {(rect: Rect) => Rect | null} change null removes it
   * @param {unknown} gesture
   */
  changeChosenBox(change, gesture = null) {
    this.#editor.changeBox(() => {
      const box = this.chosenBox;
      return box ? { name: box.name, old_name: box.name, value: change(box.rect) } : null;
    }, gesture);
  }

  /**
   * @param {Pointer} pointer
   * @returns {Grip}
   */
  grip(pointer) {
    const { pivot, boxes } = this.geometry;
    const rounded = (/** @type {Pointer} */ { at }) => pair((i) => Math.round(at[i]));
    const dropWith = (/** @type {() => void} */ finish) => () => {
      finish();
      this.#editor.queue.add(() => this.cancel());
    };
    if (pivot && Math.hypot(pivot.x - pointer.at[0], pivot.y - pointer.at[1]) <= 1.5 * pointer.reach) {
      const drop = dropWith(() => {
        const at = this.#pivot;
        this.setPivot(() => at);
      });
      return { cursor: "move", hint: "Drag the pivot.", move: (to) => (this.#pivot = rounded(to)), drop };
    }
    const click = () => this.setPivot(() => rounded(pointer));
    const holds = boxes.map(({ name, rect }) => ({ name, hold: holdOf(rect, pointer) }));
    const { name = "", hold = null } =
      holds.find((each) => each.hold && each.name === this.chosen) ??
      holds.find((each) => each.hold && each.hold.cursor !== "move") ??
      {};
    return {
      cursor: hold?.cursor ?? "crosshair",
      click: hold && hold.cursor !== "move" ? () => this.#choose(name) : click,
      move: ({ at }) => {
        this.chosen = name;
        this.#box = { name, rect: hold?.dragged(at) ?? between(pointer.at, at) };
      },
      drop: dropWith(() => {
        const rect = this.#box?.rect;
        if (rect) hold ? this.changeChosenBox(() => rect) : this.addBox(rect);
      }),
    };
  }

  /** @param {string} name */
  #choose(name) {
    this.chosen = name;
    this.#editor.notify();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const arrow = arrowOf(event);
    const names = ["", ...this.geometry.boxes.map(({ name }) => name)];
    if (event.key === "[" || event.key === "]") {
      this.#choose(names.at((names.indexOf(this.chosen) + (event.key === "]" ? 1 : -1)) % names.length) ?? "");
    } else if (event.key === "i") {
      this.addBox();
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.chosenBox ? this.changeChosenBox(() => null) : this.setPivot(() => null);
    } else if (!arrow || (event.repeat && this.#editor.queue.isBusy)) {
      return Boolean(arrow);
    } else if (this.chosenBox) {
      this.changeChosenBox((rect) => nudged(rect, arrow, event.shiftKey));
    } else {
      this.setPivot(() => {
        const { x, y } = this.geometry.pivot ?? { x: this.size.w >> 1, y: this.size.h >> 1 };
        return [x + arrow[0], y + arrow[1]];
      });
    }
    return true;
  }
}
