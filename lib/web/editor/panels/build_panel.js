// The formats to write, the build, and the project file as it would be saved.
/** @import { Editor } from "../model/editor.js" */
/** @import { SpriteFinding } from "../types.js" */
import { create, element, fill, plural } from "../../shared/dom.js";
import { listFindings, worstFirst } from "../../shared/findings.js";
import { tell } from "../notices.js";
import { inOwnTerms } from "../terms.js";
import { buttons, fieldFor, Form, line } from "./fields.js";

const mostFindings = 200;

/** @param {Editor} editor */
function outcome({ lastBuild, list, draft }) {
  if (!lastBuild) return "";
  const { succeeded, sprites, files, written, removed } = lastBuild;
  if (!succeeded) return `The build failed, and ${list.out} is unchanged.`;
  const changes = [written && `${written} written`, removed && `${removed} removed`].filter(Boolean).join(", ");
  const unsaved = draft.isChanged ? " It has your unsaved changes." : "";
  return `${plural(sprites, "sprite")}: ${plural(files, "file")} in ${list.out}, ${changes || "up to date"}.${unsaved}`;
}

/**
 * Each finding that is about a sprite leads to it.
 * @param {Editor} editor
 * @param {HTMLElement} list
 * @param {SpriteFinding[]} findings
 */
function listLinked(editor, list, findings) {
  const shown = /** @type {SpriteFinding[]} */ (worstFirst(findings).slice(0, mostFindings));
  listFindings(list, shown, undefined, inOwnTerms);
  shown.forEach(({ sprite, file }, index) => {
    const item = editor.list.items.find((each) => (sprite ? each.name === sprite : each.file === file));
    if (!item) return;
    // A link to a field means this sprite's field.
    for (const link of list.children[index].querySelectorAll("a"))
      link.addEventListener("click", () => editor.show(item.name), { capture: true });
    const onclick = () => {
      editor.show(item.name);
      editor.chooseTab("cut");
    };
    list.children[index].firstElementChild?.append(
      create("button", { className: "link", onclick }, `Show ${item.name}`),
    );
  });
  if (findings.length > shown.length)
    list.append(create("li", { className: "faint" }, `and ${findings.length - shown.length} more`));
}

/** @param {Editor} editor */
function showText({ draft }) {
  const plain = (/** @type {string} */ text) => text.trim().replace(/,$/, "");
  const saved = new Set(draft.saved.version ? draft.saved.text.split("\n").map(plain) : []);
  const lines = draft.text.trimEnd().split("\n");
  fill(
    element("text"),
    lines.map((text) => create("div", { className: saved.has(plain(text)) ? "" : "added" }, text || " ")),
  );
}

/** @param {Editor} editor */
export function buildPanel(editor) {
  const form = new Form(editor, "build-panel");
  const formats = editor.about.formats.map(({ name, summary }) => {
    const box = form.input(
      { type: "checkbox" },
      () => editor.list.to.includes(name),
      (value) =>
        editor.set(
          () => [],
          () => {
            const to = [...editor.list.to.filter((each) => each !== name), ...(value === "true" ? [name] : [])];
            if (!to.length) tell(`A build needs a format: tick another, and then untick ${name}`, "error");
            return to.length ? { to } : null;
          },
        ),
    );
    return create("label", { title: summary }, box, name);
  });
  const setting = (/** @type {string} */ key) => form.setting(key, () => true);
  const build = Object.assign(
    form.button("Build", "Ctrl+B", () => editor.build()),
    { id: "build", className: "primary" },
  );
  const result = Object.assign(
    form.text(() => outcome(editor), ""),
    { id: "outcome", role: "status" },
  );
  /** @type {unknown[]} */
  let shown = [];
  form.onUpdate(() => {
    const now = [editor.lastBuild, editor.list, editor.draft.text, editor.draft.saved];
    if (now.every((part, index) => part === shown[index])) return;
    shown = now;
    listLinked(editor, element("general"), editor.lastBuild?.findings ?? editor.list.findings);
    showText(editor);
  });
  form.add(
    fieldFor("to", create("div", { id: "formats", role: "group", ariaLabel: "Formats" }, ...formats)),
    line("Folder", Object.assign(setting("out"), { placeholder: "out" })),
    line("Atlas for", setting("atlas")),
    line("Packing", setting("pack"), create("label", {}, setting("trim"), "Trim")),
    line("Padding", setting("padding")),
    buttons(build),
    result,
  );
  return form;
}
