// What holds for the whole page: the counts of findings, those of no sprite, and the flash.
import { create, element, find, plural } from "../shared/dom.js";
import { listFindings, severities, worstFirst } from "../shared/findings.js";
import { bytes, data, isOverBudget, onScreen, totalFlash } from "./data.js";

export class Totals {
  #buttons;
  #none = create("span", { className: "faint" }, "No findings");

  /** @param {(severity: string) => void} toggle */
  constructor(toggle) {
    this.#buttons = severities.map((severity) =>
      create("button", { className: severity, title: "Show only these", onclick: () => toggle(severity) }),
    );
    element("totals").append(...this.#buttons, this.#none);

    const budget = data.budget === null ? "" : ` of ${bytes(data.budget)}`;
    element("budget").textContent = `${bytes(totalFlash)}${budget} B of flash`;
    element("budget").classList.toggle("error", isOverBudget);

    const general = find("general", HTMLDetailsElement);
    const worst = worstFirst(data.findings)[0]?.severity;
    Object.assign(general, { hidden: !worst, open: worst === "error", className: worst ?? "" });
    general.children[0].textContent = `${plural(data.findings.length, "finding")} about files or the whole project`;
    listFindings(element("general-findings"), data.findings);
  }

  /**
   * @param {number} screen
   * @param {string} chosen the severity that filters the list
   */
  show(screen, chosen) {
    const all = [...data.findings, ...data.sprites.flatMap(({ findings }) => onScreen(findings, screen))];
    severities.forEach((severity, index) => {
      const count = all.filter((finding) => finding.severity === severity).length;
      const isChosen = severity === chosen;
      const state = { textContent: plural(count, severity), hidden: !count && !isChosen, ariaPressed: `${isChosen}` };
      Object.assign(this.#buttons[index], state);
    });
    this.#none.hidden = all.length > 0;
    if (data.findings.some(({ severity }) => severity === chosen)) find("general", HTMLDetailsElement).open = true;
  }
}
