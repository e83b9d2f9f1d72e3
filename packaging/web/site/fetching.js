// All that the page fetches: its own module and its sample art.
/** @import { Progress } from "./progress.js" */
/** @import { Project } from "./project.js" */

/** @param {string} path from the site's root */
async function get(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} is missing from this site`);
  return response;
}

/**
 * @param {number} size of the module, since a compressed response does not tell it
 * @param {Progress} progress
 */
async function compile(size, progress) {
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      loaded += chunk.length;
      progress.show({ what: "Loading", done: loaded >> 10, total: size >> 10, unit: "KiB" });
      controller.enqueue(chunk);
    },
  });
  const body = (await get("packaging/web/wasm/celmill.wasm")).body?.pipeThrough(counter);
  // Not every server knows this type.
  return WebAssembly.compileStreaming(new Response(body, { headers: { "Content-Type": "application/wasm" } }));
}

/** @param {Progress} progress */
export async function fetchAll(progress) {
  /** @type {{module_bytes: number, samples: string[]}} */
  const contents = await (await get("contents.json")).json();
  const sampleFile = async (/** @type {string} */ path) =>
    /** @type {const} */ ([path, await (await get(`samples/${path}`)).blob()]);
  const [compiled, files] = await Promise.all([
    compile(contents.module_bytes, progress),
    Promise.all(contents.samples.map(sampleFile)),
  ]);
  /** @type {Project} */
  const samples = { folder: "samples", files: new Map(files), art: "art", isSample: true };
  return { compiled, samples };
}
