/** @import { Viewport } from "./canvas/viewport.js" */
/** @import { SpriteList } from "./list.js" */
/** @import { Editor, Tab } from "./model/editor.js" */
/** @import { Output } from "./output.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Question } from "./question.js" */
/** @import { Tools } from "./tools.js" */
import { element, find } from "../shared/dom.js";
import { tell } from "./notices.js";

/** @typedef {{editor: Editor, list: SpriteList, question: Question, viewport: Viewport, playback: Playback, tools: Tools, output: Output}} Parts */

/** @param {Parts} parts */
function withControl({ editor }) {
  const build = () => {
    editor.chooseTab("build");
    editor.build();
  };
  return {
    s: () => editor.save(),
    b: build,
    z: () => editor.step(-1),
    Z: () => editor.step(1),
    y: () => editor.step(1),
  };
}

/** @param {Parts} parts */
function alone({ editor, list, viewport, playback, tools, output }) {
  const tab = (/** @type {Tab} */ name) => () => {
    editor.chooseTab(name);
    (name === "build" ? element("build") : viewport.canvas).focus();
  };
  const nextUrgent = () =>
    editor.queue.add(() => {
      const { urgent } = list;
      const next = urgent[(urgent.indexOf(editor.view?.name ?? "") + 1) % urgent.length];
      return next ? editor.load(next) : tell("Nothing needs attention");
    });
  const stepAnimation = (/** @type {number} */ direction) => () =>
    editor.queue.add(() => {
      const animations = editor.view?.plain?.animations ?? [];
      const index = animations.findIndex((each) => each === editor.animation);
      editor.chooseAnimation(animations.at((index + direction) % animations.length)?.name ?? "");
    });
  const focusList = (/** @type {string} */ id) => () => {
    document.body.classList.add("browsing");
    element(id).focus();
  };
  return {
    ...playback.player.keys,
    ...{ c: tab("cut"), a: tab("animate"), p: tab("pivot"), d: tab("device"), b: tab("build") },
    ...{ ArrowDown: () => list.chooseNeighbour(1), ArrowUp: () => list.chooseNeighbour(-1) },
    ...{ j: () => list.chooseNeighbour(1), k: () => list.chooseNeighbour(-1), n: nextUrgent },
    ...{
      "+": () => viewport.zoomBy(1),
      "=": () => viewport.zoomBy(1),
      "-": () => viewport.zoomBy(-1),
      0: () => viewport.fit(),
    },
    ...{ ",": () => playback.player.step(-1), ".": () => playback.player.step(1) },
    ...{ PageUp: stepAnimation(-1), PageDown: stepAnimation(1) },
    ...{ C: () => output.copy("header"), P: () => output.copy("pixels") },
    "/": focusList("search"),
    l: focusList("list"),
    t: () => {
      editor.chooseTab("animate");
      element("entries").focus();
    },
    f: () =>
      [...element(`${editor.tab}-panel`).querySelectorAll("input")].find((each) => each.checkVisibility())?.focus(),
    r: () => tools.toggle("region"),
    "?": () => find("help", HTMLDialogElement).showModal(),
  };
}

/**
 * The keys that work anywhere on the page. The canvas and the timeline have their own, which come first.
 * @param {Parts} parts
 */
export function bindShortcuts(parts) {
  /** @type {Record<string, (() => unknown) | undefined>[]} */
  const [controlled, plain] = [withControl(parts), alone(parts)];
  // A button that was clicked must not take the next Space or Enter.
  document.addEventListener("click", ({ detail: clicks }) => {
    if (clicks && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  });
  document.addEventListener("keydown", (event) => {
    const { target, key, code, shiftKey } = event;
    if (!(target instanceof HTMLElement) || event.defaultPrevented || target.closest("dialog") || event.altKey) return;
    const isTyping = target.matches("input:not([type=checkbox], [type=range])");
    const letter = key.length > 1 ? key : shiftKey ? key.toUpperCase() : key.toLowerCase();
    const digit = Number(/^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1]);
    let action;
    if (event.ctrlKey || event.metaKey) {
      action = controlled[letter];
      // What was being typed counts first.
      if (action && isTyping) target.blur();
    } else if (key === "Escape") {
      document.body.classList.remove("browsing");
      action = () => parts.viewport.canvas.focus();
    } else if (isTyping || target.matches("select") || (target.matches("[type=range]") && key.length > 1)) {
      return;
    } else if ((key === "Enter" || key === " ") && target.matches("button, input")) {
      return;
    } else if (key === "Enter" || (digit && !plain[letter])) {
      action = () => event.repeat || parts.question.answer(digit ? digit - 1 : 0, shiftKey);
    } else {
      action = plain[letter];
    }
    if (!action) return;
    event.preventDefault();
    action();
  });
}
