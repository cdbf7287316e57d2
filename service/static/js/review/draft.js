// The review of one round as this device has it. An edit shows at once, is kept here, and is sent when it can be.

import { call, get } from "../api.js";
import { merge, same, tidied } from "./merge.js";

/** Events: `change`, `clash` when another device's edit stood over one of ours, and `closed`. */
export class Draft extends EventTarget {
  trouble = null;
  closed = false;
  #base;
  #sent = null;
  #history = [];
  #turn = Promise.resolve();

  static async open(gameId, roundId) {
    return new Draft(await call("POST", `/internal/games/${gameId}/drafts`, { round: roundId }));
  }

  constructor(opened) {
    super();
    this.id = opened.id;
    this.game = opened.game;
    this.path = `/internal/games/${opened.game}/drafts/${opened.id}`;
    const kept = this.#recall() ?? {
      revision: opened.revision,
      base: opened.review,
      review: opened.review,
      sent: null,
    };
    [this.revision, this.#base, this.review, this.#sent] = [kept.revision, kept.base, kept.review, kept.sent];
  }

  get unsent() {
    return !same(this.review, this.#base);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** `change` is given a copy of the review to alter. */
  edit(change) {
    const [before, after] = [this.review, structuredClone(this.review)];
    change(after);
    if (same(before, tidied(after))) return;
    this.#history.push({ before, after });
    this.#adopt(after);
  }

  undo() {
    const { before, after } = this.#history.pop();
    this.#adopt(merge(after, before, this.review).review);
  }

  /** Takes in the service's draft, as when a photo has been read. */
  receive(answer) {
    return this.#inTurn(() => this.#absorb(answer));
  }

  /** Sends our edits and fetches others'. It never throws: see `trouble`. */
  sync() {
    return this.#inTurn(async () => {
      if (this.closed) return;
      try {
        await this.#exchange();
        this.trouble = null;
      } catch (error) {
        this.trouble = error;
        if (error.status === 404) this.#lose();
      }
      this.#emit("change");
    });
  }

  /** Sends a request that may end the draft, with no exchange under way. `isEnd(answer)` says whether it did. */
  finish(request, isEnd = () => true) {
    return this.#inTurn(async () => {
      const answer = await request(this.revision);
      if (isEnd(answer)) this.#close();
      return answer;
    });
  }

  async #exchange() {
    // After a lost answer, learn what arrived before sending more.
    if (this.#sent || !this.unsent) this.#absorb(await get(this.path));
    while (this.unsent) {
      const sent = (this.#sent = this.review);
      this.#remember();
      try {
        const answer = await call("PUT", this.path, { revision: this.revision, review: sent });
        [this.#base, this.#sent] = [sent, null];
        this.#absorb(answer);
      } catch (error) {
        if (error.code !== "changed-elsewhere") throw error;
        this.#absorb(await get(this.path));
      }
    }
  }

  #absorb(answer) {
    if (answer.revision <= this.revision) return;
    const { review, clashes } = merge(this.#base, this.review, answer.review, this.#sent);
    [this.revision, this.#base, this.review, this.#sent] = [answer.revision, answer.review, review, null];
    this.#remember();
    this.#emit("change");
    if (clashes) this.#emit("clash");
  }

  #adopt(review) {
    this.review = review;
    this.#remember();
    this.#emit("change");
    this.sync();
  }

  #lose() {
    this.#close();
    this.#emit("closed");
  }

  #close() {
    this.closed = true;
    this.#remember();
  }

  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  #emit(type) {
    this.dispatchEvent(new Event(type));
  }

  // Storage may be full or switched off. The service still gets every edit while the page stays open.
  #remember() {
    const kept = { revision: this.revision, base: this.#base, review: this.review, sent: this.#sent };
    try {
      if (this.closed || !(this.unsent || this.#sent)) localStorage.removeItem(`draft-${this.id}`);
      else localStorage.setItem(`draft-${this.id}`, JSON.stringify(kept));
    } catch (error) {
      console.warn(error);
    }
  }

  #recall() {
    try {
      return JSON.parse(localStorage.getItem(`draft-${this.id}`));
    } catch {
      return null;
    }
  }
}
