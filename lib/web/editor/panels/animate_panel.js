// The sprite's animations, and the name, rate and mode of the chosen one.
/** @import { Editor } from "../model/editor.js" */
/** @import { Tools } from "../tools.js" */
import { create, element } from "../../shared/dom.js";
import { unusedName } from "../model/names.js";
import { buttons, fieldFor, Form, line, onOneClick } from "./fields.js";

/** @param {Form} form */
function animationList(form) {
  const { editor } = form;
  const list = form.names(
    "Animations",
    ({ plain }) => [...(plain?.animations.map(({ name }) => name) ?? []), ...(plain?.broken ?? [])],
    () => editor.animation?.name ?? editor.animationName,
    (name) => editor.chooseAnimation(name),
  );
  form.onUpdate(({ plain }) => {
    for (const button of list.children)
      button.className = plain?.broken.includes(button.textContent ?? "") ? "broken error" : "";
  });
  return list;
}

/**
 * @param {Editor} editor
 * @param {Tools} tools
 */
export function animatePanel(editor, tools) {
  const form = new Form(editor, "animate-panel");
  const { settings } = editor.about;
  /** @type {(key: "name" | "fps" | "mode" | "flip") => [() => unknown, (value: string, gesture: unknown) => void]} */
  const bound = (key) => [
    () => editor.animation?.[key],
    (value, gesture) => editor.animate(() => ({ [key]: value }), gesture),
  ];
  const name = form.input({ id: "animation-name", ariaLabel: "Animation name", required: true }, ...bound("name"));
  name.addEventListener("keydown", ({ key }) => key === "Enter" && element("canvas").focus());
  const details = create(
    "div",
    { className: "form" },
    line("Name", name),
    line(
      "Rate",
      fieldFor("fps", form.input({ ariaLabel: "Rate", title: settings.fps.help, required: true }, ...bound("fps"))),
      "fps",
    ),
    line("Mode", fieldFor("mode", form.select("Mode", settings.mode.choices, ...bound("mode")))),
    line("Mirror", form.select("Mirror", settings.flip.choices, ...bound("flip"))),
  );
  tools.cells.onNew = () => {
    details.hidden = false;
    name.focus();
    name.select();
  };
  const add = (/** @type {() => unknown} */ job) =>
    onOneClick(() => {
      tools.cells.onNew();
      editor.queue.add(job);
    });
  const copy = async () => {
    const { animation, view } = editor;
    if (!animation || !view?.plain) return;
    const copied = {
      ...animation,
      name: unusedName(
        animation.name,
        view.plain.animations.map((each) => each.name),
      ),
    };
    // A new animation takes only frames, so its timing is a second change.
    await editor.changeAnimation(() => copied, { isNew: true, gesture: copied });
    await editor.changeAnimation(() => copied, { gesture: copied });
  };
  const exists = { isEnabled: () => editor.animation };
  form.add(
    animationList(form),
    form.text(() =>
      editor.animation?.implied ? "It plays every frame until you drag over some cells to make an animation." : "",
    ),
    form.text(({ plain }) =>
      plain && !editor.animation ? "It does not fit the cells. Click some to give it others, or remove it." : "",
    ),
    form.when(() => editor.animation || name === document.activeElement, details),
    buttons(
      form.button(
        "New",
        "From the cell at the cursor",
        add(() => tools.cells.addAnimation()),
        {
          isEnabled: ({ plain }) => plain,
        },
      ),
      form.button("Copy", "As a start for another, such as its mirror image", add(copy), exists),
      form.button("Reverse", "", () => editor.animate(({ entries }) => ({ entries: entries.toReversed() })), exists),
      form.button(
        "Remove",
        "",
        onOneClick(() => editor.animate(() => null)),
        {
          isEnabled: ({ plain }) => plain && !editor.animation?.implied,
        },
      ),
    ),
    form.when(
      ({ sheet, cut }) => sheet && cut.cells.length > 1,
      create("label", {}, form.setting("row-animations"), "An animation of each row"),
    ),
  );
  return form;
}
