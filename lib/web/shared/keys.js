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
 * Gives the page its shortcuts. Escape leaves a field, so that they work again.
 * @param {Record<string, () => void>} actions by key
 */
export function bindKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Escape" && event.target instanceof HTMLElement) event.target.blur();
    else if (isTaken(event)) return;
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  });
}
