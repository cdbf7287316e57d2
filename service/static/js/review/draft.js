// The review of one round as this device has it. An edit shows at once, is kept here, and is sent when it can be.

import { Refusal } from "../api.js";
import { oneAtATime } from "../turns.js";
import { arrivalIn, withoutArrival } from "./arrivals.js";
import { merge, same, tidied } from "./merge.js";

export const STORAGE_PREFIX = "draft-";

/**
 * @typedef {object} Outcome
 * @property {string | null} round That it was saved as, or null.
 * @property {number | null} number Of that round.
 * @property {boolean} [discardedHere]
 */

/** Events: `change`, and `closed` once it has been saved or discarded, here or anywhere else. */
export class Draft extends EventTarget {
  /** @type {Refusal | null} */
  trouble = null;
  /** @type {Outcome | null} */
  outcome = null;
  /** @type {Record<string, string>} By player id, to say whose a number was when the game can't be fetched. */
  names = {};
  /** @type {{before: any, after: any, run?: unknown, revert?: () => Promise<unknown>}[]} What Undo takes back, the last thing done last. */
  history = [];
  #drafts;
  #base;
  #sent;
  #stored;
  #inTurn = oneAtATime();
  /** @type {Promise<void> | null} */
  #nextSync = null;

  /** @param {import("./drafts.js").Drafts} drafts @param {any} opened As the service or this device has kept it. */
  constructor(drafts, opened) {
    super();
    const kept = JSON.parse(drafts.device.recall(STORAGE_PREFIX + opened.id) ?? "null");
    this.#drafts = drafts;
    this.id = opened.id;
    this.game = opened.game;
    this.round = opened.round;
    this.path = `/internal/games/${opened.game}/drafts/${opened.id}`;
    this.revision = (kept ?? opened).revision;
    this.names = kept?.names ?? {};
    // What an earlier version kept has fewer parts.
    const blank = Object.fromEntries(Object.keys(opened.review).map((part) => [part, {}]));
    this.review = { ...blank, ...(kept ?? opened).review };
    this.#base = kept?.base ?? opened.review;
    this.#sent = kept?.sent ?? null;
    this.#stored = Boolean(kept);
  }

  get unsent() {
    return this.#sent !== null || !same(this.review, this.#base);
  }

  get canUndo() {
    return this.history.length > 0;
  }

  /**
   * `change` is given a copy of the review to alter. Successive edits of one `run`, such as digits, are undone as one.
   * @param {(review: any) => unknown} change @param {unknown} [run]
   */
  edit(change, run) {
    const after = structuredClone(this.review);
    change(after);
    if (same(this.review, tidied(after))) return;
    const before = run && this.history.at(-1)?.run === run ? this.#lastUndone() : this.review;
    if (!same(before, after)) this.history.push({ before, after, run });
    this.#adopt(after);
  }

