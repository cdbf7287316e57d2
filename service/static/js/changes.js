// Keeps screens up to date with what any device does.
//
// A browser opens at most six connections to a host, over all of its tabs. So the whole page shares one request,
// which the service holds until something changes, and a page that is out of view makes none.

import { get, pause, Refusal } from "./api.js";
import { listen } from "./events.js";
import { oneAtATime } from "./turns.js";
import { signal } from "./vendor/preact.js";

/** @typedef {"games" | "camera" | "decks"} Topic */

const LEAST_GAP_MS = 60; // A burst of changes is fetched once.

/** Fires `change` after each answer and each failure. */
class Feed extends EventTarget {
  /** @type {Partial<Record<Topic, string>>} Each differs after a change to its topic. */
  versions = {};
  /** Why the service can't be heard just now. */
  trouble = signal(/** @type {Refusal | null} */ (null));

  async listen() {
    for (let cursor = ""; ; await pause(this.trouble.value || document.hidden ? undefined : LEAST_GAP_MS)) {
      if (document.hidden) continue;
      try {
        ({ cursor, versions: this.versions } = await get(`/internal/changes?since=${cursor}`));
        this.trouble.value = null;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        [cursor, this.versions, this.trouble.value] = ["", {}, error];
      }
      this.dispatchEvent(new Event("change"));
    }
  }
}

export const feed = new Feed();

/**
 * Runs `refresh` now, and again after each change to one of `topics`, until `visit` is aborted; never two at once.
 * It also runs when the connection goes and comes back. Resolves or rejects as the first run does. A later run that
 * fails for a transient cause is tried again, and any other failure is shown as a notice.
 * @param {AbortSignal} visit
 * @param {() => unknown} refresh
 * @param {Topic[]} topics
 */
export async function keepFresh(visit, refresh, topics = ["games"]) {
  const latest = () => JSON.stringify([topics.map((topic) => feed.versions[topic]), Boolean(feed.trouble.peek())]);
  let [seen, busy] = [latest(), false];
  await refresh();

  async function catchUp() {
    if (busy) return;
    busy = true;
    try {
      while (seen !== latest() && !visit.aborted) {
        seen = latest();
        await refresh();
      }
    } catch (error) {
      if (error instanceof Refusal && error.transient) seen = "";
      else if (!visit.aborted) throw error;
    } finally {
      busy = false;
    }
  }

  listen(feed, "change", catchUp, visit);
  catchUp();
}

/**
 * What `load` gives, in a signal that is kept fresh. Call its `refresh` when `load` would ask for something else.
 * @template Value
 * @param {AbortSignal} visit @param {() => Promise<Value>} load @param {Topic[]} [topics]
 * @returns {Promise<import("./vendor/preact.js").ReadonlySignal<Value> & {refresh: () => Promise<void>}>}
 */
export async function live(visit, load, topics) {
  const latest = signal(/** @type {Value} */ (undefined));
  const inTurn = oneAtATime();
  const refresh = () =>
    inTurn(async () => {
      latest.value = await load();
    });
  await keepFresh(visit, refresh, topics);
  return Object.assign(latest, { refresh });
}
