// Giving a card that was played to another player.

import { setNumber, setPlayer } from "../review/edits.js";
import { scoreReview } from "../review/evidence.js";

/**
 * Where the centre cards were counted by their backs or typed, the plays don't decide, so the numbers move too.
 * @param {import("../review/types.js").Review} review @param {string} playId @param {string} player
 */
export function givePlay(review, playId, player) {
  const from = review.plays[playId]?.player;
  if (from === undefined) return;
  /** @param {string} id */
  const centreOf = (id) => scoreReview(review).rows.find((row) => row.id === id)?.centre ?? 0;
  const wanted =
    from && from !== player ? { [from]: Math.max(centreOf(from) - 1, 0), [player]: centreOf(player) + 1 } : {};
  setPlayer(review, { play: playId }, player);
  for (const [id, cards] of Object.entries(wanted)) if (centreOf(id) !== cards) setNumber(review, "centre", id, cards);
}
