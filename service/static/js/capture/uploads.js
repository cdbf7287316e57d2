// Sends the outbox's photos to their rounds, one at a time. Each stays there until the service has answered for it.

import { call, get, Refusal } from "../api.js";
import { feed } from "../changes.js";
import { notify } from "../parts/notices.js";
import { signal } from "../vendor/preact.js";
import { errorText, t } from "../words.js";
import { addressOf, drop, outbox, restored, waiting } from "./outbox.js";

/** @import { WaitingPhoto } from "./outbox.js" */

// These say nothing against the photo: the request came without its body, or its round has just been closed.
const NOT_THE_PHOTOS_FAULT = ["bad-request", "unreadable", "review-closed"];

export class UploadQueue {
  trouble = signal(/** @type {Refusal | null} */ (null));
  #drafts;
  #running = false;
  /** @type {Map<string, string | undefined>} For each photo of another round than the next, the games' version then. */
  #strays = new Map();

  /** @param {import("../review/drafts.js").Drafts} drafts */
  constructor(drafts) {
    this.#drafts = drafts;
    outbox.subscribe(() => {
      this.#strays.clear();
      this.run();
    });
  }

  /** Stops at the first trouble that may pass, so that photos arrive in their order. */
  async run() {
    if (this.#running) return;
    this.#running = true;
    await restored;
    /** @param {WaitingPhoto} photo */
    const isDue = ({ id }) => !this.#strays.has(id) || this.#strays.get(id) !== feed.versions.games;
    for (let photo = waiting().find(isDue); photo; photo = this.trouble.value ? undefined : waiting().find(isDue)) {
      this.trouble.value = await this.#deliver(photo);
    }
    this.#running = false;
  }

  /** @param {WaitingPhoto} photo @returns {Promise<Refusal | null>} */
  async #deliver(photo) {
    const [gameId, round] = photo.address.split("/");
    const [roundId, repeated] = [round.startsWith("#") ? null : round, photo.tried];
    try {
      if (addressOf(await get(`/internal/games/${gameId}`), roundId) !== photo.address) {
        this.#strays.set(photo.id, feed.versions.games);
        return null;
      }
      const [draft, form] = await Promise.all([this.#drafts.open(gameId, roundId), formOf(photo)]);
      if (!waiting().includes(photo)) return null;
      photo.tried = true;
      const [replaced] = await draft.addPhoto(() => call("POST", `${draft.path}/photos`, form), photo.replaces);
      if (replaced) notify(t(`round.replaced-${replaced.kind}`));
    } catch (error) {
      if (error.transient || NOT_THE_PHOTOS_FAULT.includes(error.code)) return error;
      // An earlier try may have got there, and only its answer been lost.
      if (!repeated || error.code !== "same-photo") notify(errorText(error), { trouble: true });
    }
    drop(photo);
    return null;
  }
}

/**
 * Safari 26.5 uploads a File that came out of IndexedDB as an empty body (WebKit bug 319985), but not a copy.
 * @param {WaitingPhoto} photo
 */
async function formOf({ file, kind, replaces }) {
  const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Refusal(0, "unreadable", "")));
  const form = new FormData();
  form.append("photo", new Blob([bytes]), file.name);
  if (kind) form.append("kind", kind);
  if (replaces) form.append("replaces", replaces);
  return form;
}
