// A round that a screen has open: its game, its draft and its waiting photos, all kept up to date.

import { get } from "../api.js";
import { addressOf, post, restored, waiting } from "../capture/outbox.js";
import { keepFresh } from "../changes.js";
import { asDealt } from "../game.js";
import { withBadges } from "../parts/badges.js";
import { offerRecording } from "../video/recording.js";
import { scoreReview } from "./evidence.js";
import { drafts, uploads } from "./pending.js";

/** Fires `change`. */
export class OpenRound extends EventTarget {
  /** @type {string | null} What the service is doing to the round for this device, in words. */
  working = null;

  /** @param {AbortSignal} signal @param {string} gameId @param {string | null} roundId Null for the next round. */
  static async open(signal, gameId, roundId) {
    const path = `/internal/games/${gameId}`;
    const [game, draft] = await Promise.all([get(path), drafts.open(gameId, roundId), restored]);
    const round = new OpenRound(game, draft);
    const changed = () => round.#changed();
    for (const source of [draft, uploads]) source.addEventListener("change", changed, { signal });
    keepFresh(signal, async () => {
      await draft.sync();
      // Someone may have joined, or undone a round. The draft's own trouble is shown already.
      if (!draft.trouble && !draft.outcome) round.game = await get(path).catch(() => round.game);
      if (!signal.aborted) changed();
    });
    return round;
  }

  /** @param {import("../types.js").Game} game @param {import("./draft.js").Draft} draft */
  constructor(game, draft) {
    super();
    this.game = game;
    this.draft = draft;
    this.sheet = this.#scored();
  }

  /** The round on the sheet that the draft corrects, if any. */
  get saved() {
    return this.game.rounds.find((round) => round.id === this.draft.round);
  }

  get number() {
    return this.saved?.number ?? this.game.rounds.length + 1;
  }

  /** Those who play it, with their badges and the decks that they play it with. */
  get players() {
    const { seats } = this.draft.review;
    return withBadges(asDealt(this.game, this.draft.round).players)
      .filter((player) => player.id in seats)
      .map((player) => ({ ...player, deck: seats[player.id] }));
  }

  get address() {
    return addressOf(this.game, this.draft.round);
  }

  /** Its photos that haven't been read yet. */
  get waiting() {
    return waiting(this.address);
  }

  /** @param {File[]} files @param {string | null} kind @param {string | null} replaces */
  send(files, kind = null, replaces = null) {
    if (!this.saved && offerRecording(this.game, files)) return;
    scrollTo(0, 0);
    post(this.address, files, kind, replaces);
  }

  /**
   * For a `job` of several requests, between which the review is in no state to be answered or undone.
   * @template Result
   * @param {string} words @param {() => Promise<Result>} job
   */
  async work(words, job) {
    if (this.working) return;
    this.working = words;
    this.#changed();
    try {
      return await job();
    } finally {
      this.working = null;
      this.#changed();
    }
  }

  #changed() {
    this.sheet = this.#scored();
    this.dispatchEvent(new Event("change"));
  }

  #scored() {
    this.draft.names = Object.fromEntries(this.game.players.map(({ id, name }) => [id, name]));
    return scoreReview(this.draft.review, asDealt(this.game, this.draft.round));
  }
}
