// The project's buttons, the tabs, and the name of the sprite.
/** @import { Viewport } from "./canvas/viewport.js" */
/** @import { Editor, Tab } from "./model/editor.js" */
import { element, find, setText } from "../shared/dom.js";

/** @type {Tab[]} */
export const tabs = ["cut", "animate", "pivot", "device", "build"];

/** @param {string} id */
const button = (id) => find(id, HTMLButtonElement);

/**
 * @param {Editor} editor
 * @param {Viewport} viewport
 */
export function bindHeader(editor, viewport) {
  const actions = {
    undo: () => editor.step(-1),
    redo: () => editor.step(1),
    save: () => editor.save(),
    keys: () => find("help", HTMLDialogElement).showModal(),
    browse: () => document.body.classList.toggle("browsing"),
    smaller: () => viewport.zoomBy(-1),
    larger: () => viewport.zoomBy(1),
    fit: () => viewport.fit(),
  };
  for (const [id, action] of Object.entries(actions)) button(id).onclick = action;
  for (const tab of tabs) button(`${tab}-tab`).onclick = () => editor.chooseTab(tab);
  find("help", HTMLDialogElement).addEventListener(
    "click",
    ({ target }) => target instanceof HTMLDialogElement && target.close(),
  );

  editor.listen(() => {
    const { draft, view, about, list } = editor;
    const isSaved = !draft.isChanged && draft.saved.version !== "";
    button("undo").disabled = !draft.canStep(-1);
    button("redo").disabled = !draft.canStep(1);
    Object.assign(button("save"), { disabled: isSaved, className: draft.isChanged ? "primary" : "" });
    setText(button("save"), isSaved ? "Saved" : "Save");
    setText(element("path"), about.path);
    setText(element("title"), view?.name ?? "");
    setText(element("file"), view ? `${view.file}${view.sheet ? `, ${view.sheet.w}x${view.sheet.h}` : ""}` : "");
    for (const tab of tabs) button(`${tab}-tab`).ariaPressed = String(tab === editor.tab);
    const worst = list.findings.some(({ severity }) => severity === "error") ? "error" : "warning";
    Object.assign(element("general-count"), {
      textContent: list.findings.length,
      hidden: !list.findings.length,
      className: `badge ${worst}`,
    });
    document.title = `${draft.isChanged ? "● " : ""}${view ? `${view.name} · ` : ""}celmill edit`;
  });
}
