// Packs files into a ZIP file, uncompressed. The result refers to the files, so they aren't all in memory at once.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});
const VERSION = 20;
const UTF_8 = 0x800;
const FIRST_DAY = 0x21;

/** @param {[string, Blob][]} files By path, and under 4 GB in all. */
export async function zipped(files) {
  /** @type {[BlobPart[], BlobPart[]]} */
  const [parts, directory] = [[], []];
  let offset = 0;
  for (const [path, file] of files) {
    const name = new TextEncoder().encode(path);
    const crc = crc32(new Uint8Array(await file.arrayBuffer()));
    const about = [shorts(VERSION, UTF_8, 0, 0, FIRST_DAY), longs(crc, file.size, file.size), shorts(name.length, 0)];
    const entry = new Blob([longs(0x04034b50), ...about, name, file]);
    parts.push(entry);
    directory.push(longs(0x02014b50), shorts(VERSION), ...about, shorts(0, 0, 0), longs(0, offset), name);
    offset += entry.size;
  }
  const [listing, count] = [new Blob(directory), Math.min(files.length, 0xffff)];
  const end = [longs(0x06054b50), shorts(0, 0, count, count), longs(listing.size, offset), shorts(0)];
  return new Blob([...parts, listing, ...end]);
}

// Every processor that a browser runs on is little-endian, as ZIP is.
/** @param {...number} values */
const shorts = (...values) => Uint16Array.from(values);
/** @param {...number} values */
const longs = (...values) => Uint32Array.from(values);

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}
