// The calls of module/disk.cpp. Paths are bytes, since a name need not be UTF-8.
import fs from "node:fs";
import { isAbsolute } from "node:path";
import { getSystemErrorMap } from "node:util";

/** @import { Call } from "./calls.js" */

const { O_APPEND, O_CREAT, O_NOFOLLOW = 0, O_NONBLOCK = 0, O_RDONLY, O_TRUNC, O_WRONLY, W_OK, X_OK } = fs.constants;
const exactly = /** @type {const} */ ({ bigint: true, throwIfNoEntry: false });
const slash = Buffer.from("/");

/** Node.js takes less than 2 GiB in one call. */
const mostBytes = 1 << 30;

/**
 * A `FileKind`, then the members of a `Stamp`.
 * @param {fs.BigIntStats | undefined} found
 */
function toStatus(found) {
  if (!found) return [0n, 0n, 0n, 0n, 0n, 0n];
  const kind = found.isFile() ? 1n : found.isDirectory() ? 2n : 3n;
  return [kind, found.size, found.mtimeNs, found.ctimeNs, found.dev, found.ino];
}

/**
 * An exception of JavaScript's would pass every `catch` of the module's, so a fault is returned, in words.
 * @template T
 * @param {() => T} work
 * @returns {T | string}
 */
function attempt(work) {
  try {
    return work();
  } catch (error) {
    const { errno = 0, message } = /** @type {NodeJS.ErrnoException} */ (error);
    const words = getSystemErrorMap().get(errno)?.[1] ?? message;
    return words[0].toUpperCase() + words.slice(1);
  }
}

/**
 * @template T
 * @param {Buffer} path
 * @param {number} flags
 * @param {(descriptor: number) => T} use
 */
