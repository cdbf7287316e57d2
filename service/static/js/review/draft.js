// The review of one round as this device has it. An edit shows at once, is kept here, and is sent when it can be.

import { Refusal } from "../api.js";
import { oneAtATime } from "../turns.js";
import { batch, signal } from "../vendor/preact.js";
import { arrivalIn, withoutArrival } from "./arrivals.js";
import { merge, same, tidied } from "./merge.js";

/** @import { Review, StoredDraft } from "./types.js" */
/** @typedef {{before: Review, after: Review, run?: unknown, revert?: () => Promise<unknown>}} Step */

export const STORAGE_PREFIX = "draft-";

/**
 * @typedef {object} Outcome
 * @property {string | null} round That it was saved as, or null.
 * @property {number | null} number Of that round.
 * @property {boolean} [discardedHere]
 */

/** Its getters read signals, so a screen that uses one is drawn again when that changes. */
export class Draft {
  /** @type {Record<string, string>} By player id, to say whose a number was when the game can't be fetched. */
  names = {};
  #review;
  #base;
  #sent;
  #history = signal(/** @type {Step[]} */ ([]));
  #trouble = signal(/** @type {Refusal | null} */ (null));
  #outcome = signal(/** @type {Outcome | null} */ (null));
  #drafts;
  #stored;
  #inTurn = oneAtATime();
  /** @type {Promise<void> | null} */
  #nextSync = null;

  /** @param {import("./drafts.js").Drafts} drafts @param {StoredDraft} opened As the service or this device has kept it. */
  constructor(drafts, opened) {
    const kept = JSON.parse(drafts.device.recall(STORAGE_PREFIX + opened.id) ?? "null");
    this.#drafts = drafts;
    this.id = opened.id;
    this.game = opened.game;
    this.round = opened.round;
    this.path = `/internal/games/${opened.game}/drafts/${opened.id}`;
    this.revision = (kept ?? opened).revision;
    this.names = kept?.names ?? {};
    // The first release kept fewer parts.
    const blank = Object.fromEntries(Object.keys(opened.review).map((part) => [part, {}]));
    this.#review = signal(/** @type {Review} */ ({ ...blank, ...(kept ?? opened).review }));
    this.#base = signal(/** @type {Review} */ (kept?.base ?? opened.review));
    this.#sent = signal(/** @type {Review | null} */ (kept?.sent ?? null));
    this.#stored = Boolean(kept);
  }

  get review() {
    return this.#review.value;
  }

  /** The service's review, as this device last knew it. */
  get base() {
    return this.#base.value;
  }

  get unsent() {
    return this.#sent.value !== null || !same(this.review, this.base);
  }

  get trouble() {
    return this.#trouble.value;
  }

  /** Once it has been saved or discarded, here or anywhere else. */
  get outcome() {
    return this.#outcome.value;
  }

  /** What Undo takes back, the last thing done last. */
  get history() {
    return this.#history.value;
  }

  set history(steps) {
    this.#history.value = steps;
  }

  get canUndo() {
    return this.history.length > 0;
  }

  /**
   * `change` is given a copy of the review to alter. Successive edits of one `run`, such as digits, are undone as one.
   * @param {(review: Review) => unknown} change @param {unknown} [run]
   */
  edit(change, run) {
    const after = structuredClone(this.review);
    change(after);
    if (same(this.review, tidied(after))) return;
    const before = run && this.history.at(-1)?.run === run ? this.#lastUndone() : this.review;
    if (!same(before, after)) this.history = [...this.history, { before, after, run }];
    this.#adopt(after);
  }

