// Every draft that this device has open or has unsent edits for. They outlast the screen that made them.

import { Draft, STORAGE_PREFIX } from "./draft.js";
import { differences } from "./merge.js";

/**
 * @typedef {object} Device
 * @property {typeof import("../api.js").call} call
 * @property {(key: string) => string | null} recall
 * @property {(key: string, value: string | null) => void} remember
 */

/**
 * Edits of ours that didn't make it into the round as they were meant to.
 * @typedef {object} Loss
 * @property {Draft} draft Where they can still be made, unless the round was discarded.
 * @property {"clash" | "late" | "discarded"} cause
 * @property {import("./merge.js").Difference[]} lost
 * @property {number | null} [number] Of the round that was saved without them.
 */

export class Drafts {
  /** @type {Map<string, Draft>} */
  #byId = new Map();

  /** @param {Device} device @param {(loss: Loss) => void} report */
  constructor(device, report) {
    this.device = device;
    this.report = report;
  }

  /** @param {string} gameId @param {string | null} roundId Null for the next round. */
  async open(gameId, roundId) {
    return this.#take(await this.device.call("POST", `/internal/games/${gameId}/drafts`, { round: roundId }));
  }

  /**
   * Takes up the edits that an earlier visit left unsent, under any of these keys of the device's storage.
   * @param {string[]} keys
   */
  restore(keys) {
    for (const key of keys.filter((each) => each.startsWith(STORAGE_PREFIX))) {
      const kept = JSON.parse(this.device.recall(key) ?? "null");
      // The first release didn't keep the game, so its edits wait until their round is opened.
      if (kept?.game) this.#take(kept);
    }
  }

  sendAll() {
    return Promise.all([...this.#byId.values()].filter((draft) => draft.unsent).map((draft) => draft.sync()));
  }

  /**
   * For a draft that was closed while we had edits. If it was saved, they become a correction of that round, which
   * every device then shows as unsaved. They are never saved unseen.
   * @param {Draft} closed @param {import("./draft.js").Outcome} outcome
   */
  async handOver(closed, { round, number }) {
    if (!round) {
      const lost = differences(closed.review, closed.base);
      if (lost.length) this.report({ draft: closed, cause: "discarded", lost });
      return;
    }
    const draft = await this.open(closed.game, round);
    if (draft.revision > 1) await draft.sync();
    const { review, clashes } = closed.rebasedOn(draft.review);
    const late = differences(review, draft.review);
    draft.names = closed.names;
    draft.edit((saved) => Object.assign(saved, review));
    if (late.length) this.report({ draft, cause: "late", lost: late, number });
    if (clashes.length) this.report({ draft, cause: "clash", lost: clashes });
  }

  /** @param {import("./types.js").StoredDraft} opened */
  #take(opened) {
    const known = this.#byId.get(opened.id);
    // A correction is closed when its round is undone, and opens again when that is put back.
    const draft = known && !(known.outcome && known.round) ? known : new Draft(this, opened);
    this.#byId.set(opened.id, draft);
    return draft;
  }
}
