// What a drop means.

/** @typedef {Map<string, Blob>} Files by path */

/**
 * @typedef {object} Project
 * @property {string} folder the name of the folder that the project file is in
 * @property {Files} files
 * @property {string} art for when no project file names it
 * @property {boolean} [isSample]
 */

export const projectFile = "celmill.json";

/** @param {Files} files */
export const areLoose = (files) => [...files.keys()].every((path) => !path.includes("/"));

/**
 * A folder that holds a project file is that project. For other art, the project file belongs beside what was dropped.
 * @param {Files} files
 * @returns {Project}
 */
export function projectOf(files) {
  const paths = [...files.keys()];
  const top = paths[0].split("/")[0];
  const isOneFolder = paths.every((path) => path.startsWith(`${top}/`));
  if (!isOneFolder) return { folder: "sprites", files, art: "." };
  if (!files.has(`${top}/${projectFile}`)) return { folder: "sprites", files, art: top };
  const inside = new Map([...files].map(([path, blob]) => [path.slice(top.length + 1), blob]));
  return { folder: top, files: inside, art: paths.some((path) => path.startsWith(`${top}/art/`)) ? "art" : "." };
}

/**
 * Tells the project from others, so that its unsaved changes come back when it is dropped again.
 * @param {Project} project
 */
export const idOf = ({ folder, files, art, isSample }) =>
  JSON.stringify([location.pathname, isSample ?? false, folder, art === "." ? [...files.keys()].sort()[0] : art]);