  /** If that takes a photo out of the round, it returns a function that puts the photo back. */
  undo() {
    const [done, undone] = [this.review, this.#lastUndone()];
    this.#adopt(undone);
    if (Object.keys(done.photos).every((id) => undone.photos[id])) return null;
    return () => this.edit((review) => Object.assign(review, merge(undone, done, review).review));
  }

  /**
   * `request` has the service read a photo into the draft. Resolves to the photos that it replaced.
   * @param {() => Promise<StoredDraft>} request @param {string | null} replaces
   */
  async addPhoto(request, replaces) {
    // A number that is typed while the photo is read is the later of the two.
    const [atRequest, place] = [this.review, this.history.length];
    const answer = await request();
    return this.#inTurn(() => {
      // A routine exchange may have fetched the photo already.
      const earlier = answer.revision > this.revision ? this.review : atRequest;
      const arrival = arrivalIn(answer.review, earlier, replaces);
      this.#absorb(answer);
      const step = { before: withoutArrival(this.review, arrival, earlier), after: this.review };
      this.history = [...this.history.slice(0, place), step, ...this.history.slice(place)];
      return arrival.replaced;
    });
  }

  /** Sends our edits and fetches others'. It never throws: see `trouble`. Calls that wait for their turn share one. */
  sync() {
    this.#nextSync ??= this.#inTurn(async () => {
      this.#nextSync = null;
      if (this.outcome && !this.unsent) return;
      this.#trouble.value = await this.#exchange()
        .catch((error) => (error.status === 404 ? this.#follow() : Promise.reject(error)))
        .then(
          () => null,
          (error) => error,
        );
    });
    return this.#nextSync;
  }

  /**
   * Saves `seen`, the review that was on the screen at the tap, and nothing else. Throws a Refusal.
   * @param {Review} seen @param {string[]} accepted The codes of the doubts that the players have accepted.
   */
  async save(seen, accepted) {
    await this.sync();
    if (this.trouble) throw this.trouble;
    await this.#inTurn(async () => {
      if (this.outcome) return;
      const changed = new Refusal(409, "changed-elsewhere", "");
      if (!same(seen, this.base)) throw changed;
      const { sheet } = await this.#call("POST", "/save", { revision: this.revision, accepted });
      if (!sheet) throw changed;
      /** @type {import("../types.js").Round[]} */
      const rounds = sheet.rounds;
      const index = this.round ? rounds.findIndex(({ id }) => id === this.round) : rounds.length - 1;
      await this.#close({ round: rounds[index].id, number: index + 1 });
    });
  }

  /**
   * `request` ends the draft without saving it, so whatever is unsent is meant to go too.
   * @param {() => Promise<unknown>} request
   */
  discard(request = () => this.#call("DELETE", `?revision=${this.revision}`)) {
    return this.#inTurn(async () => {
      await request();
      this.#agreeOn(this.review);
      await this.#close({ round: null, number: null, discardedHere: true });
    });
  }

  /** Our unsent edits, made to another version of the round. @param {Review} theirs */
  rebasedOn(theirs) {
    return merge(this.base, this.review, theirs, this.#sent.value);
  }

  async #exchange() {
    // After a lost answer, learn what arrived before sending more.
    if (this.#sent.value || !this.unsent) this.#absorb(await this.#call("GET"));
    while (this.unsent) {
      const sent = this.review;
      this.#sent.value = sent;
      this.#remember();
      try {
        const answer = await this.#call("PUT", "", { revision: this.revision, review: sent });
        this.#agreeOn(sent);
        this.#absorb(answer);
      } catch (error) {
        if (error.code !== "changed-elsewhere") throw error;
        this.#sent.value = null;
        this.#absorb(await this.#call("GET"));
      }
    }
  }

  /** Learns what became of a draft that the service no longer has. */
  async #follow() {
    /** @param {Refusal} error */
    const gameDeleted = (error) => (error.status === 404 ? { round: null, number: null } : Promise.reject(error));
    await this.#close(await this.#call("GET", "/outcome").catch(gameDeleted));
  }

  /** @param {Outcome} outcome */
  async #close(outcome) {
    if (this.unsent) await this.#drafts.handOver(this, outcome);
    this.#agreeOn(this.review);
    this.#remember();
    this.#outcome.value = outcome;
  }

  /** @param {StoredDraft} answer */
  #absorb(answer) {
    if (answer.revision <= this.revision) return;
    const { review, clashes } = this.rebasedOn(answer.review);
    this.revision = answer.revision;
    this.#agreeOn(answer.review, review);
    this.#remember();
    if (clashes.length) this.#drafts.report({ draft: this, cause: "clash", lost: clashes });
  }

  /** @param {Review} base What the service has. @param {Review} review */
  #agreeOn(base, review = this.review) {
    batch(() => {
      [this.#base.value, this.#review.value, this.#sent.value] = [base, review, null];
    });
  }

  #lastUndone() {
    const last = this.history.at(-1);
    this.history = this.history.slice(0, -1);
    return last ? merge(last.after, last.before, this.review).review : this.review;
  }

  /** @param {Review} review */
  #adopt(review) {
    this.#review.value = review;
    this.#remember();
    this.sync();
  }

  /** @param {string} method @param {string} path @param {unknown} [body] */
  #call(method, path = "", body) {
    return this.#drafts.device.call(method, this.path + path, body);
  }

  #remember() {
    // Another tab may be keeping edits of its own under this key.
    if (!this.unsent && !this.#stored) return;
    this.#stored = this.unsent;
    const { id, game, round, revision, review, names, base } = this;
    const kept = { id, game, round, revision, review, names, base, sent: this.#sent.value };
    this.#drafts.device.remember(STORAGE_PREFIX + id, this.unsent ? JSON.stringify(kept) : null);
  }
}
