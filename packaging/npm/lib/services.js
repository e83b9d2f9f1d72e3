// What only the main thread, or only an event loop, can do for a job.
import { raise } from "./calls.js";
import { FolderWatch } from "./watch.js";

/** @import { Flags } from "./calls.js" */
/** @import { Reply, Server } from "./server.js" */

export class Services {
  #flags;
  /** @type {Map<string, () => void>} */
  #locks = new Map();
  /** @type {Server | undefined} */
  #server;
  /** @type {(() => void) | undefined} */
  #stop;
  #isClosed = false;
  #watch = new FolderWatch(() => raise(this.#flags.changed));

  /** @param {Flags} flags */
  constructor(flags) {
    this.#flags = flags;
  }

  /** @param {number} stream */
  terminalSize(stream) {
    const { columns, rows } = stream === 1 ? process.stdout : process.stderr;
    return { columns: columns ?? 0, rows: rows ?? 0 };
  }

  catchInterrupts() {
    for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => raise(this.#flags.interrupted));
  }

  /**
   * @param {string} name the same for every path to the folder
   * @param {Uint8Array} folder
   */
  async lock(name, folder) {
    const { lockFolder } = await import("./lock.js");
    const release = await lockFolder(name, Buffer.from(folder), () => this.#isClosed);
    if (this.#isClosed) release();
    else this.#locks.set(name, release);
  }

  /** @param {string} name */
  unlock(name) {
    this.#locks.get(name)?.();
    this.#locks.delete(name);
    if (this.#stop) this.stop(this.#stop);
  }

  /** @param {Uint8Array} folder */
  watch(folder) {
    this.#watch.add(Buffer.from(folder));
  }

  unwatch() {
    this.#watch.clear();
  }

  /**
   * @param {number} port
   * @param {number} mostBodyBytes
   */
  async listen(port, mostBodyBytes) {
    const { Server } = await import("./server.js");
    this.#server = new Server(mostBodyBytes);
    return this.#server.listen(port);
  }

  async nextRequest() {
    return (await this.#server?.next()) ?? null;
  }

  /** @param {Reply | null} reply */
  reply(reply) {
    this.#server?.reply(reply);
  }

  /**
   * Calls `stop` once no output folder is locked, since one may be half written.
   * @param {() => void} stop
   */
  stop(stop) {
    this.#stop = stop;
    if (this.#locks.size === 0) stop();
  }

  close() {
    this.#isClosed = true;
    for (const release of this.#locks.values()) release();
    this.#server?.close();
    this.unwatch();
  }
}
