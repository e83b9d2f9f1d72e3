// The page's side of the workspace: takes drops, says what became of them, and lists the files.
/** @import { Editor } from "../../../lib/web/editor/model/editor.js" */
/** @import { Progress } from "./progress.js" */
/** @import { Files } from "./project.js" */
/** @import { Restored, Workspace } from "./workspace.js" */
import { setBanner, tell } from "../../../lib/web/editor/notices.js";
import { create, element, fill, plural, setText } from "../../../lib/web/shared/dom.js";
import { choose, listenForDrops } from "./drop.js";
import { isPalette, isProjectFile, nameOf, projectFile } from "./project.js";
import { BadProjectFile, summary } from "./workspace.js";

export const wordsOf = (/** @type {unknown} */ fault) => (fault instanceof Error ? fault.message : String(fault));

const mostRows = 300;

/** The dialog that lists the project's files, says why any is not used, and removes them. */
class FileList {
  #search = create("input", { type: "search", placeholder: "Search", ariaLabel: "Search the files" });
  #rows = create("ul");
  #count = create("small");
  #dialog = create("dialog", { id: "files", ariaLabel: "Files" });
  #remove;

  /** @param {(paths: string[]) => void} remove */
  constructor(remove) {
    this.#remove = remove;
    const close = create("button", { onclick: () => this.#dialog.close() }, "Close");
    this.#dialog.append(this.#search, this.#rows, create("footer", {}, this.#count, close));
    // The editor's shortcuts are not for here.
    this.#dialog.onkeydown = (event) => event.stopPropagation();
    document.body.append(this.#dialog);
  }

  get isOpen() {
    return this.#dialog.open;
  }

  close() {
    this.#dialog.close();
  }

  /**
   * @param {string[]} paths
   * @param {Map<string, string>} reasons why a file is not used, or cannot be. Those come first
   */
  show(paths, reasons) {
    const sorted = [...reasons.keys(), ...paths.filter((path) => !reasons.has(path)).sort()];
    /** @param {string} path */
    const row = (path) =>
      create(
        "li",
        {},
        create("span", {}, path, create("small", {}, reasons.has(path) ? `Not used: ${reasons.get(path)}` : "")),
        create("button", { ariaLabel: `Remove ${path}`, onclick: () => this.#remove([path]) }, "Remove"),
      );
    const update = () => {
      const found = sorted.filter((path) => path.toLowerCase().includes(this.#search.value.toLowerCase()));
      fill(this.#rows, found.slice(0, mostRows).map(row));
      setText(
        this.#count,
        `${found.length > mostRows ? `The first ${mostRows} of ` : ""}${plural(found.length, "file")}`,
      );
    };
    this.#search.oninput = update;
    if (!this.isOpen) this.#search.value = "";
    update();
    if (!this.isOpen) this.#dialog.showModal();
    // The button that had the focus may be gone.
    this.#search.focus();
  }
}

/**
 * A banner that any of its buttons closes.
 * @param {string} id
 * @param {string} text
 * @param {Record<string, () => void>} actions
 */
function offer(id, text, actions = {}) {
  const closing = (/** @type {() => void} */ action) => () => {
    setBanner(id, "");
    action();
  };
  const all = Object.entries({ ...actions, Close() {} }).map(([label, action]) => [label, closing(action)]);
  setBanner(id, "");
  setBanner(id, text, Object.fromEntries(all));
}

/**
 * @param {Editor} editor
 * @param {Workspace} workspace
 * @param {Progress} progress
 */
export function manageFiles(editor, workspace, progress) {
  const list = new FileList(remove);

  /**
   * Changes the project in its turn, and shows it as it then is.
   * @param {() => Promise<string | undefined | void>} work may give the file to show
   */
  function change(work) {
    editor.queue.add(async () => {
      /** @type {string | undefined | void} */
      let file;
      try {
        file = await work();
      } catch (fault) {
        list.close();
        offer("drop", wordsOf(fault));
      }
      const isOpened = editor.draft !== workspace.draft;
      Object.assign(editor, { draft: workspace.draft, lastBuild: null });
      await editor.refresh(() => {
        const { items } = editor.list;
        const placed = [editor.view, ...items].find((item) => item && item.file === file)?.name;
        return placed ?? (isOpened ? (editor.wanted = items.find(({ doubtful }) => doubtful)?.name ?? "") : undefined);
      });
      if (list.isOpen) await showList();
    });
  }

  /** Some pictures turn out to be damaged only when they are built. */
  function damaged() {
    const errors = (editor.lastBuild?.findings ?? []).filter(({ rule }) => rule === "bad-image");
    return new Map(errors.map(({ file, message }) => [file, message]));
  }

  /** For a job. */
  async function showList() {
    list.show([...workspace.library.project.files.keys()], new Map([...damaged(), ...(await workspace.unused())]));
  }

  const openList = () => editor.queue.add(showList);

  /** @param {Restored} restored */
  function tellOf({ isOpened, isChanged, conflicts, refused, similar }) {
    setBanner("drop", "");
    for (const id of ["replaced", "refused", "similar", ...(isOpened ? ["back"] : [])]) setBanner(id, "");
    if (!workspace.library.project.isSample) setBanner("sample", "");
    const differing = conflicts.length ? ` They replace other values of ${conflicts.join(", ")}.` : "";
    const discard = () => change(() => workspace.discard());
    if (isChanged)
      offer("back", `Your corrections to this art are back.${differing}`, isOpened ? { "Discard them": discard } : {});
    if (refused) {
      offer("refused", `Your corrections to this art are kept, but cannot be applied yet: ${refused.why}`, {
        "Discard them": () => workspace.forget(refused.kept),
      });
    }
    if (similar) {
      offer("similar", "You corrected other art with the same file names. Is this a newer version of it?", {
        "Apply those corrections": () => change(async () => void (await workspace.apply(similar))),
      });
    }
  }

  /** @param {string[]} paths */
  function remove(paths) {
    change(async () => {
      const restored = await workspace.remove(paths);
      tellOf(restored);
      if (!restored.isOpened || !workspace.library.project.isSample) return;
      list.close();
      offer("drop", "No art is left, so these are the samples again.");
    });
  }

  /**
   * Folders are full of licences and notes, which only the list need explain.
   * @param {Files} [placed] loose files, which were each meant to be used
   */
  async function tellOfUnused(placed) {
    const all = await workspace.unused();
    const unused = new Map([...all].filter(([path]) => (placed ? placed.has(path) : !/(^|\/)\./.test(path))));
    const palette = [...unused.keys()].find(isPalette);
    const usePalette = () =>
      editor.set(
        () => [],
        () => ({ palette }),
      );
    const text = placed || unused.size < 3 ? summary(unused) : `${plural(unused.size, "file")} are not used.`;
    offer("drop", text, {
      ...(palette && { [`Use ${nameOf(palette)} for all sprites`]: usePalette }),
      "Show the files": openList,
    });
  }

  /** @param {Files} files */
  async function drop(files) {
    if (!files.size) throw new Error("There are no files in that.");
    const { restored, placed, replaced } = await workspace.drop(files, editor.view?.file ?? "");
    tellOf(restored);
    await tellOfUnused(placed);
    if (placed?.has(projectFile)) tell(`${projectFile} is applied`);
    if (replaced?.size) {
      const [first] = replaced.keys();
      offer("replaced", `That replaced ${first}${replaced.size > 1 ? ` and ${replaced.size - 1} more` : ""}.`, {
        "Keep both": () => change(async () => tellOf(await workspace.keepBoth(replaced))),
        "Put back": () => change(async () => tellOf(await workspace.add(replaced))),
      });
    }
    return placed?.keys().next().value;
  }

  /** @param {Promise<Files>} coming */
  function take(coming) {
    change(async () => {
      list.close();
      const files = await progress.during(coming);
      return drop(files).catch((fault) => {
        const others = new Map([...files].filter(([path]) => !isProjectFile(nameOf(path))));
        if (!(fault instanceof BadProjectFile && others.size)) throw fault;
        offer("drop", fault.message, { "Open the art without it": () => take(Promise.resolve(others)) });
      });
    });
  }

  /** @type {unknown} */
  let lastBuild = null;
  editor.listen(() => {
    workspace.store();
    const unstored = "This browser cannot store your corrections, so save them before you close the page.";
    setBanner("unstored", workspace.isStored || !editor.draft.isChanged ? "" : unstored);
    if (editor.lastBuild === lastBuild) return;
    lastBuild = editor.lastBuild;
    const paths = [...damaged().keys()];
    const [named, them] = paths.length === 1 ? [paths[0], "it"] : [plural(paths.length, "file"), "them"];
    offer("failed", paths.length ? `${named} cannot be read.` : "", { [`Remove ${them}`]: () => remove(paths) });
  });
  element("undo").before(
    create(
      "button",
      { id: "open-files", title: "Or drop them anywhere", onclick: () => choose(false, take) },
      "Files…",
    ),
    create("button", { id: "open-folder", title: "Or drop it anywhere", onclick: () => choose(true, take) }, "Folder…"),
  );
  element("count").after(create("button", { id: "list-files", onclick: openList }, "Show or remove files"));
  listenForDrops(take);
  change(async () => {
    tellOf(await workspace.open());
    return editor.view?.file;
  });
}
