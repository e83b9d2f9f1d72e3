// What only the main thread, or only an event loop, can do for a job.
import { raise } from "./calls.js";
import { tryToLock } from "./lock.js";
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
  tryToLock(name, folder) {
    const release = tryToLock(name, Buffer.from(folder));
    if (release) this.#locks.set(name, release);
    return release !== null;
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
    for (const release of this.#locks.values()) release();
    this.#server?.close();
    this.unwatch();
  }
}
