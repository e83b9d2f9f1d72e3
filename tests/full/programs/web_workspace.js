// Runs the workspace of the site in ./site without a browser. Stdin is the body of a function, which is given these
// actions; its result is printed as JSON.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker as Thread } from "node:worker_threads";

globalThis.Worker = class {
  #thread;

  constructor(url) {
    const start = `const { parentPort } = require("node:worker_threads");
      Object.assign(globalThis, { self: globalThis, location: { href: "" } });
      globalThis.postMessage = (data) => parentPort.postMessage(data);
      globalThis.addEventListener = (type, listener) => parentPort.on(type, (data) => listener({ data }));
      import(${JSON.stringify(url)});`;
    this.#thread = new Thread(start, { eval: true });
    this.#thread.on("message", (data) => this.onmessage({ data }));
  }

  postMessage = (data) => this.#thread.postMessage(data);
  terminate = () => this.#thread.terminate();
};

class Storage {
  setItem(key, value) {
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}
globalThis.localStorage = new Storage();

const fromSite = (name) => import(pathToFileURL(`site/packaging/web/site/${name}`));
const [{ Library }, { Workspace }] = await Promise.all(["library.js", "workspace.js"].map(fromSite));
const compiled = await WebAssembly.compile(readFileSync("site/packaging/web/wasm/celmill.wasm"));
const progress = { during: (work) => work, show() {} };

const entries = (path, name = basename(path)) =>
  statSync(path).isFile()
    ? [[name, new Blob([readFileSync(path)])]]
    : readdirSync(path).flatMap((each) => entries(join(path, each), `${name}/${each}`));

let workspace;

async function ask(name, request) {
  const answer = await workspace.library.do("answer", JSON.stringify({ ask: name, ...request }));
  return JSON.parse(answer);
}

const actions = {
  now: () => workspace,
  async reload() {
    workspace?.library.close();
    const samples = { folder: "samples", files: new Map(entries("site/samples/art")), art: "art", isSample: true };
    workspace = new Workspace((project) => new Library(compiled, project, progress), samples);
    await workspace.open();
  },
  // Each is a path on the disk, or a name and a text. A refusal is given as its words.
  async drop(...all) {
    const files = all.flatMap((each) => (Array.isArray(each) ? [[each[0], new Blob([each[1]])]] : entries(each)));
    return workspace.drop(new Map(files), "").catch(({ message }) => message);
  },
  async correct(sprite, values) {
    const { draft } = workspace;
    draft.add((await ask("set", { base: draft.saved.text, draft: draft.text, sprites: [sprite], values })).draft, "");
    workspace.store();
  },
  download() {
    workspace.markDownloaded();
    return workspace.draft.text;
  },
  sections: () => JSON.parse(workspace.draft.text).sprites ?? {},
  sprites: async () => (await ask("list", { draft: workspace.draft.text })).items.map(({ name }) => name),
  unused: async () => Object.fromEntries(await workspace.unused()),
};

await actions.reload();
const AsyncFunction = ask.constructor;
const result = await new AsyncFunction(...Object.keys(actions), readFileSync(0, "utf8"))(...Object.values(actions));
console.log(JSON.stringify(result ?? null));
workspace.library.close();
