// What the page has to say: for a moment, or in a banner until it is dealt with.
import { create, element } from "../shared/dom.js";
import { inOwnWords } from "./terms.js";
import { Refusal, Unreachable } from "./transport.js";

let timer = 0;

/**
 * @param {string} text
 * @param {"note" | "error"} tone
 */
export function tell(text, tone = "note") {
  const toast = Object.assign(element("toast"), { textContent: text, className: tone });
  clearTimeout(timer);
  timer = setTimeout(() => (toast.textContent = ""), tone === "error" ? 8000 : 3000);
}

/** @param {unknown} fault */
export function reportFault(fault) {
  const words = fault instanceof Error ? fault.message : String(fault);
  tell(fault instanceof Refusal ? inOwnWords(words) : words, "error");
  if (!(fault instanceof Refusal || fault instanceof Unreachable)) reportError(fault);
}

/** @type {Map<string, {text: string, banner: HTMLElement}>} */
const banners = new Map();

/**
 * @param {string} id
 * @param {string} text empty removes it
 * @param {Record<string, () => void>} actions by their labels
 */
export function setBanner(id, text, actions = {}) {
  if ((banners.get(id)?.text ?? "") === text) return;
  banners.get(id)?.banner.remove();
  const buttons = Object.entries(actions).map(([label, onclick]) => create("button", { onclick }, label));
  const banner = create("div", { className: "banner warning", role: "alert" }, create("span", {}, text), ...buttons);
  banners.set(id, { text, banner });
  if (text) element("banners").append(banner);
}
