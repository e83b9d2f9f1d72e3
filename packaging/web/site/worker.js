// Holds one project, and does all the work on it, so that the page never waits.
/** @import { Module } from "../wasm/celmill.js" */
/** @import { Files, Project } from "./project.js" */
import load from "../wasm/celmill.js";
import { projectFile } from "./project.js";
import { zip } from "./zip.js";

/** @type {Module} */
let library;

/** The library would not do it, and is none the worse. */
class Refused extends Error {}

const progressMs = 50;
let lastTold = 0;

/** @param {string} what */
const progressOf = (what) => (/** @type {number} */ done, /** @type {number} */ total) => {
  if (performance.now() - lastTold < progressMs) return;
  lastTold = performance.now();
  postMessage({ progress: { what, done, total } });
};

/** @type {Map<string, number>} of each file's content. A page on plain http has no `crypto.subtle`, so it is FNV-1a */
const digests = new Map();

/** @param {Uint8Array} bytes */
function digestOf(bytes) {
  let digest = 0x811c9dc5;
  for (let i = 0; i < bytes.length; i++) digest = Math.imul(digest ^ bytes[i], 0x01000193);
  return digest;
}

/** @type {Uint8Array | null} */
let projectBytes = null;

/** @param {Files} files */
async function add(files) {
  let done = 0;
  for (const [path, blob] of files) {
    progressOf("Reading files")(done++, files.size);
    const bytes = await blob.arrayBuffer().catch(() => {
      throw new Refused(`${path} cannot be read: it has changed since it was dropped, or is too large`);
    });
    const fault = library.addFile(path, new Uint8Array(bytes));
    if (fault) throw new Refused(fault);
    digests.set(path, digestOf(new Uint8Array(bytes)));
    if (path === projectFile) projectBytes = new Uint8Array(bytes);
  }
}

/**
 * Answers a request to merge as if the project file said `theirs`.
 * @param {string} base
 * @param {string} draft
 * @param {string} theirs
 */
function merge(base, draft, theirs) {
  library.addFile(projectFile, new TextEncoder().encode(theirs));
  const answer = library.answer(JSON.stringify({ ask: "merge", base, draft }), () => {});
  projectBytes ? library.addFile(projectFile, projectBytes) : library.removeFile(projectFile);
  return answer;
}

/**
 * @param {WebAssembly.Module} compiled
 * @param {Project} project
 */
async function open(compiled, { folder, files, art }) {
  library = await new Promise((resolve, reject) => {
    load({ instantiateWasm: (imports, take) => WebAssembly.instantiate(compiled, imports).then(take, reject) }).then(
      resolve,
      reject,
    );
  });
  library.startIn(folder);
  await add(files);
  // A project file may name its own art, or leave that to the command line.
  const fault = files.has(projectFile) ? library.openArt("") : null;
  const lastFault = fault === "" ? "" : library.openArt(art);
  if (lastFault) throw new Refused(fault ?? lastFault);
}

/**
 * The output folder, and the project file beside it.
 * @param {string} out
 * @param {string} projectText
 */
function archive(out, projectText) {
  /** @type {Files} */
  const files = new Map();
  library.readBelow(out, (path, bytes) => files.set(path.replace(/^(\.*\/)+/, ""), new Blob([bytes])));
  files.set("celmill.json", new Blob([projectText]));
  return zip(files, progressOf("Packing"));
}

export const jobs = {
  open,
  add,
  archive,
  merge,
  digests: (/** @type {string[]} */ paths) => Object.fromEntries(paths.map((path) => [path, digests.get(path) ?? 0])),
  answer: (/** @type {string} */ request) => library.answer(request, progressOf("Building")),
};

addEventListener(
  "message",
  async (/** @type {MessageEvent<[keyof typeof jobs, unknown[]]>} */ { data: [name, args] }) => {
    try {
      postMessage({ result: await Reflect.apply(jobs[name], null, args) });
    } catch (fault) {
      // The library answers every fault of its own, unless it has no memory to answer in.
      const isMemory = fault instanceof RangeError || !(fault instanceof Error);
      postMessage({ fault: isMemory ? "ran out of memory" : fault.message, isFatal: !(fault instanceof Refused) });
    }
  },
);
