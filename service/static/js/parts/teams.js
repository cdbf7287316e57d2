// Who wins or loses together. Without teams, each player is a team of one.

import { withBadges } from "./badges.js";

/** @import { Game, Team } from "../types.js" */
/** @import { Badge, BadgedPlayer } from "./badges.js" */
/** @typedef {Omit<Team, "players"> & Badge & {players: BadgedPlayer[]}} BadgedTeam */
/** @typedef {ReturnType<typeof ranked>[number]} RankedTeam */

/**
 * In the game's order, each with its `players`, and the `label` and inks of a badge.
 * @param {Game} game
 * @returns {BadgedTeam[]}
 */
export function teamsOf(game) {
  const players = withBadges(game.players);
  if (!game.teams.length) return players.map((player) => ({ ...player, players: [player] }));
  return withBadges(game.teams).map(({ name, total, total_range, label }, at) => {
    const own = players.filter((player) => game.teams[at].players.includes(player.name));
    return { name, total, total_range, label, ink: own[0].ink, onInk: own[0].onInk, players: own };
  });
}

/** Whether it is more than a player by another name. @param {BadgedTeam} team */
export const isNamedTeam = ({ name, players }) => players.length > 1 || players[0].name !== name;

/**
 * The winner first, and those who have left last. Equal totals share a `rank`.
 * @param {Game} game
 */
export function ranked(game) {
  const teams = teamsOf(game).map((team) => ({
    ...team,
    gone: team.name !== game.winner && team.players.every((player) => player.status === "left"),
  }));
  /** @param {BadgedTeam} team */
  const rank = (team) => 1 + teams.filter((other) => !other.gone && other.total > team.total).length;
  return teams
    .map((team) => ({ ...team, rank: team.gone ? null : rank(team) }))
    .sort((a, b) => Number(a.gone) - Number(b.gone) || b.total - a.total);
}

/** @param {import("../types.js").Round} round @param {{players: {name: string}[]}} team */
export const scoresOf = (round, team) =>
  round.scores.filter((score) => team.players.some((player) => player.name === score.name));

/** @param {import("../types.js").Score[]} scores */
export const sumOfPoints = (scores) => scores.reduce((sum, score) => sum + score.points, 0);

/** @param {import("../types.js").Score} score */
export const isBlitz = (score) => score.blitz_left === 0 && !score.points_only;

/**
 * From the head starts to the last round.
 * @param {Game} game
 * @param {{players: import("../types.js").Player[]}} team
 */
export function runningTotals(game, team) {
  const totals = [team.players.reduce((sum, player) => sum + player.head_start, 0)];
  for (const round of game.rounds) totals.push(totals[totals.length - 1] + sumOfPoints(scoresOf(round, team)));
  return totals;
}
