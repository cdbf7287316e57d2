// A photo can't show who held a deck, but typed numbers can give away that two players have swapped theirs.

import { photosOf, TYPED_OVER } from "./counts.js";

const LEAST_GAP_CARDS = 2; // One card that was taken for the other's makes a gap of one.

/**
 * The ids of two players who each typed what a photo shows for the other's deck, or null.
 * @param {any} review @param {import("./evidence.js").Sheet} sheet
 */
export function swappedPair(review, { seen }) {
  const rows = seen.filter(({ id }) => review.seats[id]);
  for (const [kind, part] of Object.entries(TYPED_OVER)) {
    if (!photosOf(review, kind).length) continue;
    const [typed, shown] = [review[part], (row) => (part === "centre" ? row.centre : row.left)];
    const crossed = (a, b) =>
      typed[a.id] === shown(b) && typed[b.id] === shown(a) && shown(a) - shown(b) >= LEAST_GAP_CARDS;
    const [pair] = rows.flatMap((a) => rows.filter((b) => crossed(a, b)).map((b) => [a.id, b.id]));
    if (pair) return pair;
  }
  return null;
}
