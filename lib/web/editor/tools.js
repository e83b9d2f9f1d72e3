/** @import { Tool, Viewport } from "./canvas/viewport.js" */
/** @import { Editor } from "./model/editor.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Question } from "./question.js" */
import { CellsTool } from "./canvas/cells_tool.js";
import { DeviceTool } from "./canvas/device_tool.js";
import { FrameTool } from "./canvas/frame_tool.js";
import { GridTool } from "./canvas/grid_tool.js";
import { RectsTool } from "./canvas/rects_tool.js";
import { RegionTool } from "./canvas/region_tool.js";
import { RivalTool, SheetTool } from "./canvas/sheet_tool.js";
import { RectEdits } from "./model/rect_edits.js";

/** Gives the canvas the tool that the tab and the sprite call for. */
export class Tools {
  #editor;
  #viewport;
  #question;
  #onSheet;
  #device;

  /** The sprite whose region is being drawn. */
  #regionOf = "";

  /**
   * @param {Editor} editor
   * @param {Viewport} viewport
   * @param {Playback} playback
   * @param {Question} question
   */
  constructor(editor, viewport, playback, question) {
    this.#editor = editor;
    this.#viewport = viewport;
    this.#question = question;
    this.rectEdits = new RectEdits(editor);
    this.cells = new CellsTool(editor, playback, viewport);
    this.frame = new FrameTool(editor, playback);
    this.#device = new DeviceTool(editor, playback);
    this.#onSheet = {
      plain: new SheetTool(editor),
      rival: new RivalTool(editor),
      grid: new GridTool(editor),
      region: new RegionTool(editor),
      rects: new RectsTool(editor, this.rectEdits, viewport),
    };
  }

  get isOnRegion() {
    const { view } = this.#editor;
    return this.#regionOf === view?.name && ["grid", "whole", "islands"].includes(view.cut.way);
  }

  toggleRegion() {
    this.#regionOf = this.isOnRegion ? "" : (this.#editor.view?.name ?? "");
    this.#editor.chooseTab("cut");
    this.#viewport.canvas.focus();
  }

  /** @returns {Tool | null} */
  #choose() {
    const { view, tab } = this.#editor;
    const { plain, rival, grid, region, rects } = this.#onSheet;
    if (!view || !(view.sheet || view.plain)) return null;
    if (tab === "device" && view.built) return this.#device;
    if (tab === "pivot" && view.plain) return this.frame;
    if (tab === "animate" && view.plain) return this.cells;
    if (tab !== "cut" || !view.sheet || view.cut.way === "atlas") return plain;
    const { considered } = this.#question;
    if (considered && view.choices.indexOf(considered) > 0) return Object.assign(rival, { cells: considered.cells });
    if (this.isOnRegion) return region;
    return view.cut.way === "islands" || view.cut.way === "rects" ? rects : grid;
  }

  update() {
    const tool = this.#choose();
    const { view, tab } = this.#editor;
    this.#viewport.show(tool, `${view?.file} ${tool instanceof SheetTool ? "sheet" : tab}`);
  }
}
