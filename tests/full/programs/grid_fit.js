// Calls the editor's grid functions on the sheets that the JSON on stdin lists, whose files are plain RGBA bytes.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { artOutside, gridOfBox, profilesOf } from "../../../lib/web/editor/canvas/grid_fit.js";

const answers = JSON.parse(await text(process.stdin)).map(({ file, size, boxes = [], slip = 1, cells, spacing }) => {
  const profiles = profilesOf({ width: size[0], height: size[1], data: new Uint8Array(readFileSync(file)) });
  if (cells) return artOutside(cells, spacing, profiles);
  return boxes.map((box) => Object.values(gridOfBox(box, profiles, slip)).flat());
});
console.log(JSON.stringify(answers));
