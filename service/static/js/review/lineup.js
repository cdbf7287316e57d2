// Puts right who played a round and with which deck, and has the backs read again where that changes them.

import { call, get, Refusal } from "../api.js";
import { h } from "../html.js";
import { tick } from "../parts/controls.js";
import { deckName, deckPicture, giveDeck, pickDeck } from "../parts/decks.js";
import { openDialog } from "../parts/dialogs.js";
import { notify } from "../parts/notices.js";
import { forgetDeck, freeDeckName } from "../parts/teaching.js";
import { signal } from "../vendor/preact.js";
import { t } from "../words.js";
import { answer } from "./answers.js";
import { awaitsDeck, isWholeDeck } from "./claims.js";
import { isStill, photosOf } from "./counts.js";
import { sayWhose } from "./edits.js";
import { same } from "./merge.js";
import { inOneStep } from "./undo.js";

/** @import { Draft } from "./draft.js" */
/** @import { OpenRound } from "./round.js" */
/** @import { Doubt, ShownKind } from "./types.js" */
/** @import { OnUndo } from "./undo.js" */
/** @typedef {{id: string, name: string, deck: string | null, plays: boolean}} Seat */

const LEARNING_PATIENCE_MS = 180_000; // Photos may be waiting to be read before it.

/** @param {Draft} draft @param {string} photoId @param {ShownKind} kind */
export async function readAgain(draft, photoId, kind, keeps_answers = false) {
  await draft.sync();
  await draft.addPhoto(() => call("POST", `${draft.path}/photos/${photoId}`, { kind, keeps_answers }), photoId);
}

/** @param {OpenRound} round */
export async function checkPlayers(round) {
  const { draft } = round;
  const seats = await lineupDialog(seatsOf(round), round.game.preset === "ligretto");
  if (!seats) return;
  await round.work(t("lineup.busy"), () =>
    inOneStep(draft, async (onUndo) => {
      if (await reseat(round, seats, onUndo)) await readBacksAgain(draft);
    }),
  );
}

/**
 * Resolves to the answer, or to undefined if there was none. After a yes, each has the other's deck.
 * @param {OpenRound} round @param {string[]} pair The ids of two players.
 */
export async function askIfSwapped(round, pair) {
  const seats = seatsOf(round);
  const [one, other] = seats.filter(({ id }) => pair.includes(id));
  /** @param {string} name @param {string | null} deck */
  const holding = (name, deck) => h("p.holding", deckPicture(deck), h("span.name", `${name}: ${deckName(deck)}`));
  const swapped = await openDialog(t("swap.title", { one: one.name, other: other.name }), (close) => [
    h("p", t("swap.hint")),
    holding(one.name, other.deck),
    holding(other.name, one.deck),
    h(
      "div.pair",
      answer(t("ask.no"), () => close(false)),
      answer(t("swap.yes"), () => close(true)),
    ),
  ]);
  if (swapped) {
    giveDeck(seats, one, other.deck);
    await round.work(t("lineup.busy"), () => inOneStep(round.draft, (onUndo) => reseat(round, seats, onUndo)));
  }
  return swapped;
}

/**
 * The answer to "Whose are these?". If they are the player's whole deck, it is learned for the rest of the game.
 * @param {OpenRound} round @param {string} playerId @param {Doubt[]} group The questions about the cards.
 */
export async function claimBacks(round, playerId, group) {
  const { draft } = round;
  const [seats, photo] = [seatsOf(round), draft.review.photos[group[0].photo]];
  const seat = seats.find(({ id }) => id === playerId);
  const give = () =>
    draft.edit((review) => {
      for (const question of group) sayWhose(review, question, playerId);
    });
  if (!seat || !isStill(photo) || !isWholeDeck(draft.review, group, playerId)) return give();
  await round.work(t("teach.busy"), () =>
    inOneStep(draft, async (onUndo) => {
      const deck = await learnDeck(draft, group, onUndo);
      if (!deck || seats.some((other) => other.deck === deck)) {
        if (deck !== seat.deck || !deck) notify(t("lineup.not-learned"));
        give();
      } else {
        seat.deck = deck;
        // After the change of deck, which takes the old deck's cards from them.
        await reseat(round, seats, onUndo).finally(give);
        notify(t("lineup.learned", { name: seat.name, deck: deckName(deck) }));
      }
      if (!awaitsDeck(draft.review, round.sheet.questions, group)) await readBacksAgain(draft);
    }),
  );
}

