/** @import { Clock } from "../shared/clock.js" */
/** @import { Frames, Rect, Size, Sprite } from "../shared/types.js" */
/** @import { Change } from "./data.js" */
/** @import { Item } from "./items.js" */
import { create, element, fill, setText, wrappable } from "../shared/dom.js";
import { FrameView } from "../shared/frame_view.js";
import { fileOf, geometryMarks, placed } from "../shared/geometry.js";
import { Player } from "../shared/player.js";
import { fitStage } from "../shared/stage.js";
import { zoomToFit } from "../shared/zoom.js";

const none = -1;
const labels = ["Before", "After", "Changed"];
const ids = ["before", "after", "marks"];

/** The height is also in page.css. */
const closeUp = { w: 256, h: 128, margin: 4, largestZoom: 8 };

/** One picture on a stage, over its caption. */
class Figure {
  geometry = create("div", { className: "geometry" });
  caption = create("figcaption");

  /** @param {string} id */
  constructor(id) {
    this.root = element(id);
    this.view = new FrameView({ id: `${id}-view`, className: "backdrop" });
    this.root.append(create("div", { className: "placed" }, this.view.canvas, this.geometry), this.caption);
  }

  /** @param {number} frame */
  draw(frame) {
    if (this.root.hidden) return;
    this.root.classList.toggle("absent", frame === none);
    this.view.draw(Math.max(0, frame));
  }
}

/**
 * The zoom at which an area fills a close-up, and the part of the frame that then shows.
 * @param {Rect} area
 * @param {Size} frame
 * @returns {{zoom: number, part: Rect}}
 */
function closeUpOf([x, y, w, h], frame) {
  const room = { w: Math.min(closeUp.w, element("stage").offsetWidth / 3 - 8), h: closeUp.h };
  const fit = zoomToFit({ w: w + closeUp.margin, h: h + closeUp.margin }, room);
  const zoom = Math.min(fit, Math.ceil(closeUp.largestZoom * devicePixelRatio));
  const span = (/** @type {number} */ middle, /** @type {"w" | "h"} */ side) => {
    const length = Math.min(frame[side], Math.floor((room[side] * devicePixelRatio) / zoom));
    return [Math.max(0, Math.min(frame[side] - length, Math.round(middle - length / 2))), length];
  };
  const [[left, width], [top, height]] = [span(x + w / 2, "w"), span(y + h / 2, "h")];
  return { zoom, part: [left, top, width, height] };
}

/**
 * The files that a change is in, if the sprite has several.
 * @param {Sprite | null} sprite
 * @param {number[]} frames
 */
function filesText(sprite, frames) {
  if (!sprite || sprite.files.length === 1) return "";
  const files = [...new Set(frames.map((frame) => fileOf(sprite, frame)))];
  return files.slice(0, 3).join(", ") + (files.length > 3 ? ` and ${files.length - 3} more` : "");
}

/** Plays both sides of the chosen animation, each with its own timing. Paused, it shows a frame and the one it was. */
export class Detail {
  #clock;
  #choose;
  #figures = ids.map((id) => new Figure(id));
  #closeUps = ids.map((id) => new Figure(`close-${id}`));
  #shown = "";

  /** @type {Item | null} */
  #item = null;

  /** @type {(Frames | null | undefined)[]} for each figure */
  #pictures = [];

  /** @type {Rect | undefined} the one in the close-up, if there is a close-up */
  #area;

  /** @type {Set<number>} the old frames that are still there */
  #kept = new Set();

  /**
   * @param {Clock} clock
   * @param {(item: Item) => void} choose
   */
  constructor(clock, choose) {
    this.#clock = clock;
    this.#choose = choose;
    this.player = new Player(element("controls"), clock);
  }

