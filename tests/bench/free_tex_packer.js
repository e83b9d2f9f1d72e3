// node free_tex_packer.js ART OUT: packs every PNG below ART, trimmed, with no padding and no rotation.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { packAsync } from "free-tex-packer-core";

const [art, out] = process.argv.slice(2);
const paths = readdirSync(art, { recursive: true }).filter((path) => path.endsWith(".png"));
const images = paths.sort().map((path) => ({ path, contents: readFileSync(`${art}/${path}`) }));
const options = {
  textureName: "sprites",
  width: 4096,
  height: 4096,
  padding: 0,
  allowRotation: false,
  exporter: "JsonHash",
};
mkdirSync(out, { recursive: true });
for (const { name, buffer } of await packAsync(images, options)) writeFileSync(`${out}/${name}`, buffer);
