/** @import { Editor } from "../model/editor.js" */
/** @import { Playback } from "../playback.js" */
/** @import { Entry, Plain } from "../types.js" */
import { create, fill } from "../../shared/dom.js";
import { FrameView } from "../../shared/frame_view.js";
import { zoomToFit } from "../../shared/zoom.js";
import { arrowOf } from "../canvas/rectangles.js";
import { buttons, Form } from "./fields.js";

const pictureSide = 48;
const stepWidth = 28;
const mostPictures = 300;

/** The timeline of the chosen animation: an entry is as wide as it is held, and can be dragged, held and named. */
export class EntryStrip {
  #editor;
  #playback;
  #strip = create("div", {
    id: "entries",
    tabIndex: 0,
    role: "listbox",
    ariaLabel: "Entries",
    ariaOrientation: "horizontal",
  });
  #shown = "";
  #chosen = 0;
  #playing = -1;

  /**
   * @param {Editor} editor
   * @param {Playback} playback
   */
  constructor(editor, playback) {
    this.#editor = editor;
    this.#playback = playback;
    const form = (this.form = new Form(editor, "timeline"));
    const entry = () => editor.animation?.entries[this.#chosen];
    form.onUpdate(({ plain }) => plain && this.#update(plain));
    const hold = form.number(
      "Hold",
      1,
      () => entry()?.hold,
      (value, gesture) => this.#change(() => ({ hold: value }), gesture),
    );
    const events = form.input(
      { ariaLabel: "Events", placeholder: "step, dust" },
      () => entry()?.events.join(", "),
      (text, gesture) =>
        this.#change(
          () => ({
            events: text
              .split(",")
              .map((name) => name.trim())
              .filter(Boolean),
          }),
          gesture,
        ),
    );
    const title = form.text(() => {
      const [start, end] = playback.player.timeline?.starts.slice(this.#chosen, this.#chosen + 2) ?? [];
      return `Entry ${this.#chosen + 1} of ${editor.animation?.entries.length}${end === undefined ? "" : `, ${end - start} ms`}`;
    });
    form.add(
      this.#strip,
      buttons(
        title,
        create("label", {}, "Hold", hold),
        create("label", {}, "Events", events),
        form.button("Repeat", "I", () => this.#repeat()),
        form.button("Remove", "Delete", () => this.#remove()),
      ),
    );
    this.#strip.title =
      "Drag an entry to move it, or its right edge to hold it. By key: ← → choose, Shift moves, ↑ ↓ hold, E events";
    this.#strip.onkeydown = (event) => {
      const [across, down] = arrowOf(event) ?? [0, 0];
      if (event.ctrlKey || event.metaKey) return;
      if (across && event.shiftKey) this.#move((from) => from + across);
      else if (across) editor.queue.add(() => this.#choose(this.#chosen + across));
      else if (down) this.#change(({ hold }) => ({ hold: Math.max(1, hold - down) }));
      else if (event.key === "Delete" || event.key === "Backspace") this.#remove();
      else if (event.key === "i") this.#repeat();
      else if (event.key === "e") events.focus();
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
  }

  /** @param {number} index */
  #choose(index) {
    this.#chosen = Math.max(0, Math.min(index, this.#strip.children.length - 1));
    this.#playback.pauseOn(this.#chosen);
    this.#strip.children[this.#chosen]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * @param {(entry: Entry) => Partial<Entry>} change
   * @param {unknown} gesture
   */
  #change(change, gesture = null) {
    this.#editor.animate(
      ({ entries }) => ({
        entries: entries.map((entry, i) => (i === this.#chosen ? { ...entry, ...change(entry) } : entry)),
      }),
      gesture,
    );
  }

  /** @param {(from: number) => number} place */
  #move(place) {
    this.#editor.animate(({ entries }) => {
      const from = this.#chosen;
      this.#chosen = Math.max(0, Math.min(place(from), entries.length - 1));
      return { entries: entries.toSpliced(from, 1).toSpliced(this.#chosen, 0, entries[from]) };
    });
  }

  #repeat() {
    this.#editor.animate(({ entries }) => ({
      entries: entries.toSpliced(this.#chosen + 1, 0, { ...entries[this.#chosen], events: [] }),
    }));
  }

  #remove() {
    this.#editor.animate(({ entries }) => ({ entries: entries.toSpliced(this.#chosen, 1) }));
  }

  /**
   * @param {HTMLElement} made
   * @param {number} index
   * @param {(dx: number, event: PointerEvent) => (() => void) | undefined} drag shows a drag, and gives what dropping it would do
   */
  #makeDraggable(made, index, drag) {
    made.onpointerdown = (down) => {
      down.stopPropagation();
      made.setPointerCapture(down.pointerId);
      /** @type {(() => void) | undefined} */
      let drop;
      made.onpointermove = (event) =>
        (drop || Math.abs(event.clientX - down.clientX) > 3) && (drop = drag(event.clientX - down.clientX, event));
      made.onlostpointercapture = () => {
        made.onpointermove = null;
        this.#editor.queue.add(() => (drop ? (this.#chosen = index) : this.#choose(index)));
        drop?.();
        if (drop) this.#editor.queue.add(() => (this.#shown = ""));
      };
    };
  }

  /**
   * @param {Plain} plain
   * @param {Entry} entry
   * @param {number} index
   * @param {number} step the width of one step of a hold
   */
  #entryElement({ frames }, { frame, hold, events }, index, step) {
    const picture = create("div", { className: "thumbnail backdrop" });
    if (index < mostPictures) {
      const view = new FrameView();
      view.set(frames, zoomToFit(frames, { w: pictureSide, h: pictureSide }));
      view.draw(frame);
      picture.append(view.canvas);
    }
    const caption = create("small");
    const edge = create("div", { className: "edge", title: "Drag to hold it longer" });
    const made = create(
      "div",
      { className: "entry", role: "option" },
      picture,
      caption,
      create("b", { className: "badge", hidden: !events.length }, events.join(", ")),
      edge,
    );
    const showHold = (/** @type {number} */ steps) => {
      made.style.width = `${pictureSide + 14 + (steps - 1) * step}px`;
      caption.textContent = steps > 1 ? `${frame} ×${steps}` : String(frame);
    };
    showHold(hold);
    this.#makeDraggable(edge, index, (dx) => {
      const steps = Math.max(1, hold + Math.round(dx / step));
      showHold(steps);
      return () => this.#change(() => ({ hold: steps }));
    });
    this.#makeDraggable(made, index, (dx, { clientX }) => {
      Object.assign(made.style, { translate: `${dx}px`, zIndex: 1, opacity: 0.8 });
      const others = [...this.#strip.children]
        .filter((each) => each !== made)
        .map((each) => each.getBoundingClientRect());
      return () => this.#move(() => others.filter(({ left, width }) => left + width / 2 < clientX).length);
    });
    return made;
  }

  /** @param {Plain} plain */
  #update(plain) {
    const entries = this.#editor.animation?.entries ?? [];
    const shown = JSON.stringify([plain.frames, entries]);
    if (shown !== this.#shown) {
      const longest = entries.reduce((most, { hold }) => Math.max(most, hold), 1);
      const step = Math.min(stepWidth, (8 * stepWidth) / longest);
      fill(
        this.#strip,
        entries.map((entry, index) => this.#entryElement(plain, entry, index, step)),
      );
      [this.#shown, this.#playing] = [shown, -1];
    }
    this.#chosen = Math.max(0, Math.min(this.#chosen, entries.length - 1));
    this.#strip.querySelector('[aria-selected="true"]')?.removeAttribute("aria-selected");
    this.#strip.children[this.#chosen]?.setAttribute("aria-selected", "true");
  }

  draw() {
    if (this.#playing === this.#playback.entry) return;
    this.#strip.children[this.#playing]?.classList.remove("playing");
    this.#playing = this.#playback.entry;
    this.#strip.children[this.#playing]?.classList.add("playing");
  }
}
