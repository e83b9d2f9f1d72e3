/** @import { Tool, Viewport } from "./canvas/viewport.js" */
/** @import { Editor } from "./model/editor.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Question } from "./question.js" */
import { CellsTool } from "./canvas/cells_tool.js";
import { ColourTool } from "./canvas/colour_tool.js";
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

  /** A tool that the user has put in place of the cut's own, and the sprite that it is for. */
  #special = { tool: "", sprite: "" };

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
      colour: Object.assign(new ColourTool(editor), { onPick: () => this.toggle("colour") }),
      region: new RegionTool(editor),
      rects: new RectsTool(editor, this.rectEdits, viewport),
    };
  }

  /** @param {"region" | "colour"} tool */
  isOn(tool) {
    const { view } = this.#editor;
    const applies = tool === "colour" || ["grid", "whole", "islands"].includes(view?.cut.way ?? "");
    return applies && this.#special.tool === tool && this.#special.sprite === view?.name;
  }

  /** @param {"region" | "colour"} tool */
  toggle(tool) {
    this.#special = { tool: this.isOn(tool) ? "" : tool, sprite: this.#editor.view?.name ?? "" };
    this.#editor.chooseTab("cut");
    this.#viewport.canvas.focus();
  }

  /** @returns {Tool | null} */
  #choose() {
    const { view, tab, hasFrames } = this.#editor;
    const { plain, rival, grid, colour, region, rects } = this.#onSheet;
    if (!view || !(view.sheet || view.plain || view.glimpse)) return null;
    if (tab === "device" && view.built) return this.#device;
    if (tab === "pivot" && hasFrames) return this.frame;
    if (tab === "animate" && hasFrames) return this.cells;
    if (tab !== "cut" || !view.sheet || view.cut.way === "atlas") return plain;
    const { considered } = this.#question;
    if (considered && view.choices.indexOf(considered) > 0) return Object.assign(rival, { cells: considered.cells });
    if (this.isOn("colour")) return colour;
    if (this.isOn("region")) return region;
    return view.cut.way === "islands" || view.cut.way === "rects" ? rects : grid;
  }

  update() {
    const tool = this.#choose();
    const { view, tab } = this.#editor;
    this.#viewport.show(tool, `${view?.file} ${tool instanceof SheetTool ? "sheet" : tab}`);
  }
}
