// Who leads a game, and what has happened in it since it was last shown. Nothing here touches the page.

import { settledWinner } from "../parts/corrections.js";
import { isBlitz, ranked, teamsOf } from "../parts/teams.js";

/** The teams that are still in the game. They keep the game's order, and `row` is the place in the list, from 0. */
export function standings(game) {
  const rows = ranked(game).flatMap((team, row) => (team.gone ? [] : { ...team, row }));
  return teamsOf(game).flatMap(({ name }) => rows.filter((team) => team.name === name));
}

/** The name of the one who is ahead, or null for a tie. */
export function leader(game) {
  const first = standings(game).filter((team) => team.rank === 1);
  return first.length === 1 ? first[0].name : null;
}

/** The lowest first, so that the best is told last. */
export const inOrderOfReveal = (round) => [...round.scores].sort((a, b) => a.points - b.points);

const stepOf = ({ scene }) => scene && scene.step;

/** What is worth telling, in order. `before` and `now` are `{game, scene}`; a scene is null without a camera. */
export function news(before, now) {
  const { game, scene } = now;
  const round = game.rounds[game.rounds.length - 1];
  const isNewRound = round && game.rounds.length > before.game.rounds.length;
  const ahead = leader(game);
  const hasWon = settledWinner(game) && game.winner !== settledWinner(before.game);
  // Where no camera sees the play, "Blitz!" is called with the scores.
  const seesPlay = scene && scene.filming && scene.sight.view !== "low" && !(before.scene && before.scene.stacks);
  const blitzed = isNewRound && !seesPlay && round.scores.find(isBlitz);
  return [
    stepOf(now) === "blitz" && stepOf(before) === "play" && { kind: "blitz", caller: scene.caller },
    blitzed && { kind: "blitz", caller: game.players.find(({ name }) => name === blitzed.name).id },
    isNewRound && { kind: "round", round },
    !game.winner && ahead && ahead !== leader(before.game) && round && { kind: "leader", name: ahead },
    hasWon && { kind: "winner", name: game.winner },
  ].filter(Boolean);
}
