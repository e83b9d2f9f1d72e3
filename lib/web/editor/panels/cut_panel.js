// How the sprite is cut from its files.
/** @import { Editor } from "../model/editor.js" */
/** @import { RectEdits } from "../model/rect_edits.js" */
/** @import { Question } from "../question.js" */
/** @import { Tools } from "../tools.js" */
/** @import { Grid, Values, View } from "../types.js" */
/** @import { Rect } from "../../shared/types.js" */
import { splitTitle } from "../../shared/cards.js";
import { create, plural } from "../../shared/dom.js";
import { buttons, fieldFor, Form, line, onOneClick } from "./fields.js";

/** @type {Record<string, string>} */
const sources = {
  setting: "As the project file says.",
  sidecar: "As its sidecar file says.",
  name: "As its file's name says.",
  file: "The frames are the file's own.",
  atlas: "As its atlas file says.",
};

/** @param {string[]} ways */
const isCut =
  (...ways) =>
  (/** @type {View} */ { cut }) =>
    ways.includes(cut.way);
const isFont = (/** @type {View} */ { values }) => values.kind === "font";
const isSheet = (/** @type {View} */ view) => view.sheet && isCut("grid", "whole", "islands", "rects")(view);

/** @param {View} view */
function reason({ origin, cut }) {
  if (cut.way === "joined") return `Made of ${origin?.parts.join(", ")}.`;
  if (cut.way === "map") return "These are the tiles that its map uses.";
  const stated = origin?.stated_at ? `As ${origin.stated_at} says.` : "";
  if (cut.way === "series") return `A series of ${plural(origin?.files ?? 0, "file")}. ${stated}`.trim();
  if (origin?.from === "engine" && cut.way === "rects")
    return `${plural(cut.cells.length, "rectangle")} from the engine's project, on no grid. ${stated}`;
  if (stated) return stated;
  return origin?.guess ? `A guess, ${origin.guess}.` : (sources[origin?.from ?? ""] ?? "");
}

/** @param {Form} form */
function wayButtons(form) {
  /** @type {[way: string, label: string, title: string, values: (view: View) => Values][]} */
  const ways = [
    [
      "grid",
      "Grid",
      "Cells of one size",
      ({ cut }) => (cut.way === "grid" ? cut.grid : { cell: (cut.cells[0] ?? cut.area).slice(2) }),
    ],
    ["islands", "Islands", "The figures that lie apart", () => ({ cell: "islands" })],
    [
      "rects",
      "Rectangles",
      "Frames by hand",
      ({ cut: { cells, area } }) => ({
        rects: (cells.length ? cells : [area]).map(([x, y, w, h]) => [x - area[0], y - area[1], w, h]),
      }),
    ],
    ["whole", "Whole", "One frame", () => ({ cell: "whole" })],
  ];
  const made = ways.map(([way, label, title, values]) => {
    const choose = () => form.editor.setCut((view) => (way === "rects" && view.cut.way === way ? null : values(view)));
    return fieldFor(`cell ${way}`, form.button(label, title, choose, { isPressed: isCut(way) }));
  });
  return create("div", { className: "segments", role: "group", ariaLabel: "How it is cut" }, ...made);
}

/** @param {Form} form */
function gridLines(form) {
  /** @type {[keyof Grid, string, string[]][]} */
  const keys = [
    ["cell", "Cell", ["width", "height"]],
    ["margin", "Margin", ["x", "y"]],
    ["spacing", "Spacing", ["x", "y"]],
  ];
  return keys.map(([key, label, parts]) => {
    const fields = parts.map((part, i) =>
      form.number(
        `${label} ${part}`,
        Number(key === "cell"),
        ({ cut }) => cut.grid[key][i],
        (value, gesture) =>
          form.editor.setCut(({ cut: { grid } }) => ({ ...grid, [key]: grid[key].with(i, value) }), gesture),
      ),
    );
    fieldFor(key, fields[0]);
    return form.when((view) => isSheet(view) && isCut("grid", "whole")(view), line(label, ...fields));
  });
}

/**
 * @param {Form} form
 * @param {RectEdits} edits
 */
function rectControls(form, edits) {
  const needs = (/** @type {number} */ count) => ({ isEnabled: () => edits.chosen.length >= count });
  const numbers = form.rect(
    "Rectangle",
    0,
    ({ cut }) => cut.cells[edits.chosen[0]],
    (i, value, gesture) =>
      edits.editChosen((piece) => [{ ...piece, rect: /** @type {Rect} */ (piece.rect.with(i, value)) }], gesture),
  );
  const name = form.input(
    { ariaLabel: "Rectangle name", required: true },
    ({ cut }) => cut.names[edits.chosen[0]],
    (text) =>
      edits.edit((pieces) => {
        if (!pieces.some((piece) => piece.name === text && !piece.isChosen))
          return pieces.map((piece) => (piece.isChosen ? { ...piece, name: text } : piece));
        form.refuse(`Name: another rectangle is called '${text}'`);
        return null;
      }),
  );
  const apart = form.input(
    { type: "checkbox" },
    ({ cut }) => cut.names.length > 0,
    (value) => edits.edit((pieces) => pieces, { areNamed: value === "true" }),
  );
  return create(
    "div",
    { className: "form" },
    form.when(isCut("islands"), line("Gap", Object.assign(form.setting("island-gap"), { placeholder: "auto" }))),
    buttons(
      form.button("Merge", "M: one rectangle around the chosen ones", () => edits.merge(), needs(2)),
      form.button("Split ↔", "X: into a left and a right half", () => edits.split(0), needs(1)),
      form.button("Split ↕", "Y: into a top and a bottom half", () => edits.split(1), needs(1)),
      form.button("Add", "I", () => edits.add()),
      form.button("Remove", "Delete", () => edits.remove(), needs(1)),
      form.button("Earlier", "Among the frames", () => edits.reorder(-1), needs(1)),
      form.button("Later", "Among the frames", () => edits.reorder(1), needs(1)),
    ),
    form.when(() => edits.chosen.length === 1, line("Chosen", ...numbers)),
    form.when(({ cut }) => edits.chosen.length === 1 && cut.names.length, line("Name", name)),
    create("label", {}, apart, "Each is a sprite of its own"),
  );
}

