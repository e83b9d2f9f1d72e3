// Gets files from a drop, a paste or a chooser.
/** @import { Files } from "./project.js" */
import { create } from "../../../lib/web/shared/dom.js";

/**
 * These hold no art, and can be huge.
 * @param {string} name of a folder
 */
const isPassedOver = (name) => name.startsWith(".") || name === "node_modules";

/**
 * @param {FileSystemEntry} entry
 * @param {Files} files
 */
async function collect(entry, files) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return;
    await Promise.all(
      batch.filter((each) => each.isFile || !isPassedOver(each.name)).map((each) => collect(each, files)),
    );
  }
}

/**
 * @param {Iterable<File>} chosen
 * @returns {Files}
 */
function byPath(chosen) {
  const wanted = [...chosen].filter((file) => !file.webkitRelativePath.split("/").slice(1, -1).some(isPassedOver));
  return new Map(wanted.map((file) => [file.webkitRelativePath || file.name, file]));
}

/** @param {DataTransfer} transfer it is emptied when its event ends, so it is read before any wait */
async function filesOf(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const files = byPath(entries.length ? [] : transfer.files);
  await Promise.all(entries.map((entry) => collect(entry, files)));
  return files;
}

/** @param {(files: Promise<Files>) => void} take */
export function listenForDrops(take) {
  const show = (/** @type {boolean} */ isOver) => document.body.classList.toggle("dropping", isOver);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    show(true);
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || show(false));
  addEventListener("drop", (event) => {
    show(false);
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    take(filesOf(event.dataTransfer));
  });
  addEventListener("paste", ({ clipboardData }) => clipboardData?.files.length && take(filesOf(clipboardData)));
}

/**
 * @param {boolean} isFolder
 * @param {(files: Promise<Files>) => void} take
 */
export function choose(isFolder, take) {
  const input = create("input", { type: "file", multiple: true, webkitdirectory: isFolder });
  input.onchange = () => take(Promise.resolve(byPath(input.files ?? [])));
  input.click();
}
