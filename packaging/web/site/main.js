// The editor as a static page: a worker answers its requests, and files come by dropping and leave by downloading.
/** @import { Files } from "./project.js" */
import { Draft } from "../../../lib/web/editor/model/draft.js";
import { setBanner, tell } from "../../../lib/web/editor/notices.js";
import { ask, carryWith } from "../../../lib/web/editor/transport.js";
import { create, element, setText } from "../../../lib/web/shared/dom.js";
import { choose, listenForDrops } from "./drop.js";
import { fetchAll } from "./fetching.js";
import { Library } from "./library.js";
import { Progress } from "./progress.js";
import { areLoose, idOf, projectFile, projectOf } from "./project.js";

const wordsOf = (/** @type {unknown} */ fault) => (fault instanceof Error ? fault.message : String(fault));

const progress = new Progress();
setText(element("empty"), "");
const { compiled, samples } = await progress.during(fetchAll(progress)).catch((fault) => {
  setText(element("empty"), `celmill cannot start here: ${wordsOf(fault)}`);
  throw fault;
});
let library = new Library(compiled, samples, progress);
carryWith((request) =>
  library.do("answer", request).catch((fault) => JSON.stringify({ faults: [{ message: wordsOf(fault) }] })),
);
const { editor, output, offerUnsaved } = await import("../../../lib/web/editor/main.js");

/**
 * For a job. If the files are no project, the one that was open stays.
 * @param {Files} files
 */
async function open(files) {
  const next = new Library(compiled, projectOf(files), progress);
  await next.do("add", new Map());
  library.close();
  library = next;
  editor.draft = new Draft(idOf(next.project), await ask("read", {}));
  for (const id of ["sample", "restored", "file"]) setBanner(id, "");
  offerUnsaved();
  await editor.refresh(() => (editor.wanted = editor.list.items.find(({ doubtful }) => doubtful)?.name ?? ""));
}

/**
 * For a job: loose files join the art, beside the sprite in view, or take the place of the files with their names.
 * @param {Files} files
 */
async function add(files) {
  const { art, files: held } = library.project;
  const known = editor.list.items.map(({ file }) => file);
  const folder = (editor.view?.file ?? `${art}/`).replace(/[^/]*$/, "").replace(/^\.\//, "");
  /** @param {string} name */
  const placeOf = (name) => {
    if (name === projectFile) return name;
    const namesake = held.has(folder + name) ? null : known.find((file) => file.endsWith(`/${name}`));
    return namesake ?? folder + name;
  };
  const placed = new Map([...files].map(([name, blob]) => [placeOf(name), blob]));
  await library.add(placed);
  await editor.refresh(() => editor.list.items.find(({ file }) => placed.has(file.replace(/^\.\//, "")))?.name);
}

/** @param {Promise<Files>} coming */
function take(coming) {
  editor.queue.add(async () => {
    try {
      const files = await progress.during(coming);
      if (!files.size) return tell("There are no files in that", "error");
      editor.lastBuild = null;
      setBanner("drop", "");
      await (areLoose(files) && !library.project.isSample ? add(files) : open(files));
    } catch (fault) {
      setBanner("drop", wordsOf(fault), { Close: () => setBanner("drop", "") });
    }
  });
}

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
async function save() {
  const { draft } = editor;
  draft.markSaved(await ask("save", { draft: draft.text, version: draft.saved.version }));
  const file = new Blob([draft.text], { type: "application/json" });
  library.project.files.set(projectFile, file);
  return file;
}

/** For a job. */
async function downloadOutputs() {
  editor.lastBuild = await ask("build", { draft: editor.draft.text });
  if (!editor.lastBuild.succeeded) {
    editor.chooseTab("build");
    return tell("The build failed, so there is nothing to download", "error");
  }
  try {
    download("celmill.zip", await library.do("archive", editor.list.out, editor.draft.text));
  } catch (fault) {
    return tell(wordsOf(fault), "error");
  }
  await save();
}

editor.save = () => editor.queue.add(async () => download(projectFile, await save()));
element("save").title = `Downloads ${projectFile} (Ctrl+S)`;
element("undo").before(
  create("button", { id: "open-files", title: "Or drop them anywhere", onclick: () => choose(false, take) }, "Files…"),
  create("button", { id: "open-folder", title: "Or drop it anywhere", onclick: () => choose(true, take) }, "Folder…"),
);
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
listenForDrops(take);
setBanner(
  "sample",
  "celmill turns pictures, GIFs and sprite sheets into C arrays for small screens and atlases for game engines. " +
    "Drop yours on this sample, choose your library, and copy or download. Nothing leaves this browser.",
);