/** @param {Form} form */
function seriesButtons(form) {
  const { editor } = form;
  const folderOf = (/** @type {View} */ { name }) => splitTitle(name, name)[0];
  const hasNeighbours = (/** @type {View} */ view) =>
    folderOf(view) &&
    editor.list.items.some(({ name }) => name !== view.name && splitTitle(name, name)[0] === folderOf(view));
  /** @type {[applies: (view: View) => unknown, label: string | ((view: View) => string), whose: (view: View) => string, values: Values][]} */
  const actions = [
    [isCut("series"), "Part into a sprite for each file", ({ name }) => name, { series: "off" }],
    [
      ({ origin }) => origin?.run,
      ({ origin }) => `Join the numbered files as ${origin?.run}`,
      ({ origin }) => origin?.run ?? "",
      { series: "on" },
    ],
    [
      (view) => hasNeighbours(view) && !isCut("joined")(view) && !view.cut.names.length,
      (view) => `Join ${folderOf(view)}/ as one sprite's animations`,
      folderOf,
      { join: "folder" },
    ],
    [isCut("joined"), "Part into its sprites", ({ name }) => name, { join: null, from: null }],
  ];
  return actions.map(([applies, label, whose, values]) => {
    const act = () =>
      editor.set(
        (view) => [whose(view)],
        () => values,
      );
    const made = form.when(applies, form.button(label, "", onOneClick(act)));
    return values.series === "off" ? fieldFor("series off", made) : made;
  });
}

/**
 * @param {Editor} editor
 * @param {Tools} tools
 * @param {Question} question
 */
export function cutPanel(editor, tools, question) {
  const form = new Form(editor, "cut-panel");
  const region = form.input(
    { ariaLabel: "Region", placeholder: "x,y,w,h" },
    ({ cut }) => cut.region,
    (text, gesture) => editor.setCut(() => ({ region: text.split(/[\s,x]+/).join() || null }), gesture),
  );
  const drawRegion = form.button("Draw", "R: point at the part to cut", () => tools.toggle("region"), {
    isPressed: () => tools.isOn("region"),
  });
  const pickColour = form.button("Pick", "Click it on the sheet", () => tools.toggle("colour"), {
    isPressed: () => tools.isOn("colour"),
  });
  const kind = form.setting("kind");
  form.onUpdate(
    ({ plain, values }) => (kind.children[0].textContent = values.kind || !plain ? "guess" : `guess: ${plain.kind}`),
  );
  const rivals = [1, 2, 3, 4].map((index) =>
    form.when(
      ({ choices, doubtful }) => choices[index] && !doubtful,
      form.button(
        ({ choices }) => `Or ${choices[index]?.label}`,
        String(index + 1),
        onOneClick(() => question.answer(index, false)),
      ),
    ),
  );
  const toSimilar = form.button(
    ({ choices }) => `Apply to ${choices[0]?.similar.length} similar`,
    "",
    onOneClick(() => question.answer(0, true)),
  );
  form.onUpdate(({ choices }) => (toSimilar.title = `Shift+Enter: ${choices[0]?.similar.join(", ")}`));
  const guessAgain = () =>
    editor.setCut(() => ({ cell: null, grid: null, rects: null, margin: null, spacing: null, "island-gap": null }));
  form.add(
    form.when(isSheet, wayButtons(form)),
    form.text(reason),
    ...gridLines(form),
    form.when((view) => isSheet(view) && isCut("islands", "rects")(view), rectControls(form, tools.rectEdits)),
    form.when(isCut("series"), line("Cell", form.setting("cell"))),
    form.when(
      (view) => isSheet(view) && (view.cut.region || !isCut("rects")(view)),
      line("Region", fieldFor("region", region), form.when(isCut("grid", "whole", "islands"), drawRegion)),
    ),
    line("Kind", kind),
    form.when(isFont, line("Characters", form.setting("chars"))),
    form.when(isFont, create("label", {}, form.setting("proportional"), "Each glyph has its own width")),
    line("Key colour", form.setting("key-color"), form.when(isSheet, pickColour)),
    buttons(
      ...rivals,
      form.when(({ choices, doubtful }) => choices[0]?.similar.length && !doubtful, toSimilar),
      form.when(
        (view) => isSheet(view) && (view.origin?.from ?? "setting") === "setting",
        form.button("Guess again", "Take back what the file says of the cut", guessAgain),
      ),
      ...seriesButtons(form),
    ),
  );
  return form;
}
