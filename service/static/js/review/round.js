// A round that a screen has open: its game, its draft and its waiting photos, all kept up to date.

import { get } from "../api.js";
import { addressOf, post, restored, waiting } from "../capture/outbox.js";
import { keepFresh } from "../changes.js";
import { asDealt } from "../game.js";
import { withBadges } from "../parts/badges.js";
import { computed, signal } from "../vendor/preact.js";
import { offerRecording } from "../video/recording.js";
import { scoreReview } from "./evidence.js";
import { drafts } from "./pending.js";

/** @import { Game } from "../types.js" */

/** Its getters read signals, as the draft's do. */
export class OpenRound {
  #game;
  #working = signal(/** @type {string | null} */ (null));
  #sheet = computed(() => scoreReview(this.draft.review, asDealt(this.game, this.draft.round)));

  /** @param {AbortSignal} visit @param {string} gameId @param {string | null} roundId Null for the next round. */
  static async open(visit, gameId, roundId) {
    const path = `/internal/games/${gameId}`;
    const [game, draft] = await Promise.all([get(path), drafts.open(gameId, roundId), restored]);
    const round = new OpenRound(game, draft);
    keepFresh(visit, async () => {
      await draft.sync();
      // Someone may have joined, or undone a round. The draft's own trouble is shown already.
      if (!draft.trouble && !draft.outcome) round.#game.value = await get(path).catch(() => round.game);
    });
    return round;
  }

  /** @param {Game} game @param {import("./draft.js").Draft} draft */
  constructor(game, draft) {
    this.draft = draft;
    this.#game = signal(game);
    this.#game.subscribe(({ players }) => {
      draft.names = Object.fromEntries(players.map(({ id, name }) => [id, name]));
    });
  }

  /** @returns {Game} */
  get game() {
    return this.#game.value;
  }

  /** @returns {import("./evidence.js").Sheet} */
  get sheet() {
    return this.#sheet.value;
  }

  /** What the service is doing to the round for this device, in words. */
  get working() {
    return this.#working.value;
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
    const players = asDealt(this.game, this.draft.round).players.map((player) =>
      player.id in seats ? { ...player, deck: seats[player.id] } : player,
    );
    return withBadges(players).filter((player) => player.id in seats);
  }

  /** All that it takes to draw a photo with its marks, as it is now. */
  get marked() {
    return { game: this.draft.game, review: this.draft.review, players: this.players };
  }

  get address() {
    return addressOf(this.game, this.draft.round);
  }

  /** Its photos that haven't been read yet. */
  get waiting() {
    return waiting(this.address);
  }

  /** @param {File[]} files @param {import("./types.js").ShownKind | null} kind @param {string | null} replaces */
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
    this.#working.value = words;
    try {
      return await job();
    } finally {
      this.#working.value = null;
    }
  }
}
