// What dropped files mean, and why one of them is not used.
/** @import { FileUses, List } from "../../../lib/web/editor/types.js" */

/** @typedef {Map<string, Blob>} Files by path */

/**
 * @typedef {object} Project
 * @property {string} folder the name of the folder that the project file is in
 * @property {Files} files
 * @property {string} art for when no project file names it
 * @property {boolean} [isSample]
 */

export const projectFile = "celmill.json";

/** @param {string} path */
export const nameOf = (path) => path.replace(/.*\//, "");

/**
 * A browser gives a number to a file that is downloaded again.
 * @param {string} name
 */
export const isProjectFile = (name) => /^celmill([-_ ]?\(?\d+\)?)*\.json$/.test(name);

/** @param {string} path */
export const isPalette = (path) => /\.(hex|gpl|pal)$/i.test(path);

/**
 * A loose file of these kinds belongs beside the art, and not in it.
 * @param {string} path
 */
export const isSettings = (path) => isProjectFile(path) || (isPalette(path) && !path.includes("/"));

/** @param {Files} files */
export const areLoose = (files) => [...files.keys()].every((path) => !path.includes("/"));

/**
 * @param {string} path
 * @param {Files} files
 * @returns {string} a path for a second file of that name. A number would make it a frame of the first
 */
export const freePath = (path, files) =>
  files.has(path) ? freePath(path.replace(/(\.[^./]*)?$/, "-new$1"), files) : path;

/**
 * The same files, with the project file under its usual name. Of several numbered ones, the highest is the latest.
 * @param {Files} files
 * @returns {Files}
 */
export function withUsualName(files) {
  const numbered = [...files.keys()].filter(isProjectFile).sort(new Intl.Collator("en", { numeric: true }).compare);
  const chosen = files.has(projectFile) ? projectFile : numbered.at(-1);
  return new Map([...files].map(([path, blob]) => [path === chosen ? projectFile : path, blob]));
}

/**
 * The projects that a drop may be, the likeliest first. A project file belongs beside the art's folder, so one inside
 * the dropped folder either marks a whole project or was put among the art.
 * @param {Files} dropped
 * @returns {Project[]}
 */
export function projectsOf(dropped) {
  const files = withUsualName(dropped);
  const paths = [...files.keys()].filter((path) => !isSettings(path));
  const top = paths[0]?.split("/")[0];
  if (!top || !paths.every((path) => path.startsWith(`${top}/`))) return [{ folder: "sprites", files, art: "." }];
  const inTop = (/** @type {string} */ path) => (isSettings(path) ? path : path.slice(top.length + 1));
  const inside = new Map([...files].map(([path, blob]) => [inTop(path), blob]));
  const art = paths.some((path) => path.startsWith(`${top}/art/`)) ? "art" : ".";
  const asArt = { folder: "sprites", files, art: top };
  const asProject = { folder: top, files: withUsualName(inside), art };
  if (files.has(projectFile)) return [asArt, asProject];
  if (!asProject.files.has(projectFile)) return [asArt];
  const movedOut = (/** @type {string} */ path) => (path === projectFile || files.has(path) ? path : `${top}/${path}`);
  return [asProject, { ...asArt, files: new Map([...asProject.files].map(([path, blob]) => [movedOut(path), blob])) }];
}

/**
 * Why each file that gives nothing to the project does not.
 * @param {Files} files
 * @param {FileUses} uses
 * @param {List} list
 * @returns {Map<string, string>}
 */
export function reasonsUnused(files, uses, list) {
  const [used, passedOver, listed] = [uses.used, uses.passed_over, uses.listed].map((paths) => new Set(paths));
  const findings = [...list.findings, ...list.items.flatMap((item) => item.findings)];
  const telling = findings.filter(({ severity, rule }) => severity === "error" || rule === "unread-file");
  const messages = new Map(telling.map(({ file, message }) => [file, message]));
  /** @param {string} path */
  const reason = (path) => {
    if (messages.has(path)) return /** @type {string} */ (messages.get(path));
    if (isProjectFile(nameOf(path))) return "only one project file is read; drop this one alone to apply it";
    if (isPalette(path)) return "it is a palette that no sprite has been given";
    if (/\.(zip|7z|rar|tar|t?gz)$/i.test(path)) return "it is an archive; unpack it, and drop what it holds";
    if (passedOver.has(path)) return "another file has the same picture, and is read instead";
    if (listed.has(path)) return "it is not a picture, and no sprite's frames or timing come from it";
    if (uses.art.some((root) => root === "." || path.startsWith(`${root}/`)))
      return `it is hidden, an output, or left out by ${projectFile} or the engine`;
    return `it is outside the art that ${projectFile} names (${uses.art.join(", ")})`;
  };
  const unused = [...files.keys()].filter((path) => path !== projectFile && !used.has(path));
  return new Map(unused.map((path) => [path, reason(path)]));
}
