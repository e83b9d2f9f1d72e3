// The pivot and the boxes, in numbers.
/** @import { Rect } from "../../shared/types.js" */
/** @import { FrameTool } from "../canvas/frame_tool.js" */
/** @import { Editor } from "../model/editor.js" */
import { create } from "../../shared/dom.js";
import { buttons, Form, line } from "./fields.js";

/**
 * @param {Editor} editor
 * @param {FrameTool} tool
 */
export function pivotPanel(editor, tool) {
  const form = new Form(editor, "pivot-panel");
  const places = editor.about.settings.anchor.choices.map((place) => {
    const made = form.button("", place, () => tool.setPivot(() => place), {
      isPressed: ({ values }) => values.pivot === place,
    });
    return Object.assign(made, { ariaLabel: `Pivot at ${place}` });
  });
  const boxes = form.names(
    "Boxes",
    () => tool.geometry.boxes.map(({ name }) => name),
    () => tool.chosen,
    (name) => (tool.chosen = name),
  );
  const name = form.input(
    { ariaLabel: "Box name", required: true },
    () => tool.chosen,
    (text) =>
      editor.changeBox(() => {
        const box = tool.chosenBox;
        tool.chosen = text;
        return box ? { name: text, old_name: box.name, value: box.rect } : null;
      }),
  );
  const numbers = form.rect(
    "Box",
    -32767,
    () => tool.chosenBox?.rect,
    (i, value, gesture) => tool.changeChosenBox((rect) => /** @type {Rect} */ (rect.with(i, value)), gesture),
  );
  form.add(
    line("Pivot", form.setting("pivot"), create("div", { className: "anchors" }, ...places)),
    form.when(() => tool.geometry.boxes.length, line("Boxes", boxes)),
    form.when(() => tool.chosenBox, line("Name", name)),
    form.when(() => tool.chosenBox, line("Place", ...numbers)),
    buttons(
      form.button("Add a box", "I", () => tool.addBox()),
      form.button("Remove it", "Delete", () => tool.changeChosenBox(() => null), { isEnabled: () => tool.chosenBox }),
    ),
  );
  return form;
}
