/** @import { Clock } from "../shared/clock.js" */
/** @import { Frames } from "../shared/types.js" */
/** @import { Item } from "./items.js" */
import { create, element, fill, setText, wrappable } from "../shared/dom.js";
import { listFindings, marksOf } from "../shared/findings.js";
import { blockOf, cellOf, FrameView } from "../shared/frame_view.js";
import { frameFacts, geometryMarks, hasGeometry } from "../shared/geometry.js";
import { Player } from "../shared/player.js";
import { SheetView } from "../shared/sheet_view.js";
import { fitStage } from "../shared/stage.js";
import { timelineOf, timingsOf } from "../shared/timeline.js";
import { bytes, data, totalFlash } from "./data.js";

/** @typedef {{screen: number, scale: number, onion: boolean, outlines: boolean}} Options */

/**
 * What `celmill timeline --hz` says of each player, and why the chosen one does so.
 * @param {Item} item
 * @param {number} screen
 */
function showPlayers({ animation }, screen) {
  const { hz, player } = data.screens[screen];
  element("on-screen").hidden = !hz;
  if (!hz) return;
  element("screen-name").textContent = `At ${hz} Hz`;
  element("why").textContent = `The ${player} player ${data.players[player]}.`;
  const rows = data.screens.flatMap((each, index) => {
    const className = index === screen ? "chosen" : "";
    const { summary } = timingsOf(animation)[index];
    return each.hz === hz ? [create("dt", { className }, each.player), create("dd", { className }, summary)] : [];
  });
  fill(element("players"), rows);
}

/** @param {Item} item */
function flashText({ sprite: { flash, layout } }) {
  if (flash === null) return `It is too big for the layout ${layout}.`;
  const own = `${bytes(flash)} bytes of flash as ${layout}`;
  if (data.budget === null) return own;
  return `${own}. All sprites take ${bytes(totalFlash)} of a budget of ${bytes(data.budget)}.`;
}

/**
 * Which frames are in the block that holds this one.
 * @param {Frames} frames
 * @param {number} frame
 */
function blockName({ count, per_block }, frame) {
  if (per_block >= count) return "Frames";
  const first = frame - (frame % per_block);
  const last = Math.min(count, first + per_block) - 1;
  return `${first === last ? `Frame ${first}` : `Frames ${first} to ${last}`}, of ${count} in all`;
}

/** The pane of the chosen animation. */
export class Detail {
  #clock;
  #colour = new FrameView({ id: "colour-view", className: "backdrop" });
  #device = new FrameView({ id: "oled-view" });
  #sheet = new SheetView(element("sheet-frame"), (frame) => this.#goTo(frame));
  #frame = -1;

  /**
   * A frame that the animation does not show. The sheet marks it until time moves on from `ms`.
   * @type {{frame: number, ms: number, isInView: boolean} | null}
   */
  #unplayed = null;

  /** @type {{item: Item, options: Options} | null} */
  #shown = null;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
    this.player = new Player(element("controls"), clock);
    element("colour").prepend(this.#colour.canvas);
    element("device").append(this.#device.canvas);
  }

  /**
   * @param {Item} item
   * @param {Options} options
   */
  show(item, options) {
    const { sprite, animation, findings } = item;
    const { hz, player } = data.screens[options.screen];
    const played = hz ? `. At ${hz} Hz, ${player}: ${timingsOf(animation)[options.screen].summary}` : "";
    if (item !== this.#shown?.item) element("detail").scrollTo(0, 0);
    [this.#shown, this.#frame, this.#unplayed] = [{ item, options }, -1, null];
    document.title = `${animation.title} · celmill preview`;
    fill(element("title"), [create("span", {}, ...wrappable(animation.title))]);
    element("summary").textContent = `${sprite.frames.w}x${sprite.frames.h}, ${animation.summary}${played}`;
    element("layout").textContent = `Device, ${sprite.layout}`;
    element("flash").textContent = flashText(item);
    Object.assign(element("blank"), { textContent: `${sprite.why_blank}.`, hidden: !sprite.why_blank });
    element("outlining").hidden = !hasGeometry(sprite);
    showPlayers(item, options.screen);
    listFindings(element("findings"), findings, (frame) => {
      this.#goTo(frame);
      if (!this.#unplayed) element("detail").scrollTo(0, 0);
    });
    this.player.show(timelineOf(animation, options.screen), marksOf(findings));
    this.layOut();
  }

  layOut() {
    if (!this.#shown) return;
    const { sprite } = this.#shown.item;
    const parts = { stage: element("stage"), player: element("playing"), pane: element("detail") };
    const zoom = fitStage(parts, sprite.frames, this.#shown.options.scale);
    element("scale").textContent = `Art, ${zoom < 1 ? `1/${1 / zoom}` : `${zoom}x`}`;
    this.#colour.set(sprite.frames, zoom);
    this.#device.set(sprite.device, zoom);
    this.#sheet.reset();
  }

  draw() {
    const { timeline } = this.player;
    if (!this.#shown || !timeline) return;
    const { item, options } = this.#shown;
    const place = timeline.placeAt(this.#clock.ms);
    const frame = timeline.frameOf(place);
    /** @type {[number, number][]} */
    const ghosts = [
      [timeline.frameOf(place - 1), 0.35],
      [timeline.frameOf(place + 1), 0.2],
    ];
    this.player.draw();
    this.#colour.draw(frame, options.onion ? ghosts : []);
    this.#device.draw(frame);
    if (this.#unplayed?.ms !== this.#clock.ms) this.#unplayed = null;
    this.#drawSheet(item, this.#unplayed?.frame ?? frame);
    if (frame === this.#frame) return;
    this.#frame = frame;
    fill(element("geometry"), options.outlines ? geometryMarks(item.sprite, frame) : []);
    setText(element("now"), frameFacts(item.sprite, frame));
  }

  /** @param {number} frame */
  #goTo(frame) {
    const start = this.player.timeline?.startOfFrame(frame) ?? null;
    this.#clock.pauseAt(start ?? this.#clock.ms);
    this.#unplayed = start === null ? { frame, ms: this.#clock.ms, isInView: false } : null;
  }

  /**
   * A sprite that has no sheet shows the block that holds the frame.
   * @param {Item} item
   * @param {number} current
   */
  #drawSheet({ sprite: { sheet, frames }, animation, findings }, current) {
    const pictureOf = (/** @type {number} */ frame) => sheet?.picture ?? blockOf(frames, frame);
    const cells = () => {
      const [played, marks] = [new Set(animation.cycle), marksOf(findings)];
      return Array.from({ length: frames.count }, (_, frame) => frame)
        .filter((frame) => pictureOf(frame) === pictureOf(current))
        .map((frame) => ({
          frame,
          rect: sheet?.rects[frame] ?? cellOf(frames, frame),
          className: played.has(frame) ? (marks.get(frame) ?? "") : "unplayed",
        }));
    };
    const outline = this.#sheet.draw(pictureOf(current), cells, current);
    const marked = this.#unplayed ? `. Frame ${current} is marked: this animation does not show it` : "";
    setText(element("sheet-name"), (sheet ? "Sheet" : blockName(frames, current)) + marked);
    if (!outline || this.#unplayed?.isInView !== false) return;
    this.#unplayed.isInView = true;
    outline.scrollIntoView({ block: "center" });
  }
}
