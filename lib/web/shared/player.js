/** @import { Clock } from "./clock.js" */
/** @import { Timeline } from "./timeline.js" */
import { create, setText } from "./dom.js";
import { EventLog } from "./event_log.js";
import { Track } from "./track.js";

/** The controls of one timeline: play, step, the time, the frame's number and the track. It draws no picture. */
export class Player {
  /** @type {Timeline | null} */
  timeline = null;

  #clock;
  #track;
  #events = new EventLog();
  #pause = create("button", { id: "pause", className: "primary", title: "Space", onclick: () => this.toggle() });
  #time = create("input", { id: "time", type: "number", min: "0", ariaLabel: "Time", autocomplete: "off" });
  #length = create("span", { id: "length" });
  #frame = create("strong", { id: "frame" });
  #isTyping = false;

  /** For `bindKeys`. */
  keys = {
    " ": () => this.toggle(),
    ArrowLeft: () => this.step(-1),
    ArrowRight: () => this.step(1),
    Home: () => this.#clock.pauseAt(0),
  };

  /**
   * @param {HTMLElement} root
   * @param {Clock} clock
   */
  constructor(root, clock) {
    this.#clock = clock;
    this.#track = new Track((ms) => clock.pauseAt(ms));
    this.#time.onfocus = () => clock.pauseAt(clock.ms);
    this.#time.oninput = () => {
      this.#isTyping = true;
      clock.pauseAt(this.#time.valueAsNumber);
    };
    this.#time.onchange = this.#time.onblur = () => (this.#isTyping = false);
    const back = { id: "back", ariaLabel: "Previous frame", title: "Left arrow", onclick: this.keys.ArrowLeft };
    const forward = { id: "forward", ariaLabel: "Next frame", title: "Right arrow", onclick: this.keys.ArrowRight };
    const buttons = [create("button", back, "‹"), this.#pause, create("button", forward, "›")];
    const time = create("label", {}, this.#time, this.#length, "ms");
    root.append(create("div", { className: "transport" }, ...buttons, this.#frame, time));
    root.append(this.#track.root, this.#events.root);
  }

  /**
   * @param {Timeline} timeline
   * @param {Map<number, string>} marks a class for some frames on the track: a severity, or "changed"
   */
  show(timeline, marks) {
    this.timeline = timeline;
    this.#length.textContent = `of ${timeline.longestCycle}`;
    this.#track.reset(marks);
    this.#events.reset(timeline);
  }

  /** Whether time stands still: it is paused, or what plays once has ended. */
  get isStopped() {
    const { timeline } = this;
    return this.#clock.paused || (timeline !== null && timeline.animation.once && this.#clock.ms >= timeline.length);
  }

  toggle() {
    const { timeline } = this;
    const { ms } = this.#clock;
    if (!this.isStopped) return this.#clock.pauseAt(ms);
    this.#clock.playFrom(timeline?.animation.once && timeline.placeAt(ms) === timeline.places - 1 ? 0 : ms);
  }

  /** @param {1 | -1} direction */
  step(direction) {
    if (this.timeline) this.#clock.pauseAt(this.timeline.neighbour(this.#clock.ms, direction));
  }

  /**
   * Pauses on the frame, if it ever shows.
   * @param {number | null} frame
   */
  goTo(frame) {
    const ms = this.timeline?.startOfFrame(frame) ?? null;
    if (ms !== null) this.#clock.pauseAt(ms);
  }

  /** The moment, for an address: nothing while it plays. */
  get position() {
    const { ms, paused } = this.#clock;
    if (!paused || !this.timeline) return { frame: "", ms: "" };
    const [frame, within] = [this.timeline.frameAt(ms), this.timeline.wrap(ms)];
    return { frame: String(frame), ms: within === this.timeline.startOfFrame(frame) ? "" : String(within) };
  }

  /** The frame counts for more than the time, so that a link outlives a change of rate. */
  set position({ frame, ms }) {
    const time = Math.max(0, Math.floor(Number(ms)) || 0);
    const agree = frame === "" || (ms !== "" && this.timeline?.frameAt(time) === Number(frame));
    this.#clock.set(agree ? time : (this.timeline?.startOfFrame(Number(frame)) ?? 0), frame + ms !== "");
  }

  draw() {
    const { timeline } = this;
    if (!timeline) return;
    const { ms, paused } = this.#clock;
    const place = timeline.placeAt(ms);
    const { from } = timeline.cycleOf(place);
    const within = String(timeline.wrap(ms) - from);
    setText(this.#pause, this.isStopped ? "Play" : "Pause");
    setText(this.#frame, `frame ${timeline.frameOf(place)}`);
    if (!this.#isTyping && this.#time.value !== within) this.#time.value = within;
    this.#track.draw(timeline, ms);
    this.#events.draw(timeline, place, paused);
  }
}
