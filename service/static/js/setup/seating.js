// A game before it starts: who has which seat and deck. Nothing here touches the page.

import { FEWEST_PLAYERS, PRINTED_PLAYER } from "../game.js";

/**
 * @typedef {object} Seat
 * @property {string} [id] Of someone who is in the game already.
 * @property {string} name
 * @property {string | null} deck
 * @property {import("../types.js").Status} status
 * @property {number} head_start
 * @property {number} blitz_pile
 * @property {string | null} team
 * @property {boolean} never_negative
 */
/** @typedef {{preset: string, target: number, rules: import("../types.js").Rules, players: Seat[]}} Setup */

export const LONGEST_NAME_CHARS = 60;

/** @param {string} name */
export const nameKey = (name) =>
  name
    .replace(/[\u115f\u1160\u2800\u3164\uffa0]/gu, " ")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize("NFKC")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();

/** @param {import("../types.js").Decks} decks */
export const allDecks = (decks) => [...Object.values(decks.packs).flat(), ...decks.taught];

/** The seats that someone sits in. @param {Seat[]} seats */
export const taken = (seats) => seats.filter((seat) => seat.id || seat.name.trim());

/**
 * Ligretto's backs differ between editions, so it has only the taught ones.
 * @param {{deck: string | null}[]} seats @param {import("../types.js").Decks} decks @param {string} preset
 */
export function freeDeck(seats, decks, preset) {
  const offered = preset === "ligretto" ? decks.taught : allDecks(decks);
  return offered.find((deck) => !seats.some((seat) => seat.deck === deck)) ?? null;
}

/**
 * Each regular gets their usual deck. Where two share one, whoever has played more keeps it.
 * @param {import("../types.js").Regular[]} regulars @param {import("../types.js").Decks} decks @param {string} preset
 */
export function withUsualDecks(regulars, decks, preset) {
  const seats = regulars.map(({ name }) => ({ name, deck: /** @type {string | null} */ (null) }));
  const bySeniority = [...regulars.keys()].sort((a, b) => regulars[b].games - regulars[a].games);
  for (const at of bySeniority) seats[at].deck = usualDeck(regulars[at], seats, decks);
  for (const seat of seats) seat.deck ??= freeDeck(seats, decks, preset);
  return seats;
}

/**
 * Null if somebody else has it, or it has been removed.
 * @param {import("../types.js").Regular} regular @param {{deck: string | null}[]} others
 * @param {import("../types.js").Decks} decks
 */
export function usualDeck({ deck }, others, decks) {
  return deck && allDecks(decks).includes(deck) && !others.some((other) => other.deck === deck) ? deck : null;
}

/** A child's own rules go with them from game to game. @param {import("../types.js").Regular} regular */
export const usualRules = ({ blitz_pile, never_negative }) => ({ ...PRINTED_PLAYER, blitz_pile, never_negative });

/**
 * For someone who left, and so handed their deck back: the one that they last played with, unless it has been taken.
 * @param {import("../types.js").Game} game @param {Seat} seat @param {Seat[]} seats
 */
export function deckOnReturn(game, seat, seats) {
  const player = game.players.find(({ id, status }) => id === seat.id && status === "left");
  const own = game.rounds.flatMap((round) => round.scores).filter(({ name }) => name === player?.name);
  const deck = own.at(-1)?.deck ?? null;
  return seats.some((other) => other.deck === deck) ? null : deck;
}

/** @param {import("../types.js").Regular} regular @param {string} name */
export const answersTo = (regular, name) => [regular.name, ...regular.spellings].map(nameKey).includes(nameKey(name));

/**
 * Why these players can't play, as the key and values of a text. A name that the game has already is left alone.
 * @param {Seat[]} players @param {string[]} stored
 * @returns {[string, Record<string, unknown>?] | null}
 */
export function faultIn(players, stored = []) {
  /** @param {string} name */
  const isShared = (name) => players.filter((player) => nameKey(player.name) === nameKey(name)).length > 1;
  for (const { name } of players.filter((player) => !stored.includes(player.name))) {
    if (!/[^\p{M}\s]/u.test(nameKey(name))) return ["setup.invisible"];
    if (isShared(name)) return ["setup.twice", { name: name.trim() }];
  }
  if (players.filter((player) => player.status === "playing").length < FEWEST_PLAYERS) return ["setup.too-few"];
  const isOneTeam = players.every(({ team }) => team && nameKey(team) === nameKey(players[0].team ?? ""));
  return isOneTeam ? ["setup.one-team"] : null;
}