  /** If that takes a photo out of the round, it returns a function that puts the photo back. */
  undo() {
    const [done, undone] = [this.review, this.#lastUndone()];
    this.#adopt(undone);
    if (Object.keys(done.photos).every((id) => undone.photos[id])) return null;
    return () => this.edit((review) => Object.assign(review, merge(undone, done, review).review));
  }

  /** `request` has the service read a photo into the draft. Resolves to the photos that it replaced. */
  async addPhoto(request, replaces) {
    // A number that is typed while the photo is read is the later of the two.
    const [atRequest, place] = [this.review, this.history.length];
    const answer = await request();
    return this.#inTurn(() => {
      // A routine exchange may have fetched the photo already.
      const earlier = answer.revision > this.revision ? this.review : atRequest;
      const arrival = arrivalIn(answer.review, earlier, replaces);
      this.#absorb(answer);
      this.history.splice(place, 0, { before: withoutArrival(this.review, arrival, earlier), after: this.review });
      this.#emit("change");
      return arrival.replaced;
    });
  }

  /** Sends our edits and fetches others'. It never throws: see `trouble`. Calls that wait for their turn share one. */
  sync() {
    this.#nextSync ??= this.#inTurn(async () => {
      this.#nextSync = null;
      if (this.outcome && !this.unsent) return;
      this.trouble = await this.#exchange()
        .catch((error) => (error.status === 404 ? this.#follow() : Promise.reject(error)))
        .then(
          () => null,
          (error) => error,
        );
      this.#emit("change");
    });
    return this.#nextSync;
  }

  /**
   * Saves `seen`, the review that was on the screen at the tap, and nothing else. Throws a Refusal.
   * @param {any} seen @param {string[]} accepted The codes of the doubts that the players have accepted.
   */
  async save(seen, accepted) {
    await this.sync();
    if (this.trouble) throw this.trouble;
    await this.#inTurn(async () => {
      if (this.outcome) return;
      const changed = new Refusal(409, "changed-elsewhere", "");
      if (!same(seen, this.#base)) throw changed;
      const { sheet } = await this.#call("POST", "/save", { revision: this.revision, accepted });
      if (!sheet) throw changed;
      const index = this.round ? sheet.rounds.findIndex(({ id }) => id === this.round) : sheet.rounds.length - 1;
      await this.#close({ round: sheet.rounds[index].id, number: index + 1 });
    });
  }

  /** `request` ends the draft without saving it, so whatever is unsent is meant to go too. */
  discard(request = () => this.#call("DELETE", `?revision=${this.revision}`)) {
    return this.#inTurn(async () => {
      await request();
      [this.#base, this.#sent] = [this.review, null];
      await this.#close({ round: null, number: null, discardedHere: true });
    });
  }

  /** Our unsent edits, made to another version of the round. */
  rebasedOn(theirs) {
    return merge(this.#base, this.review, theirs, this.#sent);
  }

  /** The service's review, as this device last knew it. */
  get base() {
    return this.#base;
  }

  async #exchange() {
    // After a lost answer, learn what arrived before sending more.
    if (this.#sent || !this.unsent) this.#absorb(await this.#call("GET"));
    while (this.unsent) {
      const sent = this.review;
      this.#sent = sent;
      this.#remember();
      try {
        const answer = await this.#call("PUT", "", { revision: this.revision, review: sent });
        [this.#base, this.#sent] = [sent, null];
        this.#absorb(answer);
      } catch (error) {
        if (error.code !== "changed-elsewhere") throw error;
        this.#sent = null;
        this.#absorb(await this.#call("GET"));
      }
    }
  }

  /** Learns what became of a draft that the service no longer has. */
  async #follow() {
    const gameDeleted = (error) => (error.status === 404 ? { round: null, number: null } : Promise.reject(error));
    await this.#close(await this.#call("GET", "/outcome").catch(gameDeleted));
  }

  /** @param {Outcome} outcome */
  async #close(outcome) {
    if (this.unsent) await this.#drafts.handOver(this, outcome);
    [this.#base, this.#sent, this.outcome] = [this.review, null, outcome];
    this.#remember();
    this.#emit("closed");
  }

  #absorb(answer) {
    if (answer.revision <= this.revision) return;
    const { review, clashes } = this.rebasedOn(answer.review);
    [this.revision, this.#base, this.review, this.#sent] = [answer.revision, answer.review, review, null];
    this.#remember();
    this.#emit("change");
    if (clashes.length) this.#drafts.report({ draft: this, cause: "clash", lost: clashes });
  }

  #lastUndone() {
    const last = this.history.pop();
    return last ? merge(last.after, last.before, this.review).review : this.review;
  }

  #adopt(review) {
    this.review = review;
    this.#remember();
    this.#emit("change");
    this.sync();
  }

  /** @param {string} method @param {string} path @param {unknown} [body] */
  #call(method, path = "", body) {
    return this.#drafts.device.call(method, this.path + path, body);
  }

  #emit(type) {
    this.dispatchEvent(new Event(type));
  }

  #remember() {
    // Another tab may be keeping edits of its own under this key.
    if (!this.unsent && !this.#stored) return;
    this.#stored = this.unsent;
    const { id, game, round, revision, review, names } = this;
    const kept = { id, game, round, revision, review, names, base: this.#base, sent: this.#sent };
    this.#drafts.device.remember(STORAGE_PREFIX + id, this.unsent ? JSON.stringify(kept) : null);
  }
}
