// Who leads a game, and what has happened in it since it was last shown. Nothing here touches the page.

import { settledWinner } from "../parts/corrections.js";
import { isBlitz, ranked, teamsOf } from "../parts/teams.js";

/** @import { Game, Round } from "../types.js" */
/** @import { Filmed } from "../video/filmed.js" */
/**
 * @typedef {{kind: "blitz", caller?: string | null} | {kind: "round", round: Round}
 *   | {kind: "leader" | "winner", name: string}} News
 */

/**
 * The teams that are still in the game. They keep the game's order, and `row` is the place in the list, from 0.
 * @param {Game} game
 */
export function standings(game) {
  const rows = ranked(game).flatMap((team, row) => (team.gone ? [] : { ...team, row }));
  return teamsOf(game).flatMap(({ name }) => rows.filter((team) => team.name === name));
}

/** The name of the one who is ahead, or null for a tie. @param {Game} game */
export function leader(game) {
  const first = standings(game).filter((team) => team.rank === 1);
  return first.length === 1 ? first[0].name : null;
}

/** The lowest first, so that the best is told last. @param {Round} round */
export const inOrderOfReveal = (round) => [...round.scores].sort((a, b) => a.points - b.points);

/** What is worth telling, in order. @param {Filmed} before @param {Filmed} now */
export function news(before, { game, scene }) {
  const round = game.rounds[game.rounds.length - 1];
  const isNewRound = round && game.rounds.length > before.game.rounds.length;
  const [ahead, winner] = [leader(game), settledWinner(game)];
  const isCalled = scene && scene.step === "blitz" && before.scene && before.scene.step === "play";
  // With no camera, "Blitz!" is called with the scores. It would hide a camera's, while the cards can still be counted.
  const blitzed = isNewRound && !(scene && scene.filming) && round.scores.find(isBlitz);
  const caller = blitzed && game.players.find(({ name }) => name === blitzed.name);
  /** @type {News[]} */
  const items = [];
  if (isCalled) items.push({ kind: "blitz", caller: scene.caller });
  if (caller) items.push({ kind: "blitz", caller: caller.id });
  if (isNewRound) items.push({ kind: "round", round });
  if (!game.winner && ahead && ahead !== leader(before.game) && round) items.push({ kind: "leader", name: ahead });
  if (winner && winner !== settledWinner(before.game)) items.push({ kind: "winner", name: winner });
  return items;
}
