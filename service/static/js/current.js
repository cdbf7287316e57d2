// The game that is being played now. The service alone says which it is.

import { get } from "./api.js";
import { keepFresh } from "./changes.js";
import { cameFrom, gameLink } from "./navigation.js";

/** @typedef {import("./types.js").Game} Game */

/** @param {string} [shown] The id of the game on this device's screen. @returns {Promise<Game | null>} */
export const currentGame = (shown = "") => get(`/internal/current-game?shown=${shown}`);

/**
 * Calls `leave` once another game is on than the one `shown`, with null if all have been deleted. Someone who has just
 * come from an older game's own sheet chose that game, and stays until the next change of game.
 * @param {AbortSignal} visit @param {string} shown @param {(current: Game | null) => void} leave
 */
export function followCurrentGame(visit, shown, leave) {
  let isChoosing = cameFrom() === gameLink({ id: shown });
  let passedOver = shown;
  return keepFresh(visit, async () => {
    const current = await currentGame(shown);
    const id = current ? current.id : "";
    if (isChoosing || id === shown) passedOver = id;
    isChoosing = false;
    if (id !== passedOver && !visit.aborted) leave(current);
  });
}
