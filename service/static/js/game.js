// The cards and the printed rules, as in game/cards.py, game/players.py and game/rules.py.

export const COLOURS = ["red", "blue", "green", "yellow"];
export const TOP_NUMBER = 10;
export const DECK_SIZE = COLOURS.length * TOP_NUMBER;
export const FEWEST_PLAYERS = 2;
export const MOST_PLAYERS = 12;
export const PRINTED_RULES = { blitz_bonus: 0, left_penalty: 2, rounds: null, winner_extra: false };
export const PRINTED_PLAYER = { head_start: 0, blitz_pile: 10, team: null, never_negative: false };
export const LARGEST_BLITZ_PILE = 30;

/**
 * The game, with each player's `blitz_pile` as one round deals it. An earlier release kept no sizes with its rounds.
 * @param {import("./types.js").Game} game @param {string | null} roundId Null for the next round.
 */
export function asDealt(game, roundId) {
  const round = game.rounds.find(({ id }) => id === roundId);
  const players = game.players.map((player) => {
    const score = round && round.scores.find(({ name }) => name === player.name);
    return { ...player, blitz_pile: score ? score.blitz_pile || LARGEST_BLITZ_PILE : player.next_blitz_pile };
  });
  return { ...game, players };
}
