// Writes a ZIP archive. The browser's gzip has both the compressed bytes and the checksum that an entry needs.

const utf8Names = 0x800;
const deflated = 8;
const version = 20;

/** Info-ZIP takes the names from MS-DOS to be in its code page, whatever the flag says. Unix files need a mode. */
const madeOnUnix = 0x300 | version;
const ordinaryFile = 0o100644 << 16;

/** Beyond these, the format needs its 64-bit records. */
const mostFiles = 0xffff;
const mostBytes = 0xffffffff;

/** @param {[width: number, value: number][]} numbers little-endian */
const fields = (...numbers) =>
  Uint8Array.from(numbers.flatMap(([width, value]) => Array.from({ length: width }, (_, i) => value >>> (8 * i))));

/** @param {Blob} blob */
async function compress(blob) {
  const gzip = await new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const [header, trailer] = [10, 8];
  return { bytes: gzip.slice(header, -trailer), crc: new DataView(gzip).getUint32(gzip.byteLength - trailer, true) };
}

/** @param {Date} now */
const dosTime = (now) =>
  (((now.getFullYear() - 1980) << 25) | ((now.getMonth() + 1) << 21) | (now.getDate() << 16)) +
  ((now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1));

/**
 * @param {Map<string, Blob>} files by path
 * @param {(done: number, total: number) => void} progress
 */
export async function zip(files, progress) {
  /** @type {BlobPart[]} */
  const entries = [];
  /** @type {BlobPart[]} */
  const directory = [];
  const time = dosTime(new Date());
  let [offset, done] = [0, 0];
  for (const [path, blob] of files) {
    progress(done++, files.size);
    const name = new TextEncoder().encode(path);
    const { bytes, crc } = await compress(blob);
    // prettier-ignore
    const facts = fields([2, version], [2, utf8Names], [2, deflated], [4, time], [4, crc], [4, bytes.byteLength],
      [4, blob.size], [2, name.length], [2, 0]);
    entries.push(fields([4, 0x04034b50]), facts, name, bytes);
    directory.push(
      fields([4, 0x02014b50], [2, madeOnUnix]),
      facts,
      fields([6, 0], [4, ordinaryFile], [4, offset]),
      name,
    );
    offset += 4 + facts.length + name.length + bytes.byteLength;
    if (done > mostFiles || offset > mostBytes)
      throw new Error("the outputs are too many or too large for one archive");
  }
  const listing = new Blob(directory);
  const end = fields([4, 0x06054b50], [4, 0], [2, done], [2, done], [4, listing.size], [4, offset], [2, 0]);
  return new Blob([...entries, listing, end], { type: "application/zip" });
}