  /** @param {Item} item */
  show(item) {
    const { diff, before, after, changes, status } = (this.#item = item);
    document.title = `${item.title} · celmill diff`;
    fill(element("title"), [create("span", {}, ...wrappable(item.title))]);
    const rows = changes.map((change) => {
      const owner = [item, ...item.siblings].find((each) => each.framesOf(change).length);
      const files = filesText(change.kind === "frames-removed" ? diff.before : diff.after, change.frames);
      const look = {
        className: `finding ${status}`,
        disabled: !owner,
        onclick: () => owner && this.#goTo(owner, change),
      };
      return create("li", {}, create("button", look, change.text, files && create("small", {}, files)));
    });
    fill(element("changes"), rows);
    this.#pictures = [before?.sprite.frames, after?.sprite.frames, before && after && diff.marks];
    this.#kept = new Set(diff.old_of);
    this.#figures.forEach(({ root }, i) => (root.hidden = !this.#pictures[i]));
    element("controls").hidden = [before, after].every((side) => !side || side.timeline.entries === 1);
    element("legend").hidden = !before || !after;
    const marks = changes.flatMap((change) => item.framesOf(change));
    this.player.show(item.latest.timeline, new Map(marks.map((frame) => [frame, after ? "changed" : "removed"])));
    this.layOut();
  }

  /**
   * Goes to the change's first frame, or on to its next frame or area.
   * @param {Item} item
   * @param {Change} change
   */
  #goTo(item, change) {
    const isHere = item === this.#item && this.#clock.paused;
    if (item !== this.#item) this.#choose(item);
    const frames = item.framesOf(change);
    const place = isHere ? frames.indexOf(item.latest.timeline.frameAt(this.#clock.ms)) : none;
    const areas = (place !== none && item.diff.areas[frames[place]]) || [];
    const nextArea = this.#area && areas[areas.indexOf(this.#area) + 1];
    if (nextArea) return this.#zoomTo(nextArea);
    const frame = frames[(place + 1) % frames.length];
    this.player.goTo(frame);
    if (this.#area) this.#zoomTo(item.diff.areas[frame]?.[0] ?? this.#area);
  }

  /** There is a close-up if it would show some area at least twice as large as the stage does. */
  layOut() {
    if (!this.#item) return;
    const { diff, latest } = this.#item;
    const parts = { stage: element("stage"), player: element("playing"), pane: element("detail") };
    const size = this.#pictures[2] ?? latest.sprite.frames;
    const areas = this.#pictures[2] ? latest.timeline.animation.cycle.flatMap((frame) => diff.areas[frame] ?? []) : [];
    element("close-up").hidden = true;
    const plainZoom = fitStage(parts, size);
    const small = areas.find((area) => closeUpOf(area, size).zoom >= 2 * plainZoom);
    element("close-up").hidden = !small;
    this.#zoomTo(small && this.#area && areas.includes(this.#area) ? this.#area : small);
    const zoom = fitStage(parts, size);
    this.#pictures.forEach((frames, i) => frames && this.#figures[i].view.set(frames, zoom));
  }

  /** @param {Rect | undefined} area */
  #zoomTo(area) {
    [this.#area, this.#shown] = [area, ""];
    if (!area || !this.#pictures[2]) return;
    const { zoom, part } = closeUpOf(area, this.#pictures[2]);
    this.#pictures.forEach((frames, i) => frames && this.#closeUps[i].view.set(frames, zoom, part));
    const captions = ["Before, close up", `After, at ${area[0]},${area[1]}`, labels[2]];
    this.#closeUps.forEach(({ caption }, i) => setText(caption, captions[i]));
  }

  draw() {
    if (!this.#item) return;
    const { diff, before, after } = this.#item;
    const { ms, paused } = this.#clock;
    const now = after?.timeline.frameAt(ms) ?? none;
    const was = after && paused ? diff.old_of[now] : (before?.timeline.frameAt(ms) ?? none);
    const frames = [was, now, now];
    this.player.draw();
    if (frames.join() !== this.#shown) this.#describe(this.#item, frames);
    this.#shown = frames.join();
    for (const row of this.#area ? [this.#figures, this.#closeUps] : [this.#figures])
      row.forEach((figure, i) => figure.draw(frames[i]));
  }

  /**
   * Writes the captions and the files, and marks the areas, pivots and boxes.
   * @param {Item} item
   * @param {number[]} frames for each figure
   */
  #describe({ diff, before, after }, frames) {
    const [was, now] = frames;
    const areas = (this.#area && diff.areas[now]) || [];
    if (areas.length && !areas.some((area) => area === this.#area)) this.#zoomTo(areas[0]);
    const fates = [
      diff.after && was !== none && !this.#kept.has(was) ? "removed" : "",
      diff.before && diff.old_of[now] === none ? "added" : "",
    ];
    const facts = this.#figures.flatMap(({ root, caption, geometry }, i) => {
      const [side, frame, picture] = [[before, after][i], frames[i], this.#pictures[i]];
      if (!picture) return [];
      const outlines = areas.map((area) => {
        const className = area === this.#area ? "area chosen" : "area";
        return placed(create("div", { className, onclick: () => this.#zoomTo(area) }), area, picture);
      });
      root.className = fates[i] ?? "";
      fill(geometry, side && frame !== none ? [...geometryMarks(side.sprite, frame), ...outlines] : outlines);
      setText(caption, side ? `${labels[i]}, ${frame === none ? "none" : frame} ${fates[i]}`.trim() : labels[i]);
      if (!side) return [];
      const file = frame === none ? "" : `; ${fileOf(side.sprite, frame)}`;
      return [labels[i], `${picture.w}x${picture.h}, ${side.timeline.animation.summary}${file}`];
    });
    // Text that stays the same is left alone, so that it can be selected.
    const rows = facts.map((text, i) => create(i % 2 ? "dd" : "dt", {}, text));
    if (element("sides").textContent !== facts.join("")) fill(element("sides"), rows);
  }
}
