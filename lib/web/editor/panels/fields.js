// Controls that show a value of the model and change it. A panel makes them once, and updates them ever after.
/** @import { Editor } from "../model/editor.js" */
/** @import { StatedValues, View } from "../types.js" */
import { create, element, setText } from "../../shared/dom.js";
import { inOwnWords, labelOf } from "../terms.js";
import { Refusal } from "../transport.js";

/** @typedef {(value: string, gesture: unknown) => void} Write the gesture is the same until the control is left */

/** @param {(Node | string)[]} controls */
export const buttons = (...controls) => create("div", { className: "buttons" }, ...controls);

/**
 * A labelled line of a form.
 * @param {string} label
 * @param {(Node | string)[]} controls
 */
export const line = (label, ...controls) =>
  create("div", { className: "line" }, create("span", {}, label), buttons(...controls));

/**
 * Marks a control as the one that hints about a setting lead to.
 * @template {HTMLElement} Control
 * @param {string} setting a key, and for a button also the value that it sets
 * @param {Control} control
 */
export function fieldFor(setting, control) {
  control.dataset.setting = setting;
  return control;
}

/**
 * For a button after which another thing is in view: the second half of a double-click would act on that, unseen.
 * @param {() => void} act
 */
export const onOneClick = (act) => (/** @type {MouseEvent} */ event) => event.detail > 1 || act();

/**
 * Text that was selected, to be typed over, stays so.
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} value
 */
function setValue(control, value) {
  const isFocused = control instanceof HTMLInputElement && control === document.activeElement;
  const isSelected = isFocused && control.selectionStart === 0 && control.selectionEnd === control.value.length;
  control.value = value;
  if (isSelected) control.select();
}

export class Form {
  /** @type {((view: View) => void)[]} */
  #updates = [];
  #root;

  /**
   * @param {Editor} editor
   * @param {string} id of the element that holds the form
   */
  constructor(editor, id) {
    this.editor = editor;
    this.#root = element(id);
  }

  /** @param {Node[]} parts */
  add(...parts) {
    this.#root.append(...parts);
  }

  /** @param {(view: View) => void} update */
  onUpdate(update) {
    this.#updates.push(update);
  }

  /** @param {string} message says why what was typed is not taken */
  refuse(message) {
    this.editor.queue.add(() => Promise.reject(new Refusal([{ message, hint: "" }])));
  }

  /** @param {boolean} isShown */
  update(isShown) {
    const { view } = this.editor;
    this.#root.hidden = !isShown || !view;
    if (isShown && view) for (const update of this.#updates) update(view);
  }

  /**
   * @template {HTMLElement} Part
   * @param {(view: View) => unknown} applies
   * @param {Part} part is hidden otherwise
   */
  when(applies, part) {
    this.onUpdate((view) => (part.hidden = !applies(view)));
    return part;
  }

  /**
   * @param {(view: View) => string} read it is hidden while this is empty
   * @param {string} className
   */
  text(read, className = "faint") {
    const made = create("p", { className });
    this.onUpdate((view) => Object.assign(made, { textContent: read(view), hidden: !read(view) }));
    return made;
  }

  /**
   * @param {string | ((view: View) => string)} label
   * @param {string} title
   * @param {(event: MouseEvent) => unknown} onclick
   * @param {{isEnabled?: (view: View) => unknown, isPressed?: (view: View) => boolean}} states
   */
  button(label, title, onclick, { isEnabled, isPressed } = {}) {
    const made = create("button", { title, onclick }, typeof label === "string" ? label : "");
    this.onUpdate((view) => {
      if (typeof label !== "string") setText(made, label(view));
      made.disabled = isEnabled ? !isEnabled(view) : false;
      made.ariaPressed = isPressed ? String(isPressed(view)) : null;
    });
    return made;
  }

  /**
   * A button for each name, of which one is pressed. The buttons outlast a change of names, and so does a click on one.
   * @param {string} ariaLabel
   * @param {(view: View) => string[]} read
   * @param {() => string | undefined} chosen
   * @param {(name: string) => void} choose is a job, so that what was typed before it goes to the one that was chosen
   */
  names(ariaLabel, read, chosen, choose) {
    const list = create("div", { id: ariaLabel.toLowerCase(), className: "buttons", role: "group", ariaLabel });
    const add = () => {
      const made = create("button", {
        onclick: () => this.editor.queue.add(choose.bind(null, made.textContent ?? "")),
      });
      return list.appendChild(made);
    };
    this.onUpdate((view) => {
      const names = read(view);
      while (list.children.length > names.length) list.lastChild?.remove();
      names.forEach((name, index) => {
        const button = list.children[index] ?? add();
        setText(button, name);
        button.ariaPressed = String(name === chosen());
      });
    });
    return list;
  }

  /**
   * @template {HTMLInputElement | HTMLSelectElement} Control
   * @param {Control} control
   * @param {(view: View) => unknown} read
   * @param {Write} write
   */
  #bind(control, read, write) {
    const isCheckbox = control instanceof HTMLInputElement && control.type === "checkbox";
    let [gesture, isTyping, hasWritten] = [{}, false, false];
    const commit = () => {
      [isTyping, hasWritten] = [false, true];
      if (control.validity.valid)
        write(isCheckbox ? String(control.checked) : control.value.trim(), isCheckbox ? null : gesture);
      else this.refuse(`${labelOf(control)}: ${control.validationMessage}`);
    };
    control.oninput = control.type === "range" ? commit : () => (isTyping = true);
    control.onchange = commit;
    control.onblur = () => {
      [gesture, isTyping] = [{}, false];
      // What was refused, or left unfinished, gives way to the true value.
      setTimeout(() => this.editor.notify());
    };
    this.onUpdate((view) => {
      if (isTyping || (this.editor.queue.isBusy && control === document.activeElement && hasWritten)) return;
      hasWritten = false;
      const value = String(read(view) ?? "");
      if (isCheckbox) control.checked = value === "true";
      else if (control.value !== value) setValue(control, value);
    });
    return control;
  }

