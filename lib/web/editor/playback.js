/** @import { Editor } from "./model/editor.js" */
/** @import { Built } from "./types.js" */
import { Clock } from "../shared/clock.js";
import { element, setText } from "../shared/dom.js";
import { marksOf } from "../shared/findings.js";
import { FrameView } from "../shared/frame_view.js";
import { Player } from "../shared/player.js";
import { timelineOf } from "../shared/timeline.js";
import { zoomToFit } from "../shared/zoom.js";

/** What plays once starts again after this rest, or an edit to it could not be watched. */
const restMs = 700;

/** Plays the chosen animation as a build would write it, in colour and as the device shows it. */
export class Playback {
  clock = new Clock();
  player = new Player(element("controls"), this.clock);

  /** As built. */
  frame = 0;

  /** Of the chosen animation, and the cell that it shows. */
  entry = 0;
  cell = 0;

  #editor;
  #colour = new FrameView({ id: "colour-view", className: "backdrop" });
  #device = new FrameView({ id: "device-view" });
  #shown = "";

  /** @type {Built | null} */
  #built = null;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    element("colour").append(this.#colour.canvas);
    element("device").append(this.#device.canvas);
    new ResizeObserver(() => this.#layOut()).observe(element("colour"));
  }

  /** @param {number} entry */
  pauseOn(entry) {
    this.clock.pauseAt(this.player.timeline?.starts[entry] ?? 0);
  }

  update() {
    const { view, animation } = this.#editor;
    const built = view?.built ?? null;
    const played = built?.animations.find(({ name }) => name === animation?.name) ?? built?.animations[0];
    const shown = JSON.stringify([view?.name, played?.name]);
    element("playing").hidden = !built;
    if (built === this.#built && shown === this.#shown) return;
    if (shown !== this.#shown) this.clock.set(0, false);
    [this.#built, this.#shown, this.player.timeline] = [built, shown, null];
    if (!view || !built || !played) return;
    this.player.show(timelineOf(played), marksOf(view.findings));
    element("controls").hidden = built.frames.count < 2;
    setText(element("summary"), built.frames.count < 2 ? "" : `${played.name}: ${played.summary}`);
    setText(element("size"), `${built.frames.w}x${built.frames.h}`);
    setText(element("layout"), built.layout);
    this.#layOut();
  }

  #layOut() {
    if (!this.#built) return;
    const { clientWidth: w, clientHeight: h } = element("colour");
    const zoom = zoomToFit(this.#built.frames, { w, h });
    this.#colour.set(this.#built.frames, zoom);
    this.#device.set(this.#built.device, zoom);
  }

  /** @param {number} time of this repaint */
  draw(time) {
    const { clock, player } = this;
    const { timeline } = player;
    const { animation } = this.#editor;
    clock.advance(time);
    if (timeline?.animation.once && !clock.paused && clock.ms > timeline.length + restMs) clock.set(0, false);
    const place = timeline?.placeAt(clock.ms) ?? 0;
    this.entry = animation?.order[place % animation.order.length] ?? 0;
    this.cell = animation?.entries[this.entry].frame ?? 0;
    if (!timeline) return;
    this.frame = timeline.frameOf(place);
    player.draw();
    this.#colour.draw(this.frame);
    this.#device.draw(this.frame);
  }
}
