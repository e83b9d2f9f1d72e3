// Node.js has no flock. These locks also end with their process, however it ends.
import { closeSync, constants, openSync } from "node:fs";
import { createServer } from "node:net";

/**
 * A socket's name has one holder at a time. Linux and Windows have names that are no files.
 * @param {string} name
 */
function holdName(name) {
  const path = process.platform === "win32" ? `\\\\.\\pipe\\${name}` : `\0${name}`;
  const server = createServer((socket) => socket.destroy()).on("error", () => {});
  return server.listen({ path, exclusive: true }).listening ? () => void server.close() : null;
}

/** @param {Buffer} folder */
function openLocked(folder) {
  const O_EXLOCK = 0x20;
  try {
    const descriptor = openSync(folder, constants.O_RDONLY | constants.O_NONBLOCK | O_EXLOCK);
    return () => closeSync(descriptor);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === "EAGAIN" ? null : () => {};
  }
}

/**
 * Gives the function that releases the folder, or null if another holds it. A system with no locks still gets a build,
 * unguarded.
 * @param {string} name
 * @param {Buffer} folder
 */
export function tryToLock(name, folder) {
  if (/darwin|bsd/.test(process.platform)) return openLocked(folder);
  const release = holdName(name);
  if (release) return release;
  // Only the event loop would tell why it failed. A name that nobody holds shows whether any can be had.
  const releaseOther = holdName(`${name}-${Math.random()}`);
  releaseOther?.();
  return releaseOther ? null : () => {};
}
