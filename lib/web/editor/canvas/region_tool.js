/** @import { Rect } from "../../shared/types.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Grip, Pointer } from "./viewport.js" */
import { colours } from "./pen.js";
import { arrowOf, between, clipped, cornersOf, holdOf, nudged } from "./rectangles.js";
import { SheetTool } from "./sheet_tool.js";

/** Sets the only part of the picture that is cut. */
export class RegionTool extends SheetTool {
  hint = "Drag a box around the part to cut. Arrows move it, and with Shift resize it. R goes back to the cells.";

  /** @type {Rect | null} */
  #dragged = null;

  /** @param {Pen} pen */
  paint(pen) {
    const { area, cells } = this.view.cut;
    const region = this.#dragged ?? area;
    this.sheet.paint(pen);
    pen.shadeAround(this.sheet.bounds, [region]);
    if (!this.#dragged) pen.outline(cells, colours.cell);
    pen.outline([region], colours.region, 2);
    const ofSheet = cornersOf(this.sheet.bounds).map(String);
    for (const corner of cornersOf(region)) if (!ofSheet.includes(String(corner))) pen.handle(corner, colours.region);
  }

  cancel() {
    this.#dragged = null;
  }

  /** @param {(area: Rect) => Rect | null} make */
  #set(make) {
    this.editor.setCut(({ cut }) => {
      const region = make(cut.area);
      return region && { region: region.join() === this.sheet.bounds.join() ? null : region };
    });
  }

  /**
   * @param {Pointer} pointer
   * @returns {Grip}
   */
  grip(pointer) {
    const { bounds } = this.sheet;
    const { area, region } = this.view.cut;
    const held = holdOf(area, pointer, bounds);
    // A drag from the sheet's own corner or edge draws a box, even if the region reaches there.
    const isOnSheetEdge = held?.cursor !== "move" && held?.cursor === holdOf(bounds, pointer)?.cursor;
    const hold = region && !isOnSheetEdge ? held : null;
    return {
      cursor: hold?.cursor ?? "crosshair",
      move: ({ at }) => (this.#dragged = hold?.dragged(at) ?? clipped(between(pointer.at, at), bounds)),
      drop: () => {
        const dragged = this.#dragged;
        this.#set(() => dragged);
        this.editor.queue.add(() => this.cancel());
      },
    };
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const arrow = arrowOf(event);
    if (arrow && !(event.repeat && this.editor.queue.isBusy))
      this.#set((area) => nudged(area, arrow, event.shiftKey, this.sheet.bounds));
    return Boolean(arrow);
  }
}
