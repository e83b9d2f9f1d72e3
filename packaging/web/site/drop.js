// Gets files from a drop, a paste or a chooser.
/** @import { Files } from "./project.js" */
import { create } from "../../../lib/web/shared/dom.js";
import { freePath } from "./project.js";

/**
 * These hold no art, and can be huge. Every other file is kept, since an engine's data may be in any folder.
 * @param {string} name of a folder
 * @param {(name: string) => boolean} isBeside whether a folder of that name lies beside it
 */
const isPassedOver = (name, isBeside) =>
  name.startsWith(".") ||
  name === "node_modules" ||
  (["Library", "Temp"].includes(name) && ["Assets", "ProjectSettings"].every(isBeside));

/**
 * @param {FileSystemEntry} entry
 * @param {Files} files
 */
async function collect(entry, files) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    files.set(freePath(entry.fullPath.slice(1), files), file);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const inside = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) break;
    inside.push(...batch);
  }
  const isBeside = (/** @type {string} */ name) => inside.some((each) => each.name === name);
  const wanted = inside.filter((each) => each.isFile || !isPassedOver(each.name, isBeside));
  await Promise.all(wanted.map((each) => collect(each, files)));
}

/**
 * @param {Iterable<File>} chosen
 * @returns {Files}
 */
function byPath(chosen) {
  const all = [...chosen];
  /** @param {File} file */
  const foldersOf = (file) => {
    const names = file.webkitRelativePath.split("/").slice(0, -1);
    return names.map((name, i) => ({ name, parent: names.slice(0, i).join("/") })).slice(1);
  };
  const folders = new Set(all.flatMap(foldersOf).map(({ name, parent }) => `${parent}/${name}`));
  const wanted = all.filter(
    (file) =>
      !foldersOf(file).some(({ name, parent }) => isPassedOver(name, (other) => folders.has(`${parent}/${other}`))),
  );
  /** @type {Files} */
  const files = new Map();
  for (const file of wanted) files.set(freePath(file.webkitRelativePath || file.name, files), file);
  return files;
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
