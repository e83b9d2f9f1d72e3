// The page's one way to the library. Pictures come inside the answers.
/** @import { Finding } from "../shared/types.js" */
/** @import { Requests } from "./types.js" */

/** The library would not do it. */
export class Refusal extends Error {
  /** @param {Pick<Finding, "message" | "hint">[]} faults */
  constructor(faults) {
    super([faults[0].message, faults[0].hint].filter(Boolean).join(": "));
  }
}

/** The library cannot be reached. */
export class Unreachable extends Error {}

/** @param {string} request */
async function post(request) {
  const response = await fetch("request", { method: "POST", body: request }).catch(() => null);
  const text = response?.ok ? await response.text().catch(() => null) : null;
  if (text !== null) return text;
  throw new Unreachable(
    response?.status === 413 ? "The project file is too large for the editor" : "celmill has stopped",
  );
}

let carry = post;

/** @param {typeof carry} other takes the requests from now on, as the worker of the static page does */
export function carryWith(other) {
  carry = other;
}

/**
 * @template {keyof Requests} Name
 * @param {Name} name
 * @param {Requests[Name][0]} request
 * @returns {Promise<Requests[Name][1]>}
 */
export async function ask(name, request) {
  const answer = JSON.parse(await carry(JSON.stringify({ ask: name, ...request })));
  if (answer.faults) throw new Refusal(answer.faults);
  return answer;
}
