// What the files of module/ call in place of an operating system.
import { writeSync } from "node:fs";
import { createRequire } from "node:module";
import { filesBelow } from "./files.js";

/** @import { Call, Flags } from "./calls.js" */
/** @import { Reply } from "./server.js" */
/** @import { Job } from "./start.js" */

// For modules that few runs need, and that cannot be awaited.
const require = createRequire(import.meta.url);

/** As a shell reports a program that SIGPIPE ended. */
const statusOfClosedPipe = 141;

/**
 * @param {number} stream
 * @param {Uint8Array} bytes
 * @param {() => void} pause
 * @returns {string} the code of the fault, if any
 */
function writeAll(stream, bytes, pause) {
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(stream, bytes, written);
    } catch (error) {
      const { code = "EIO" } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code === "EPIPE") process.exit(statusOfClosedPipe);
      if (code !== "EAGAIN") return code;
      pause();
    }
  }
  return "";
}

/** @param {string} address */
function openInBrowser(address) {
  /** @type {typeof import("node:child_process")} */
  const { spawn } = require("node:child_process");
  const program = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer" : "xdg-open";
  const child = spawn(program, [address], { detached: true, stdio: "ignore" }).on("error", () => {});
  child.unref();
  return child.pid !== undefined;
}

/**
 * @param {Job} job
 * @param {Call} call
 * @param {Flags} flags
 */
export function makeHost({ cwd, isCommand }, call, { interrupted, changed }) {
  /** @type {Record<number, Uint8Array[]>} */
  const kept = { 1: [], 2: [] };
  const sleep = (/** @type {number} */ ms) => void Atomics.wait(interrupted, 0, 0, ms);
  return {
    files: filesBelow(cwd, call),
    sleep,
    openInBrowser,
    /** @type {(stream: number, bytes: Uint8Array) => string} */
    print(stream, bytes) {
      if (isCommand) return writeAll(stream, bytes, () => sleep(1));
      kept[stream].push(bytes.slice());
      return "";
    },
    printed: (/** @type {number} */ stream) => Buffer.concat(kept[stream]).toString(),
    terminalSize: (/** @type {number} */ stream) =>
      isCommand && require("node:tty").isatty(stream) ? call("terminalSize", stream) : null,
    catchInterrupts: () => isCommand && call("catchInterrupts"),
    takeInterrupt: () => Atomics.exchange(interrupted, 0, 0) !== 0,
    unwatch: () => call("unwatch"),
    takeChange: () => Atomics.exchange(changed, 0, 0) !== 0,
    listen: (/** @type {number} */ port, /** @type {number} */ mostBodyBytes) => call("listen", port, mostBodyBytes),
    nextRequest: () => call("nextRequest"),
    reply: (/** @type {Reply | null} */ reply) => call("reply", reply),
  };
}
