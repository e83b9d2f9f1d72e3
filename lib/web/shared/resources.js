// Pictures and data by reference. "#id" is an element of the page; a picture may also be at any address.
import { element } from "./dom.js";

/** @type {Map<string, HTMLImageElement>} */
const pictures = new Map();

/** @type {Map<string, unknown>} */
const values = new Map();

/** @param {string} reference */
const textOf = (reference) => element(reference.slice(1)).textContent ?? "";

/**
 * Null until it has loaded. Only what is asked for is loaded.
 * @param {string} reference
 */
export function picture(reference) {
  let image = pictures.get(reference);
  if (!image) {
    image = Object.assign(new Image(), { src: reference.startsWith("#") ? textOf(reference) : reference });
    pictures.set(reference, image);
  }
  return image.complete && image.naturalWidth > 0 ? image : null;
}

/** @param {string} reference */
export function json(reference) {
  if (!values.has(reference)) values.set(reference, JSON.parse(textOf(reference)));
  return values.get(reference);
}
