/**
 * Whether the element that has the focus uses this key itself.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("select, textarea, input:not([type=checkbox], #scrub)")) return true;
  return key === " " && target.matches("button, summary, [type=checkbox]");
}

/**
 * Gives the page its shortcuts. Enter and Escape leave a field, so that they work again. A control keeps the focus only
 * if the keyboard worked it.
 * @param {Record<string, () => void>} actions by key
 */
export function bindKeys(actions) {
  let isByPointer = false;
  /** @param {string} controls */
  const leave =
    (controls) =>
    (/** @type {Event} */ { target }) => {
      const control = isByPointer && target instanceof Element && target.closest(controls);
      if (control instanceof HTMLElement) control.blur();
    };
  document.addEventListener("pointerdown", () => (isByPointer = true));
  document.addEventListener("click", leave("button, summary"));
  document.addEventListener("change", leave("select, [type=checkbox], [type=range]"));
  document.addEventListener("keydown", (event) => {
    isByPointer = false;
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.target.blur();
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Escape" && event.target instanceof HTMLElement) event.target.blur();
    else if (isTaken(event)) return;
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  });
}
