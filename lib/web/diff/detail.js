/** @import { Clock } from "../shared/clock.js" */
/** @import { Frames, Sprite } from "../shared/types.js" */
/** @import { Item } from "./items.js" */
import { create, element, fill, setText, wrappable } from "../shared/dom.js";
import { FrameView } from "../shared/frame_view.js";
import { geometryMarks } from "../shared/geometry.js";
import { Player } from "../shared/player.js";
import { fitStage } from "../shared/stage.js";

/** One picture on the stage, over its caption. */
class Figure {
  #root;
  #label;
  #view;
  #geometry = create("div", { className: "geometry" });
  #caption = create("figcaption");
  #frame = -1;

  /**
   * @param {string} id
   * @param {string} label
   */
  constructor(id, label) {
    this.#root = element(id);
    this.#label = label;
    this.#view = new FrameView({ id: `${id}-view`, className: "backdrop" });
    this.#root.append(create("div", { className: "placed" }, this.#view.canvas, this.#geometry), this.#caption);
  }

  /** @param {boolean} isShown */
  set isShown(isShown) {
    this.#root.hidden = !isShown;
  }

  /**
   * @param {Frames | null | undefined} frames
   * @param {number} zoom
   */
  set(frames, zoom) {
    this.#frame = -1;
    if (frames) this.#view.set(frames, zoom);
  }

  /**
   * @param {number} frame
   * @param {Sprite} [sprite] for its pivot and boxes
   */
  draw(frame, sprite) {
    this.#view.draw(frame);
    if (frame === this.#frame) return;
    this.#frame = frame;
    setText(this.#caption, sprite ? `${this.#label}, ${frame}` : this.#label);
    fill(this.#geometry, sprite ? geometryMarks(sprite, frame) : []);
  }
}

/** Plays both sides of the chosen animation by one clock, each with its own timing. */
export class Detail {
  #clock;
  #before = new Figure("before", "Before");
  #after = new Figure("after", "After");
  #marks = new Figure("marks", "Changed");

  /** @type {Item | null} */
  #item = null;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
    this.player = new Player(element("controls"), clock);
  }

  /** @param {Item} item */
  show(item) {
    const { before, after, changes, status } = (this.#item = item);
    document.title = `${item.title} · celmill diff`;
    fill(element("title"), [create("span", {}, ...wrappable(item.title))]);
    const ofLatest = changes.filter(({ kind }) => (kind === "frames-removed") === !after);
    const rows = changes.map((change) => {
      const frames = new Set(ofLatest.includes(change) ? change.frames : []);
      const frame = item.latest.timeline.animation.cycle.find((each) => frames.has(each)) ?? null;
      const onclick = () => this.player.goTo(frame);
      const look = { className: `finding ${status}`, disabled: frame === null, onclick };
      return create("li", {}, create("button", look, change.text));
    });
    fill(element("changes"), rows);
    const facts = Object.entries({ Before: before, After: after }).flatMap(([label, side]) => {
      if (!side) return [];
      const { frames, files } = side.sprite;
      const text = `${frames.w}x${frames.h}, ${side.timeline.animation.summary}; ${files[0]}`;
      return [create("dt", {}, label), create("dd", {}, text)];
    });
    fill(element("sides"), facts);
    this.#before.isShown = before !== null;
    this.#after.isShown = after !== null;
    this.#marks.isShown = before !== null && after !== null;
    element("legend").hidden = !before || !after;
    const marks = ofLatest.flatMap(({ frames }) => frames);
    this.player.show(item.latest.timeline, new Map(marks.map((frame) => [frame, "changed"])));
    this.layOut();
  }

  layOut() {
    if (!this.#item) return;
    const { diff, latest } = this.#item;
    const parts = { stage: element("stage"), player: element("playing"), pane: element("detail") };
    const zoom = fitStage(parts, diff.marks ?? latest.sprite.frames);
    this.#before.set(diff.before?.frames, zoom);
    this.#after.set(diff.after?.frames, zoom);
    this.#marks.set(diff.marks, zoom);
  }

  draw() {
    if (!this.#item) return;
    const { before, after } = this.#item;
    const { ms } = this.#clock;
    this.player.draw();
    if (before) this.#before.draw(before.timeline.frameAt(ms), before.sprite);
    if (after) this.#after.draw(after.timeline.frameAt(ms), after.sprite);
    if (before && after) this.#marks.draw(after.timeline.frameAt(ms));
  }
}
