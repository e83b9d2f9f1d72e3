// Puts what the library says in the page's own terms. The library names flags, commands and lines of the project file;
// the page has fields and tabs. A control says which setting it is for in `data-setting`, such as "ink" or "cell whole".
/** @import { Editor, Tab } from "./model/editor.js" */
import { create, element } from "../shared/dom.js";

/**
 * Commands, and other words for the terminal. "--cut-tab" stands for the tab.
 * @type {[RegExp, string][]}
 */
const phrases = [
  [/(?<= )with 'celmill (?:edit|inspect)'(?: or --cell)?/g, "in --cut-tab"],
  [/with --series on or --series off/g, "in --cut-tab"],
  [/'celmill edit'/g, "--cut-tab"],
  [/'celmill preview --oled'/g, "--device-tab"],
  [/write the guess down with 'celmill init', /g, ""],
  [/; 'celmill timeline[^;]*/g, ""],
  [/run celmill again/g, "try again"],
  [/allow this rule( for it)?/g, "add this rule to --allow"],
  [/ -o\b/g, " --out"],
  [/("[^"]+"), on line \d+ of ([^,;]+),?/g, "$1 in $2"],
];

/** A name in quotes, which is the user's own; the line and the key that a fault starts with; a flag, and the next word. */
const mention = /(?<!\w)'[^']*'|^line \d+: "(.*?)"(?=: )|(?<!\S)--([a-z-]+)(?= ([\w#-]+(?:[,./]\w+)*)|)/g;

/** @type {Editor} */
let editor;

/** @param {Editor} its settings are the ones that are known, and links lead to its tabs */
export function useTermsOf(its) {
  editor = its;
}

/** @param {string} setting */
const fieldsOf = (setting) => [...document.querySelectorAll(`[data-setting="${CSS.escape(setting)}"]`)];

/**
 * What the page calls a control.
 * @param {Element} field
 */
export function labelOf(field) {
  const label = field.closest("label, button") ?? field.closest(".line")?.firstElementChild;
  return label?.textContent || (field.ariaLabel ?? "");
}

/**
 * @param {string} text
 * @param {Element[]} targets a tab's button, or the fields of one setting, of which a sprite may have any
 */
function link(text, targets) {
  const tab = /** @type {Tab} */ ((targets[0].closest("#panels > *") ?? targets[0]).id.split("-")[0]);
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    editor.queue.add(() => {
      editor.chooseTab(tab);
      const target = targets.find((each) => each.checkVisibility()) ?? element(`${tab}-tab`);
      /** @type {HTMLElement} */ (target.querySelector("input") ?? target).focus();
    });
  };
  return create("a", { href: `#tab=${tab}`, onclick }, text);
}

/**
 * Whether the word after a flag is its value, and not the rest of the sentence.
 * @param {string} key
 * @param {string} word
 */
function isValue(key, word) {
  const { is_flag, choices } = editor.about.settings[key];
  const isChoice = choices.includes(word) || fieldsOf(`${key} ${word}`).length > 0;
  return !is_flag && (isChoice || /^([\d#]|[\da-f]{6}$)/i.test(word));
}

/**
 * @param {string} key
 * @param {string} value may be empty
 * @param {boolean} isFileNamed whether the text has said where keys go
 */
function named(key, value, isFileNamed) {
  const [buttons, fields] = [fieldsOf(`${key} ${value}`), fieldsOf(key)];
  if (buttons.length) return link(labelOf(buttons[0]), buttons);
  if (fields.length) return link(labelOf(fields[0]) + (value && `: ${value}`), fields);
  const json = /^\d+$/.test(value) ? value : `"${value}"`;
  return `"${key}"${value && `: ${json}`}${isFileNamed ? "" : " in celmill.json"}`;
}

/**
 * A setting becomes a link to its field, or a key of celmill.json if it has none.
 * @param {string} said a message, a hint or a setting's help
 * @returns {(Node | string)[]}
 */
export function inOwnTerms(said) {
  const text = phrases.reduce((text, [phrase, words]) => text.replace(phrase, words), said);
  /** @type {(Node | string)[]} */
  const parts = [];
  let end = 0;
  for (const { 0: whole, 1: path, 2: key, 3: word = "", index } of text.matchAll(mention)) {
    const isSetting = Object.hasOwn(editor.about.settings, key);
    const value = isSetting && isValue(key, word) ? word : "";
    const last = path?.split(".").at(-1) ?? "";
    const tab = key?.endsWith("-tab") && document.getElementById(key);
    const isFileNamed = parts.some((each) => String(each).endsWith(" in celmill.json"));
    let part = isSetting ? named(key, value, isFileNamed) : whole;
    if (path) part = named(fieldsOf(last).length ? last : path, "", false);
    if (tab) part = link(`the ${tab.textContent} tab`, [tab]);
    parts.push(text.slice(end, index), part);
    end = index + whole.length + (value ? 1 + value.length : 0);
  }
  return [...parts, text.slice(end)];
}

/**
 * The same where there can be no link.
 * @param {string} said
 */
export const inOwnWords = (said) => create("span", {}, ...inOwnTerms(said)).textContent ?? "";
