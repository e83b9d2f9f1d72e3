/** @import { Grip, Pointer } from "./viewport.js" */
import { create } from "../../shared/dom.js";
import { picture } from "../../shared/resources.js";
import { cleared } from "../../shared/zoom.js";
import { SheetTool } from "./sheet_tool.js";

/** Takes the key colour from a pixel of the sheet. */
export class ColourTool extends SheetTool {
  hint = "Click the colour that is to be clear.";
  onPick = () => {};

  /**
   * @param {Pointer} pointer
   * @returns {Grip}
   */
  grip({ at }) {
    const click = () => {
      const image = picture(this.view.sheet?.picture ?? "");
      const context = cleared(create("canvas"), 1, 1);
      if (image) context.drawImage(image, -Math.floor(at[0]), -Math.floor(at[1]));
      const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
      // A canvas does not keep the exact colour of a pixel that is partly clear.
      if (alpha < 255) return;
      const colour = [red, green, blue].map((level) => level.toString(16).padStart(2, "0")).join("");
      this.onPick();
      this.editor.setCut(() => ({ "key-color": colour }));
    };
    return { cursor: "crosshair", click };
  }
}
