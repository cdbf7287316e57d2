// Photos that the service hasn't acknowledged. They outlast a reload, because by then the cards may be gone.

import { newId } from "../ids.js";
import { clearTroubles, notify } from "../parts/notices.js";
import { signal } from "../vendor/preact.js";
import { t } from "../words.js";

/** @import { ShownKind } from "../review/types.js" */

const LARGEST_BYTES = 100 * 1024 * 1024;
const KEPT_MS = 12 * 3600 * 1000;

/**
 * @typedef {object} WaitingPhoto
 * @property {string} id
 * @property {string} address
 * @property {File} file
 * @property {number} time
 * @property {ShownKind | null} kind Null for the service to work out.
 * @property {string | null} replaces The photo that it is a retake of.
 * @property {boolean} [tried]
 */

export const outbox = signal(/** @type {WaitingPhoto[]} */ ([]));

// Without IndexedDB, as in some private windows, photos wait in memory alone.
const database = new Promise((resolve) => {
  const request = indexedDB.open("blitzcam", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("photos", { keyPath: "id" });
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => resolve(null);
}).catch(() => null);

/** @param {(store: IDBObjectStore) => IDBRequest} act */
async function inStore(act) {
  try {
    const request = act((await database).transaction("photos", "readwrite").objectStore("photos"));
    return await new Promise((resolve) => {
      request.onsuccess = request.onerror = () => resolve(request.result);
    });
  } catch {
    return undefined;
  }
}

export const restored = inStore((store) => store.getAll()).then((/** @type {WaitingPhoto[]} */ kept = []) => {
  kept.filter((photo) => Date.now() - photo.time > KEPT_MS).forEach(drop);
  const recent = kept.filter((photo) => Date.now() - photo.time <= KEPT_MS).sort((a, b) => a.time - b.time);
  outbox.value = [...recent.map((photo) => ({ ...photo, tried: true })), ...outbox.value];
});

/**
 * Names a round before it has a draft, so that a photo can be taken while the network is away.
 * @param {{id: string, rounds: unknown[]}} game @param {string | null} [roundId]
 */
export const addressOf = (game, roundId) => `${game.id}/${roundId ?? `#${game.rounds.length + 1}`}`;

/** @param {string} address @param {File[]} files @param {ShownKind | null} kind @param {string | null} replaces */
export function post(address, files, kind = null, replaces = null) {
  clearTroubles();
  for (const [order, file] of files.entries()) {
    if (file.size > LARGEST_BYTES) {
      notify(t("error.too-large"), { trouble: true });
      continue;
    }
    const photo = { id: newId(), address, file, kind, replaces, time: Date.now() + order };
    outbox.value = [...outbox.value, photo];
    inStore((store) => store.put(photo));
  }
}

/** @param {string} [address] Without it, those for any round. */
export const waiting = (address) => outbox.value.filter((photo) => !address || photo.address === address);

/**
 * Photos for the game's next round, taken when it had another number: a round has since been saved or deleted.
 * @param {string} address
 */
export function strays(address) {
  const [game, number] = address.split("#");
  return number ? waiting().filter((photo) => photo.address.startsWith(`${game}#`) && photo.address !== address) : [];
}

/** @param {WaitingPhoto} photo @param {string} address */
export function readdress(photo, address) {
  const moved = { ...photo, address };
  outbox.value = outbox.value.map((each) => (each === photo ? moved : each));
  inStore((store) => store.put(moved));
}

/** @param {WaitingPhoto} photo */
export function drop(photo) {
  outbox.value = outbox.value.filter(({ id }) => id !== photo.id);
  inStore((store) => store.delete(photo.id));
}