  /**
   * @param {Partial<HTMLInputElement>} properties
   * @param {(view: View) => unknown} read
   * @param {Write} write
   */
  input(properties, read, write) {
    return this.#bind(create("input", { autocomplete: "off", spellcheck: false, ...properties }), read, write);
  }

  /**
   * @param {string} ariaLabel
   * @param {number} min
   * @param {(view: View) => unknown} read
   * @param {(value: number, gesture: unknown) => void} write
   */
  number(ariaLabel, min, read, write) {
    const properties = { type: "number", min: String(min), required: true, ariaLabel, title: ariaLabel };
    return this.input(properties, read, (value, gesture) => write(Number(value), gesture));
  }

  /**
   * The four numbers of a rectangle.
   * @param {string} what
   * @param {number} min of its corner
   * @param {(view: View) => number[] | undefined} read
   * @param {(index: number, value: number, gesture: unknown) => void} write
   */
  rect(what, min, read, write) {
    return ["x", "y", "width", "height"].map((part, i) =>
      this.number(
        `${what} ${part}`,
        i < 2 ? min : 1,
        (view) => read(view)?.[i],
        (value, gesture) => write(i, value, gesture),
      ),
    );
  }

  /**
   * @param {string} ariaLabel
   * @param {string[]} choices an empty one is the default
   * @param {(view: View) => unknown} read
   * @param {Write} write
   */
  select(ariaLabel, choices, read, write) {
    const options = choices.map((value) => create("option", { value }, value || "default"));
    return this.#bind(create("select", { ariaLabel }, ...options), read, write);
  }

  /**
   * The control that the library's own table calls for.
   * @param {string} key
   * @param {() => boolean} isForAll whether it goes to the top of the file, or else to the sprite's section
   */
  setting(key, isForAll = () => false) {
    const { editor } = this;
    const { help, value: placeholder, is_flag, choices } = editor.about.settings[key];
    /** @type {(view: View) => StatedValues[string]} */
    const read = (view) => (isForAll() ? editor.list.values : view.values)[key];
    /** @type {Write} */
    const write = (value, gesture) => {
      const forAll = isForAll();
      editor.set(
        ({ name }) => (forAll ? [] : [name]),
        () => ({ [key]: is_flag ? value === "true" : value || null }),
        gesture,
      );
    };
    const control = choices.length
      ? this.select(
          key,
          ["", ...choices.filter((choice) => choice !== "auto")],
          (view) => (read(view) === "auto" ? "" : read(view)),
          write,
        )
      : this.input({ type: is_flag ? "checkbox" : "text", placeholder, ariaLabel: key }, read, write);
    const [, usual] = /\(default (\w+)\)/.exec(help) ?? [];
    if (usual && control instanceof HTMLInputElement) control.placeholder = usual;
    if (usual && control instanceof HTMLSelectElement) control.options[0].text = `default: ${usual}`;
    // Help may name fields that are not made yet.
    this.onUpdate(() => (control.title ||= inOwnWords(help)));
    return fieldFor(key, control);
  }
}
