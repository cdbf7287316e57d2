// Puts right who played a round and with which deck, and has the backs read again where that changes them.

import { call, get, Refusal } from "../api.js";
import { h, redraw } from "../dom.js";
import { deckName, deckPicture, giveDeck, pickDeck } from "../parts/decks.js";
import { openDialog } from "../parts/dialogs.js";
import { notify } from "../parts/notices.js";
import { forgetDeck, freeDeckName } from "../parts/teaching.js";
import { t } from "../words.js";
import { answer } from "./answers.js";
import { awaitsDeck, isWholeDeck } from "./claims.js";
import { isStill, photosOf } from "./counts.js";
import { sayWhose } from "./edits.js";
import { same } from "./merge.js";
import { inOneStep } from "./undo.js";

/** @typedef {import("./round.js").OpenRound} OpenRound */
/** @typedef {{id: string, name: string, deck: string | null, plays: boolean}} Seat */

const LEARNING_PATIENCE_MS = 180_000; // Photos may be waiting to be read before it.

/** @param {import("./draft.js").Draft} draft */
export async function readAgain(draft, photoId, kind, keeps_answers = false) {
  await draft.sync();
  await draft.addPhoto(() => call("POST", `${draft.path}/photos/${photoId}`, { kind, keeps_answers }), photoId);
}

/** @param {OpenRound} round */
export async function checkPlayers(round) {
  const { draft } = round;
  const seats = seatsOf(round);
  if (!(await lineupDialog(seats, round.game.preset === "ligretto"))) return;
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
 * @param {OpenRound} round @param {string} playerId @param {any[]} group The questions about the cards.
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

/** Resolves to the deck of those backs, be it new or known already, or to null if they teach nothing. */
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

/** Only the decks of the round were looked for. */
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
 * @param {OpenRound} round @param {Seat[]} seats @param {import("./undo.js").OnUndo} onUndo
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
 * @param {import("./draft.js").Draft} draft @param {Seat[]} seats
 */
async function putSeats(draft, seats) {
  await draft.sync();
  if (draft.round) {
    const playing = seats.filter((seat) => seat.plays);
    await call("PUT", `${draft.path}/seats`, { seats: Object.fromEntries(playing.map(({ id, deck }) => [id, deck])) });
  } else {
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
 * Changes the seats in place, and resolves to whether that was confirmed.
 * @param {Seat[]} seats @param {boolean} taughtFirst
 */
function lineupDialog(seats, taughtFirst) {
  return openDialog(t("lineup.title"), (close) => {
    const list = h("ul.lineup");
    const change = async (seat) => {
      giveDeck(seats, seat, await pickDeck(seats, seat, taughtFirst));
      redraw(list, seats.map(line));
    };
    const line = (seat) => {
      const onchange = (event) => {
        seat.plays = event.target.checked;
      };
      const label = t("lineup.deck", { name: seat.name, deck: deckName(seat.deck) });
      return h(
        "li",
        h("label.tick", h("input", { type: "checkbox", checked: seat.plays, onchange }), h("span.name", seat.name)),
        h(
          "button.button.owner",
          { "data-key": seat.id, "aria-label": label, onclick: () => change(seat) },
          h("span.name", deckName(seat.deck)),
          deckPicture(seat.deck),
        ),
      );
    };
    redraw(list, seats.map(line));
    return [h("p.hint", t("lineup.hint")), list, answer(t("card.confirm"), () => close(true), ".primary")];
  });
}
