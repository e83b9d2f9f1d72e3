// Notices what other programs do: art that is saved, an edit of the project file, and celmill stopping.
/** @import { Editor } from "./editor.js" */
import { create } from "../../shared/dom.js";
import { setBanner, tell } from "../notices.js";
import { ask, Refusal, Unreachable } from "../transport.js";

const pollMs = 250;

/** @param {Editor} editor */
function download({ draft, about }) {
  const href = URL.createObjectURL(new Blob([draft.text], { type: "application/json" }));
  create("a", { href, download: about.path.split("/").at(-1) }).click();
}

/** @param {Editor} editor */
export function discard(editor) {
  editor.queue.add(async () => {
    editor.draft.startFrom(await ask("read", {}));
    for (const id of ["file", "restored"]) setBanner(id, "");
    await editor.refresh();
  });
}

/** @param {Editor} editor */
function merge(editor) {
  editor.queue.add(async () => {
    const merged = await ask("merge", { base: editor.draft.saved.text, draft: editor.draft.text });
    editor.draft.startFrom(merged, merged.draft);
    setBanner("file", "");
    tell(merged.conflicts.length ? `Merged. Both changed ${merged.conflicts.join(", ")}: yours stands` : "Merged");
    await editor.refresh();
  });
}

/**
 * For a job: takes up the file if that loses nothing, and otherwise asks.
 * @param {Editor} editor
 */
async function followFile(editor) {
  const { draft, about } = editor;
  try {
    const saved = await ask("read", {});
    setBanner("file", "");
    if (saved.version === draft.saved.version) return;
    if (draft.isChanged && draft.text !== saved.text) {
      return setBanner("file", `${about.path} was changed elsewhere, and you have unsaved changes.`, {
        "Merge mine into it": () => merge(editor),
        "Discard mine": () => discard(editor),
      });
    }
    draft.startFrom(saved);
  } catch (fault) {
    if (!(fault instanceof Refusal)) throw fault;
    return setBanner("file", `${about.path} was changed elsewhere, and is now faulty: ${fault.message}`);
  }
  await editor.refresh();
}

/** @param {Editor} editor */
export async function watch(editor) {
  let seen = { version: editor.draft.saved.version, art: 0 };
  let wasChanged = editor.draft.isChanged;
  // Once everything is undone, nothing stands in the way of a file that was changed elsewhere.
  editor.listen(() => {
    const { isChanged, saved } = editor.draft;
    const isUndone = wasChanged && !isChanged;
    wasChanged = isChanged;
    if (isUndone && saved.version !== seen.version) editor.queue.add(() => followFile(editor));
  });
  for (; ; await new Promise((done) => setTimeout(done, pollMs))) {
    try {
      const now = await ask("poll", {});
      setBanner("stopped", "");
      if (now.version !== seen.version) editor.queue.add(() => followFile(editor));
      if (now.art !== seen.art) editor.queue.add(() => editor.refresh(), "art");
      seen = now;
    } catch (fault) {
      if (!(fault instanceof Unreachable)) continue;
      const kept = "This browser keeps your unsaved changes: run celmill edit again, and they are back.";
      editor.draft.isChanged
        ? setBanner("stopped", `celmill has stopped. ${kept}`, { "Download them": () => download(editor) })
        : setBanner("stopped", "celmill has stopped. Nothing is unsaved, and this page can be closed.");
    }
  }
}
