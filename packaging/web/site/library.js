// The page's side of the worker.
/** @import { Progress } from "./progress.js" */
/** @import { Files, Project } from "./project.js" */
/** @import { jobs } from "./worker.js" */

/** @typedef {{result?: unknown, fault?: string, isFatal?: boolean}} Reply */

const waysOut = "Try less art at a time, or the celmill command, which can use all of the machine's memory";

/** Does jobs on one project, in turn. If one ends the worker, the next starts another on the same files. */
export class Library {
  #compiled;
  #progress;

  /** @type {Worker | null} */
  #worker = null;

  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @param {WebAssembly.Module} compiled
   * @param {Project} project
   * @param {Progress} progress
   */
  constructor(compiled, project, progress) {
    this.#compiled = compiled;
    this.#progress = progress;
    this.project = project;
  }

  /**
   * @template {Exclude<keyof typeof jobs, "open">} Name
   * @param {Name} name
   * @param {Parameters<(typeof jobs)[Name]>} args
   */
  do(name, ...args) {
    const done = this.#last.then(async () => {
      if (!this.#worker) await this.#start();
      return /** @type {Awaited<ReturnType<(typeof jobs)[Name]>>} */ (await this.#send(name, args));
    });
    this.#last = done.catch(() => {});
    return done;
  }

  /** @param {Files} files */
  async add(files) {
    await this.do("add", files);
    for (const [path, blob] of files) this.project.files.set(path, blob);
  }

  /** Frees the memory, once the jobs that wait are done. */
  close() {
    this.#last = this.#last.then(() => this.#stop());
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = null;
  }

  async #start() {
    this.#worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    try {
      await this.#send("open", [this.#compiled, this.project]);
    } catch (fault) {
      this.#stop();
      throw fault;
    }
  }

  /**
   * @param {keyof typeof jobs} name
   * @param {unknown[]} args
   */
  async #send(name, args) {
    const worker = /** @type {Worker} */ (this.#worker);
    /** @type {Reply} */
    const { result, fault, isFatal } = await this.#progress.during(
      new Promise((resolve) => {
        worker.onmessage = ({ data }) => (data.progress ? this.#progress.show(data.progress) : resolve(data));
        worker.onerror = (event) => {
          event.preventDefault();
          resolve({ fault: event.message || "this browser cannot start celmill's worker", isFatal: true });
        };
        worker.postMessage([name, args]);
      }),
    );
    if (isFatal) this.#stop();
    if (fault?.includes("ran out of memory")) throw new Error(`The page ran out of memory. ${waysOut}`);
    if (fault) throw new Error(fault);
    return result;
  }
}
