// The editor as a static page: a worker answers its requests, and files come by dropping and leave by downloading.
import { setBanner, tell } from "../../../lib/web/editor/notices.js";
import { ask, carryWith } from "../../../lib/web/editor/transport.js";
import { create, element, setText } from "../../../lib/web/shared/dom.js";
import { fetchAll } from "./fetching.js";
import { manageFiles, wordsOf } from "./files.js";
import { Library } from "./library.js";
import { Progress } from "./progress.js";
import { projectFile } from "./project.js";
import { Workspace } from "./workspace.js";

const progress = new Progress();
setText(element("empty"), "");
const { compiled, samples } = await progress.during(fetchAll(progress)).catch((fault) => {
  setText(element("empty"), `celmill cannot start here: ${wordsOf(fault)}`);
  throw fault;
});
const workspace = new Workspace((project) => new Library(compiled, project, progress), samples);
carryWith((request) =>
  workspace.library.do("answer", request).catch((fault) => JSON.stringify({ faults: [{ message: wordsOf(fault) }] })),
);
const { editor, output } = await import("../../../lib/web/editor/main.js");
manageFiles(editor, workspace, progress);

/**
 * @param {string} name
 * @param {Blob} blob
 */
function download(name, blob) {
  const href = URL.createObjectURL(blob);
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** For a job. */
function save() {
  workspace.markDownloaded();
  return new Blob([editor.draft.text], { type: "application/json" });
}

/** For a job. */
async function downloadOutputs() {
  editor.lastBuild = await ask("build", { draft: editor.draft.text });
  if (!editor.lastBuild.succeeded) {
    editor.chooseTab("build");
    return tell("The build failed, so there is nothing to download", "error");
  }
  try {
    download("celmill.zip", await workspace.library.do("archive", editor.list.out, editor.draft.text));
  } catch (fault) {
    return tell(wordsOf(fault), "error");
  }
  save();
}

editor.save = () => editor.queue.add(() => download(projectFile, save()));
element("save").title = `Downloads ${projectFile} (Ctrl+S)`;
editor.build = () => editor.queue.addUnlessRefused(downloadOutputs, "download");
const title = `Builds, and downloads the outputs with ${projectFile}`;
const onclick = () => editor.build();
element("output").append(create("button", { id: "download", className: "primary", title, onclick }, "Download"));
// A double click is one download.
for (const id of ["download", "build", "save"])
  element(id).addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), true);

// The library may be chosen before the art is dropped.
let lastDraft = editor.draft;
editor.listen(() => {
  const { draft } = editor;
  if (draft === lastDraft) return;
  lastDraft = draft;
  if (output.chosen && !draft.isChanged && !draft.saved.version) output.choose(output.chosen);
});
setBanner(
  "sample",
  "celmill turns pictures and GIFs into C arrays for small screens, and atlases for games. " +
    "Drop yours here and choose your library: nothing leaves this browser.",
);
