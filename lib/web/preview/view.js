// All that a link to the page can say, and the controls that show it.
import { find } from "../shared/dom.js";
import { data } from "./data.js";

const usualZoom = 3;
const start = data.screens[data.screen];

export const defaults = {
  sprite: "",
  animation: "",
  frame: "",
  ms: "",
  hz: String(start.hz),
  player: start.player,
  search: "",
  only: "",
  zoom: String(usualZoom),
  oled: data.oled ? "1" : "0",
  onion: "0",
  outlines: "1",
};

/** @typedef {typeof defaults} View */

/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);

const controls = {
  hz: find("hz", HTMLSelectElement),
  player: find("player", HTMLSelectElement),
  search: input("search"),
  zoom: input("zoom"),
  oled: input("oled"),
  onion: input("onion"),
  outlines: input("outlines"),
};

const keys = /** @type {(keyof typeof controls)[]} */ (Object.keys(controls));

/**
 * Its place among the page's screens. An address may name one that the page lacks.
 * @param {View} view
 */
export function screenOf(view) {
  const found = data.screens.findIndex(({ hz, player }) => String(hz) === view.hz && (!hz || player === view.player));
  return found < 0 ? data.screen : found;
}

/** How much larger than usual the pictures are. It reads the control, which keeps a zoom within its range. */
export const scale = () => controls.zoom.valueAsNumber / usualZoom;

/** @param {View} view */
export function showInControls(view) {
  const { hz, player } = data.screens[screenOf(view)];
  const shown = { ...view, hz: String(hz), player };
  for (const key of keys) {
    const control = controls[key];
    if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = shown[key] === "1";
    else if (control.value !== shown[key]) control.value = shown[key];
  }
}

/** @param {(changes: Partial<View>, isStep: boolean) => void} change */
export function bindControls(change) {
  for (const hz of new Set(data.screens.map((screen) => screen.hz)))
    controls.hz.append(new Option(hz ? `${hz} Hz` : "ideal timing", String(hz)));
  for (const player of Object.keys(data.players)) controls.player.append(new Option(player));
  for (const key of keys) {
    const control = controls[key];
    control.oninput = () => {
      const isBox = control instanceof HTMLInputElement && control.type === "checkbox";
      const value = isBox ? String(Number(control.checked)) : control.value;
      // Players differ only on a screen.
      const screen = key === "player" && controls.hz.value === "0" ? { hz: "60" } : {};
      change({ [key]: value, ...screen }, key !== "search" && key !== "zoom");
    };
  }
}
