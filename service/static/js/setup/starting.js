// Starting a game, and the set-up that is kept until then.

import { call } from "../api.js";
import { PRINTED_PLAYER, PRINTED_RULES } from "../game.js";
import { newId } from "../ids.js";
import { recall, remember } from "../memory.js";
import { gameLink } from "../navigation.js";

/** @typedef {import("./seating.js").Setup} Setup */
/** @typedef {import("../types.js").Game} Game */

/** @type {(key: string, value: unknown) => void} */
const keep = (key, value) => remember(key, value ? JSON.stringify(value) : null, "sessionStorage");
/** @param {string} key */
const kept = (key) => JSON.parse(recall(key, "sessionStorage") ?? "null");

/**
 * What was typed outlasts Back, a look at the rules, and a phone that drops the page while its camera app is open.
 * @param {Setup | null} setup
 */
export const keepSetup = (setup) => keep("setup", setup);

/** @returns {Setup | null} */
export function keptSetup() {
  const setup = kept("setup");
  // What an earlier release kept has fewer rules.
  /** @param {import("./seating.js").Seat} seat */
  const withEveryRule = (seat) => ({ ...PRINTED_PLAYER, ...seat });
  return setup && { ...setup, rules: { ...PRINTED_RULES, ...setup.rules }, players: setup.players.map(withEveryRule) };
}

/** @type {{request: string, key: string} | null} The last start that this screen asked for. It outlasts a reload. */
let asked = kept("start");

addEventListener("hashchange", () => {
  asked = null;
  keep("start", null);
});

/**
 * Asked for again from one screen, by a double tap or after a lost answer, it has the same key and is the same game.
 * @param {string} path @param {Setup} [setup] @returns {Promise<Game>}
 */
function startOnce(path, setup) {
  const request = JSON.stringify([path, setup]);
  if (asked?.request !== request) asked = { request, key: newId() };
  keep("start", asked);
  return call("POST", path, setup, undefined, { "Idempotency-Key": asked.key });
}

/** Resolves to the new game's address. @param {Setup} setup */
export async function startGame(setup) {
  const game = await startOnce("/internal/games", setup);
  keepSetup(null);
  return gameLink(game);
}

export const startSampleGame = () => startOnce("/internal/sample-game");

/**
 * Every device that asks gets the same game's address.
 * @param {Game} game
 */
export const startRematch = async (game) => gameLink(await call("POST", `/internal/games/${game.id}/rematch`));
