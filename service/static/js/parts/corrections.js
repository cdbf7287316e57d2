// A correction to a saved round that nobody has saved yet. The totals don't have it, and it may change who wins.

/** @typedef {import("../types.js").Game} Game */

/** The first round that has one. @param {Game} game */
export const roundToCorrect = (game) => game.rounds.find((round) => game.unsaved.includes(round.id));

/** Nobody is hailed while one waits. @param {Game} game */
export const settledWinner = (game) => (roundToCorrect(game) ? null : game.winner);
