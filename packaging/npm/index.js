// index.d.ts tells of each function.
import { inThread } from "./lib/start.js";

/** @import * as api from "./index.d.ts" */

/**
 * @param {"buildArt" | "loadArt"} call
 * @param {api.Options} options
 */
async function callLibrary(call, { art = [], project = "", settings = {}, cwd, signal }) {
  const pairs = Object.entries(settings).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => [name, String(each)]),
  );
  const argument = { art: [art].flat().map(String), project: String(project), settings: pairs };
  return (await inThread({ call, argument, cwd }, signal)).result;
}

/** @type {typeof api.buildArt} */
export const buildArt = async (options = {}) => /** @type {api.Outcome} */ (await callLibrary("buildArt", options));

/** @type {typeof api.loadArt} */
export const loadArt = async (options = {}) => /** @type {api.LoadedArt} */ (await callLibrary("loadArt", options));

/** @type {typeof api.run} */
export const run = async (args, { cwd, signal } = {}) => {
  const { result, stdout, stderr } = await inThread({ call: "callMain", argument: args.map(String), cwd }, signal);
  return { status: /** @type {number} */ (result), stdout, stderr };
};