function withOpen(path, flags, use) {
  const descriptor = fs.openSync(path, flags, 0o666);
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** @type {(stat: typeof fs.statSync, path: Buffer) => fs.BigIntStats | undefined} */
function find(stat, path) {
  try {
    return stat(path, exactly);
  } catch {
    return undefined;
  }
}

/**
 * The names are in one buffer, with a zero between them.
 * @param {Buffer} folder
 */
function list(folder) {
  const names = fs.readdirSync(folder, "latin1");
  const start = `${folder.toString("latin1")}/`;
  const links = new Uint8Array(names.length);
  const statuses = new BigInt64Array(names.length * 6);
  names.forEach((name, index) => {
    const path = Buffer.from(start + name, "latin1");
    const own = find(fs.lstatSync, path);
    links[index] = Number(own?.isSymbolicLink());
    statuses.set(toStatus(links[index] ? find(fs.statSync, path) : own), index * 6);
  });
  return { names: Buffer.from(names.join("\0"), "latin1"), links, statuses };
}

/** @type {(file: number, offset: number, bytes: Uint8Array) => number} */
function fill(file, offset, bytes) {
  let filled = 0;
  for (let got = 1; got > 0 && filled < bytes.length; filled += got)
    got = fs.readSync(file, bytes, filled, Math.min(bytes.length - filled, mostBytes), offset + filled);
  return filled;
}

/** @type {(path: Buffer, offset: number, bytes: Uint8Array) => object} */
function read(path, offset, bytes) {
  return withOpen(path, O_RDONLY | O_NONBLOCK, (file) => ({
    filled: fill(file, offset, bytes),
    status: toStatus(fs.fstatSync(file, { bigint: true })),
  }));
}

/** @type {(path: Buffer, most: number) => Uint8Array} */
function readStart(path, most) {
  return withOpen(path, O_RDONLY | O_NONBLOCK, (file) => {
    const bytes = Buffer.allocUnsafe(Math.min(fs.fstatSync(file).size, most));
    return bytes.subarray(0, fill(file, 0, bytes));
  });
}

/** @type {(path: Buffer, flags: number, bytes: Uint8Array) => void} */
function write(path, flags, bytes) {
  withOpen(path, flags | O_WRONLY | O_NOFOLLOW, (file) => {
    for (let written = 0; written < bytes.length;)
      written += fs.writeSync(file, bytes, written, Math.min(bytes.length - written, mostBytes));
  });
}

/** @type {(path: Buffer, bytes: Uint8Array, like: Buffer) => void} */
function writeSynced(path, bytes, like) {
  const old = fs.statSync(like, { throwIfNoEntry: false });
  withOpen(path, O_CREAT | fs.constants.O_EXCL | O_WRONLY, (file) => {
    if (old) {
      // Only root may give a file away, only a member may set its group, and FAT has no modes.
      for (const owner of [-1, old.uid]) attempt(() => fs.fchownSync(file, owner, old.gid));
      attempt(() => fs.fchmodSync(file, old.mode & 0o777));
    }
    fs.writeFileSync(file, bytes);
    fs.fsyncSync(file);
  });
}

/** @param {Buffer} path */
function realPath(path) {
  const real = fs.realpathSync.native(path, { encoding: "buffer" });
  return process.platform === "win32" ? Buffer.from(real.toString().replaceAll("\\", "/")) : real;
}

/** @param {Buffer} folder */
function makeFolder(folder) {
  try {
    fs.mkdirSync(folder);
  } catch (error) {
    if (!fs.statSync(folder, exactly)?.isDirectory()) throw error;
  }
}

/** @type {(from: Buffer, to: Buffer) => void} */
function duplicate(from, to) {
  if (fs.lstatSync(from).isSymbolicLink()) return fs.symlinkSync(fs.readlinkSync(from, "buffer"), to);
  try {
    fs.linkSync(from, to);
  } catch {
    // FAT has no hard links.
    fs.copyFileSync(from, to, fs.constants.COPYFILE_EXCL);
  }
}

/** @type {(path: Buffer, modifiedNs: bigint | null) => void} */
function touch(path, modifiedNs) {
  // Node.js sets whole microseconds. Rounded down, a file could seem older than the one that it was made from.
  const microseconds = modifiedNs === null ? (Date.now() + 1) * 1000 : Number((modifiedNs + 999n) / 1000n);
  fs.utimesSync(path, fs.statSync(path).atime, (microseconds + 0.5) / 1e6);
}

/**
 * Gives the function that releases the folder, or null if it was removed or replaced meanwhile.
 * @param {Buffer} folder
 * @param {Call} call
 */
function lock(folder, call) {
  const nameNow = () => {
    const found = fs.statSync(Buffer.concat([folder, slash]), exactly);
    return found && `celmill-${found.dev}-${found.ino}`;
  };
  const name = nameNow();
  if (!name) return null;
  const never = new Int32Array(new SharedArrayBuffer(4));
  while (!call("tryToLock", name, folder)) Atomics.wait(never, 0, 0, 20);
  const release = () => call("unlock", name);
  if (nameNow() === name) return release;
  release();
  return null;
}

/**
 * @param {string | undefined} cwd what relative paths count from, if not the process's folder
 * @param {Call} call
 */
export function filesBelow(cwd, call) {
  /** @param {Uint8Array} bytes */
  const placed = (bytes) => {
    const path = Buffer.from(bytes);
    return !cwd || !path.length || isAbsolute(path.toString()) ? path : Buffer.concat([Buffer.from(cwd), slash, path]);
  };
  /** @type {Record<string, (path: Buffer, ...rest: never[]) => unknown>} */
  const functions = {
    status: (path) => toStatus(find(fs.statSync, path)),
    list,
    read,
    readStart,
    write: (path, bytes) => write(path, O_CREAT | O_TRUNC, bytes),
    append: (path, bytes) => write(path, O_APPEND, bytes),
    writeSynced: (path, bytes, like) => writeSynced(path, bytes, placed(like)),
    syncFolder: (folder) => withOpen(folder, O_RDONLY, fs.fsyncSync),
    realPath,
    makeFolder,
    touch,
    checkWritable: (folder) => fs.accessSync(folder, W_OK | X_OK),
    rename: (from, to) => fs.renameSync(from, placed(to)),
    duplicate: (from, to) => duplicate(from, placed(to)),
    remove: (path) => (fs.lstatSync(path).isDirectory() ? fs.rmdirSync(path) : fs.unlinkSync(path)),
    watch: (folder) => call("watch", folder),
    lock: (folder) => lock(folder, call),
  };
  return Object.fromEntries(
    Object.entries(functions).map(([name, work]) => [
      name,
      (/** @type {Uint8Array} */ path, /** @type {never[]} */ ...rest) => attempt(() => work(placed(path), ...rest)),
    ]),
  );
}
