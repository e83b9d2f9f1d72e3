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

/** The references that need not be provided again. */
export const provided = () => [...pictures.keys(), ...values.keys()].filter((each) => each.startsWith("#"));

/**
 * For a page whose resources come from elsewhere. It forgets all but these and `kept`.
 * @param {Record<string, unknown>} resources a picture's address, data, or null for one that was provided before
 * @param {string[]} kept
 */
export async function provide(resources, kept) {
  for (const [reference, value] of Object.entries(resources)) {
    if (typeof value === "string") pictures.set(reference, Object.assign(new Image(), { src: value }));
    else if (value !== null) values.set(reference, value);
  }
  for (const reference of provided()) {
    if (reference in resources || kept.includes(reference)) continue;
    pictures.delete(reference);
    values.delete(reference);
  }
  const loading = Object.keys(resources).flatMap((reference) => pictures.get(reference) ?? []);
  await Promise.all(
    loading.map((image) => image.complete || new Promise((done) => (image.onload = image.onerror = done))),
  );
}
