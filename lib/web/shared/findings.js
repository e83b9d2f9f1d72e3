// Findings as a list, and as marks on frames.
/** @import { Finding, Severity } from "./types.js" */
import { create, fill } from "./dom.js";

/** @type {Severity[]} */
export const severities = ["error", "warning", "note"];

/** @param {Finding[]} findings */
export const worstFirst = (findings) => severities.flatMap((each) => findings.filter((f) => f.severity === each));

/**
 * The worst severity of each frame that has a finding.
 * @param {Finding[]} findings
 */
export function marksOf(findings) {
  /** @type {Map<number, string>} */
  const marks = new Map();
  for (const { frame, severity } of worstFirst(findings).reverse()) if (frame !== null) marks.set(frame, severity);
  return marks;
}

/**
 * @param {HTMLElement} list
 * @param {Finding[]} findings
 * @param {(frame: number) => void} [goTo] makes a button of each that is about a frame
 * @param {(said: string) => (Node | string)[]} [reword] puts a message or a hint in the page's terms, links included
 */
export function listFindings(list, findings, goTo, reword = (said) => [said]) {
  const items = worstFirst(findings).map(({ severity, rule, file, stated_at: at, frame, message, hint }) => {
    const places = at ? [at.line ? `${at.file}:${at.line}` : at.file, file !== at.file && file] : [file];
    const parts = [
      create("small", {}, create("b", {}, severity), ` ${[rule, ...places].filter(Boolean).join(" · ")}`),
      create("span", { className: "message" }, ...reword(message)),
      ...(hint ? [create("span", { className: "hint" }, ...reword(hint))] : []),
    ];
    const className = `finding ${severity}`;
    const toFrame = goTo && frame !== null && { onclick: () => goTo(frame) };
    // A button cannot hold a link.
    if (toFrame && !parts.some((part) => part.querySelector("a")))
      return create("li", {}, create("button", { className, ...toFrame }, ...parts));
    if (toFrame) parts.push(create("button", { className: "link", ...toFrame }, `Show frame ${frame}`));
    return create("li", {}, create("div", { className }, ...parts));
  });
  fill(list, items);
}
