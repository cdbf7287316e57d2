// A photo can't show who held a deck, but typed numbers can give away that two players have swapped theirs.

import { valueIn } from "./cells.js";
import { photosOf, TYPED_OVER } from "./counts.js";

const LEAST_GAP_CARDS = 2; // One card that was taken for the other's makes a gap of one.

/**
 * The ids of two players who each typed what a photo shows for the other's deck, or null.
 * @param {import("./types.js").Review} review @param {import("./evidence.js").Sheet} sheet
 */
export function swappedPair(review, { seen }) {
  const players = Object.keys(review.seats).filter((id) => review.seats[id]);
  for (const { kind } of photosOf(review)) {
    const part = TYPED_OVER[kind];
    if (!part) continue;
    const [typed, shown] = [review[part], (/** @type {string} */ player) => valueIn(seen, { player, part }) ?? 0];
    const [pair] = players
      .flatMap((a) => players.map((b) => [a, b]))
      .filter(([a, b]) => typed[a] === shown(b) && typed[b] === shown(a) && shown(a) - shown(b) >= LEAST_GAP_CARDS);
    if (pair) return pair;
  }
  return null;
}
