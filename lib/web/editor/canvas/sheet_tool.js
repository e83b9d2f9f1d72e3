/** @import { Rect } from "../../shared/types.js" */
/** @import { Editor } from "../model/editor.js" */
/** @import { View } from "../types.js" */
/** @import { Pen } from "./pen.js" */
import { marksOf } from "../../shared/findings.js";
import { colours } from "./pen.js";
import { sheetOf } from "./sheet.js";

/** Shows the sheet and its cells, and changes nothing. The tools that work on the sheet add to it. */
export class SheetTool {
  hint = "Drag or scroll to pan. Ctrl and the wheel zoom.";

  /** @param {Editor} editor a tool is used only while it has a sprite in view */
  constructor(editor) {
    this.editor = editor;
  }

  get view() {
    return /** @type {View} */ (this.editor.view);
  }

  get sheet() {
    return sheetOf(this.view);
  }

  get size() {
    return this.sheet.size;
  }

  /**
   * Numbers the cells, and marks those that have a finding.
   * @param {Pen} pen
   * @param {Rect[]} cells
   */
  paintNumbers(pen, cells) {
    const { findings, plain, built, cut } = this.view;
    if (cells.length > 1) cells.forEach((cell, index) => pen.label(cut.names[index] ?? String(index), cell));
    // Findings count the frames as built, which are the cells unless some were left out.
    if (!plain || !built || built.frames.count < plain.frames.count) return;
    for (const [frame, severity] of marksOf(findings)) {
      const cell = this.sheet.cells[frame];
      if (cell && severity !== "note") pen.flag(cell, colours.fault);
    }
  }

  /** @param {Pen} pen */
  paint(pen) {
    this.sheet.paint(pen);
    pen.outline(this.sheet.cells, colours.cell);
    this.paintNumbers(pen, this.sheet.cells);
  }
}

/** Shows a rival guess in place of the present cut. */
export class RivalTool extends SheetTool {
  /** @type {Rect[]} */
  cells = [];

  /** @param {Pen} pen */
  paint(pen) {
    this.sheet.paint(pen);
    pen.outline(this.cells, colours.rival);
  }
}
