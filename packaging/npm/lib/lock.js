// Node.js has no flock. These locks also end with their process, however it ends.
import { closeSync, constants, openSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * A socket's name has one holder at a time. Linux and Windows have names that are no files.
 * @param {string} name
 * @returns {Promise<() => void>}
 */
function holdName(name) {
  const path = process.platform === "win32" ? `\\\\.\\pipe\\${name}` : `\0${name}`;
  const server = createServer((socket) => socket.destroy());
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen({ path, exclusive: true }, () => resolve(() => server.close()));
  });
}

/** @param {Buffer} folder */
function openLocked(folder) {
  const O_EXLOCK = 0x20;
  const descriptor = openSync(folder, constants.O_RDONLY | constants.O_NONBLOCK | O_EXLOCK);
  return () => closeSync(descriptor);
}

/**
 * Waits for the folder, and gives the function that releases it.
 * @param {string} name
 * @param {Buffer} folder
 * @param {() => boolean} givesUp
 * @returns {Promise<() => void>}
 */
export async function lockFolder(name, folder, givesUp) {
  for (; !givesUp(); await sleep(20)) {
    try {
      return /darwin|bsd/.test(process.platform) ? openLocked(folder) : await holdName(name);
    } catch (error) {
      // A system with no locks still gets a build, unguarded.
      if (!["EADDRINUSE", "EAGAIN"].includes(/** @type {NodeJS.ErrnoException} */ (error).code ?? "")) break;
    }
  }
  return () => {};
}
