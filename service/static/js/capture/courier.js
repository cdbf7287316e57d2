// Carries a round's waiting photos to the service, one at a time, and tries again until each gets there.

import { call, pause } from "../api.js";
import { notify } from "../parts/notices.js";
import { errorText, t } from "../words.js";
import { drop, post, readdress, strays, waiting } from "./outbox.js";

export class Courier extends EventTarget {
  trouble = null;
  #running = false;

  constructor(draft, address, signal) {
    super();
    Object.assign(this, { draft, address, signal });
  }

  get waiting() {
    return waiting(this.address);
  }

  get strays() {
    return strays(this.address);
  }

  send(files, kind = null) {
    post(this.address, files, kind);
    return this.run();
  }

  giveUp() {
    this.waiting.forEach(drop);
    this.#changed();
  }

  /** Only the players know which round a stray photo shows. */
  settle(stray, belongsHere) {
    if (belongsHere) readdress(stray, this.address);
    else drop(stray);
    return this.run();
  }

  async run() {
    this.#changed();
    if (this.#running) return;
    this.#running = true;
    while (this.waiting.length && !this.signal.aborted) {
      await this.#deliver(this.waiting[0]);
      this.#changed();
      if (this.trouble) await pause();
    }
    this.#running = false;
  }

  async #deliver(photo) {
    const form = new FormData();
    form.append("photo", photo.file);
    if (photo.kind) form.append("kind", photo.kind);
    const repeated = photo.tried;
    photo.tried = true;
    this.trouble = null;
    try {
      const [replaced] = await this.draft.addPhoto(() => call("POST", `${this.draft.path}/photos`, form));
      if (replaced) notify(t(`round.replaced-${replaced.kind}`));
    } catch (error) {
      if (error.passing) {
        this.trouble = error;
        return;
      }
      // An earlier try got there, and only its answer was lost.
      if (repeated && error.code === "same-photo") await this.draft.sync();
      else notify(errorText(error), { trouble: true });
    }
    drop(photo);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
