// What the device makes of the sprite, and the flash that it takes.
/** @import { Editor } from "../model/editor.js" */
/** @import { Reviews } from "../model/reviews.js" */
/** @import { Output } from "../output.js" */
/** @import { View } from "../types.js" */
import { create } from "../../shared/dom.js";
import { labelOf } from "../terms.js";
import { buttons, fieldFor, Form, line } from "./fields.js";

const bytes = (/** @type {number} */ count) => count.toLocaleString("en");

/**
 * @param {Form} form
 * @param {Reviews} reviews
 */
function flashUse(form, reviews) {
  const { editor } = form;
  const meter = create("meter", { ariaLabel: "Flash against the budget" });
  const total = form.text(() => {
    const { budget } = editor.list;
    const all = `All sprites: ${reviews.pending.length ? "about " : reviews.isFlashShort ? "at least " : ""}${bytes(reviews.flash)}`;
    if (budget === null) return `${all} bytes`;
    return `${all} of ${bytes(budget)}${reviews.flash > budget ? `, ${bytes(reviews.flash - budget)} over` : ""}`;
  });
  form.onUpdate(() => {
    const { budget } = editor.list;
    const max = Math.max(budget ?? 0, reviews.flash);
    Object.assign(meter, { hidden: budget === null, max, value: reviews.flash });
    total.className = meter.className = budget !== null && reviews.flash > budget ? "over error" : "faint";
  });
  const own = form.text(
    ({ built }) =>
      !built ? "" : built.flash === null ? `Too big for ${built.layout}` : `${bytes(built.flash)} bytes of flash`,
    "",
  );
  return create("div", { id: "flash" }, own, total, meter);
}

/**
 * Says which of the settings for all sprites do not reach the one in view, and offers to make them.
 * @param {Form} form
 * @param {Record<string, HTMLElement>} fields by key
 * @param {() => boolean} isForAll
 */
function keptValues(form, fields, isForAll) {
  const { editor } = form;
  const keys = () => Object.keys(fields).filter((key) => editor.view?.values[key] !== editor.list.values[key]);
  const words = form.text(({ name, values }) => {
    const kept = keys().map((key) => `${labelOf(fields[key])}: ${values[key] ?? "default"}`);
    return `${name} keeps its own ${kept.join(", ")}.`;
  });
  const follow = () =>
    editor.queue.add(async () => {
      const gesture = {};
      // The second is for what a pattern's section gives it.
      for (const values of [/** @type {View["values"]} */ ({}), editor.list.values]) {
        const changes = Object.fromEntries(keys().map((key) => [key, values[key] ?? null]));
        await editor.state([editor.view?.name ?? ""], changes, gesture);
        await editor.refresh();
      }
    });
  const root = create(
    "div",
    { id: "kept", className: "form" },
    words,
    buttons(form.button("Treat it like the rest", "", follow)),
  );
  return form.when(() => isForAll() && keys().length, root);
}

/**
 * @param {Editor} editor
 * @param {Reviews} reviews
 * @param {Output} output
 */
export function devicePanel(editor, reviews, output) {
  const form = new Form(editor, "device-panel");
  let isForAll = false;
  const scope = (/** @type {boolean} */ all, /** @type {string} */ label) => {
    const choose = () => {
      isForAll = all;
      editor.notify();
    };
    return form.button(label, "", choose, { isPressed: () => isForAll === all });
  };
  /** @type {Record<string, HTMLElement>} */
  const fields = {};
  const setting = (/** @type {string} */ key) => (fields[key] = form.setting(key, () => isForAll));
  const flag = (/** @type {string} */ key, /** @type {string} */ label) => create("label", {}, setting(key), label);
  const ink = setting("ink");
  const threshold = setting("threshold");
  form.onUpdate(({ built, values }) => {
    ink.children[0].textContent = built && (values.ink ?? "auto") === "auto" ? `auto: ${built.ink}` : "auto";
    threshold.setAttribute("placeholder", "auto");
  });
  const slider = form.input(
    { type: "range", min: "0", max: "255", ariaLabel: "Threshold slider" },
    ({ built }) => (isForAll && /^\d+$/.exec(editor.list.values.threshold ?? "")?.[0]) || built?.threshold,
    (value, gesture) =>
      editor.set(
        ({ name }) => (isForAll ? [] : [name]),
        () => ({ threshold: value }),
        gesture,
      ),
  );
  const layout = form.select(
    "layout",
    editor.about.settings.layout.choices,
    ({ values, built }) => values.layout ?? built?.layout,
    (value, gesture) => editor.queue.add(() => output.setLayout(value, gesture)),
  );
  form.add(
    flashUse(form, reviews),
    line("Layout", fieldFor("layout", layout)),
    create(
      "div",
      { className: "segments", role: "group", ariaLabel: "Whose settings" },
      scope(false, "This sprite"),
      scope(true, "All sprites"),
    ),
    keptValues(form, fields, () => isForAll),
    line("Fit", Object.assign(setting("fit"), { placeholder: "such as 128x64" })),
    line("Ink", ink),
    line("Threshold", slider, Object.assign(threshold, { className: "short" })),
    line("Dither", setting("dither")),
    buttons(
      flag("outline", "Outline"),
      flag("invert", "Invert"),
      flag("mask", "Mask"),
      flag("crop", "Crop"),
      flag("compress", "Compress"),
    ),
    line("Colours", setting("colors")),
    line("Palette", setting("palette")),
    line(
      "Budget",
      form.setting("budget", () => true),
    ),
    buttons(form.button("Copy pixel string", "Shift+P", () => output.copy("pixels"))),
  );
  return form;
}
