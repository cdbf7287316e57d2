// Sends a file in pieces, and goes on where it stopped after a gap in the network, a doze or a reload.

import { Refusal } from "../api.js";

/** Within the service's limit on one request. */
const PIECE_BYTES = 4 * 1024 ** 2;

/**
 * The same whenever the same file is picked.
 * @param {File} file
 */
export function uploadId({ name, size, lastModified }) {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 2 ** 32, 0);
  return [hash, size, Math.abs(lastModified)].map((part) => part.toString(16).padStart(14, "0")).join("");
}

/**
 * @typedef {object} Receiver
 * @property {(offset: number, piece: Blob) => Promise<number>} add Resolves to the offset that it wants next.
 * @property {() => Promise<unknown>} finish
 * @property {() => Promise<unknown>} pause
 * @property {(share: number, isStuck: boolean) => void} progress
 */

/**
 * Until it is done or `signal` is aborted. Throws a Refusal that trying again won't mend.
 * @param {Blob} file @param {Receiver} receiver @param {AbortSignal} signal
 */
export async function sendInPieces(file, receiver, signal) {
  /** @type {number | null} Null until the receiver has said how much it has. */
  let offset = null;
  while (!signal.aborted) {
    try {
      if (offset === file.size) return await receiver.finish();
      offset = await receiver.add(offset ?? 0, offset === null ? new Blob() : await pieceOf(file, offset));
      receiver.progress(offset / (file.size || 1), false);
    } catch (error) {
      if (!(error instanceof Refusal && (error.transient || error.code === "upload-unfinished"))) throw error;
      receiver.progress((offset ?? 0) / (file.size || 1), error.transient);
      if (error.transient) await receiver.pause();
      else offset = null;
    }
  }
}

/**
 * Read first, since `fetch` would report a file that has gone as a network that has.
 * @param {Blob} file @param {number} offset
 */
async function pieceOf(file, offset) {
  try {
    return new Blob([await file.slice(offset, offset + PIECE_BYTES).arrayBuffer()]);
  } catch {
    throw new Refusal(0, "file-gone", "");
  }
}
