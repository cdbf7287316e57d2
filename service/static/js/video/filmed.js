// A game together with what its camera sees, whichever device is filming.

import { get } from "../api.js";
import { feed, keepFresh } from "../changes.js";
import { t } from "../words.js";

/**
 * `scene` and `question` are those of `service/camera/scenes.py`. Each is null where there is none.
 * @typedef {{game: import("../types.js").Game, scene: any, question: any}} Filmed
 */

export const videoPath = (gameId) => `/internal/video/${gameId}`;

/**
 * Calls `show` now and after each change, until `signal` is aborted.
 * @param {AbortSignal} signal
 * @param {string} gameId
 * @param {(filmed: Filmed) => void} show
 */
export function filmedGame(signal, gameId, show) {
  let [game, gameVersion] = [undefined, ""];
  const refresh = async () => {
    // The counts change several times a second, and a long game's sheet is far larger than they are.
    const version = feed.versions.games || "";
    const [view, sheet] = await Promise.all([
      get(videoPath(gameId)),
      version && version === gameVersion ? game : get(`/internal/games/${gameId}`),
    ]);
    [game, gameVersion] = [sheet, version];
    if (!signal.aborted) show({ game: sheet, ...view });
  };
  return keepFresh(signal, refresh, ["games", "camera"]);
}

/** Of the round on the table. Following runs ahead of the rounds that have ended and wait for an answer. */
export function roundNumber({ game, scene, question }) {
  return game.rounds.length + 1 + (scene && question ? question.rounds : 0);
}

/** What the camera wants to know, in words. */
export function questionText({ game, scene, question }) {
  if (scene && scene.seat) return t("seat.who");
  if (!question.card) return t("video.needs-look", { n: game.rounds.length + 1 });
  return t("video.who-played", { card: cardName(question.card) });
}

export const cardName = ({ colour, number }) =>
  [colour && t(`colour.${colour}`).toLowerCase(), number].filter(Boolean).join(" ");
