// The cards and the printed rules, as in game/cards.py, game/players.py and game/rules.py.

export const COLOURS = ["red", "blue", "green", "yellow"];
export const TOP_NUMBER = 10;
export const DECK_SIZE = COLOURS.length * TOP_NUMBER;
export const FEWEST_PLAYERS = 2;
export const MOST_PLAYERS = 12;
export const PRINTED_RULES = { blitz_bonus: 0, left_penalty: 2, rounds: null };
export const PRINTED_PLAYER = { head_start: 0, blitz_pile: 10, team: null };