/**
 * Resolves to the deck of those backs, be it new or known already, or to null if they teach nothing.
 * @type {(draft: Draft, group: Doubt[], onUndo: OnUndo) => Promise<string | null>}
 */
async function learnDeck(draft, group, onUndo) {
  try {
    const body = {
      name: await freeDeckName(),
      game: draft.game,
      draft: draft.id,
      marks: group.map(({ mark }) => mark),
    };
    const { name, backs } = await call("POST", "/internal/decks/from-round", body, LEARNING_PATIENCE_MS);
    if (backs) onUndo(() => forgetDeck(name).catch((error) => error.code === "no-deck" || Promise.reject(error)));
    return name;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return null;
  }
}

/** Only the decks of the round were looked for. @param {Draft} draft */
async function readBacksAgain(draft) {
  const spreads = photosOf(draft.review).filter((photo) => isStill(photo) && photo.kind !== "piles");
  for (const photo of spreads) await readAgain(draft, photo.id, photo.kind, true);
}

/** @type {(round: OpenRound) => Seat[]} */
function seatsOf({ game, draft }) {
  const { seats } = draft.review;
  return game.players
    .filter((player) => draft.round || player.status !== "left")
    .map(({ id, name, deck }) => ({ id, name, deck: id in seats ? seats[id] : deck, plays: id in seats }));
}

/**
 * Resolves to whether that brought a new deck into the round.
 * @param {OpenRound} round @param {Seat[]} seats @param {OnUndo} onUndo
 */
async function reseat(round, seats, onUndo) {
  const before = seatsOf(round);
  if (same(before, seats)) return false;
  await putSeats(round.draft, seats);
  onUndo(() => putSeats(round.draft, before));
  return seats.some(({ deck, plays }) => plays && deck && !before.some((old) => old.plays && old.deck === deck));
}

/**
 * A saved round has players of its own, while the next one has the game's. Either way the cards go with their decks.
 * @param {Draft} draft @param {Seat[]} seats
 */
async function putSeats(draft, seats) {
  await draft.sync();
  if (draft.round) {
    const playing = seats.filter((seat) => seat.plays);
    await call("PUT", `${draft.path}/seats`, { seats: Object.fromEntries(playing.map(({ id, deck }) => [id, deck])) });
  } else {
    /** @type {import("../types.js").Game} */
    const was = await get(`/internal/games/${draft.game}`);
    const players = was.players.map((player) => {
      const seat = seats.find(({ id }) => id === player.id);
      return seat ? { ...player, deck: seat.deck, status: seat.plays ? "playing" : "sitting-out" } : player;
    });
    await call("PUT", `/internal/games/${draft.game}/setup`, { was, now: { ...was, players } });
  }
  await draft.sync();
}

/**
 * Resolves to the seats as they were confirmed, or to undefined.
 * @type {(before: Seat[], taughtFirst: boolean) => Promise<Seat[] | undefined>}
 */
function lineupDialog(before, taughtFirst) {
  const seats = signal(before);
  /** @param {Seat} seat @param {number} place */
  const line = (seat, place) => {
    /** @param {boolean} plays */
    const setPlays = (plays) => {
      seats.value = seats.value.map((each) => (each === seat ? { ...seat, plays } : each));
    };
    const onClick = async () => {
      const changed = structuredClone(seats.value);
      giveDeck(changed, changed[place], await pickDeck(changed, changed[place], taughtFirst));
      seats.value = changed;
    };
    const label = t("lineup.deck", { name: seat.name, deck: deckName(seat.deck) });
    return h(
      "li",
      tick(h("span.name", seat.name), seat.plays, setPlays),
      h(
        "button.button.owner",
        { "aria-label": label, onClick },
        h("span.name", deckName(seat.deck)),
        deckPicture(seat.deck),
      ),
    );
  };
  return openDialog(t("lineup.title"), (close) => [
    h("p.hint", t("lineup.hint")),
    h("ul.lineup", seats.value.map(line)),
    answer(t("card.confirm"), () => close(seats.value), "primary"),
  ]);
}
