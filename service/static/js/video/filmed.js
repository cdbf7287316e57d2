// A game together with what its camera sees, whichever device is filming.

import { get } from "../api.js";
import { feed, keepFresh } from "../changes.js";
import { signal } from "../vendor/preact.js";
import { t } from "../words.js";

// The answers of `service/camera/scenes.py`.
/** @import { Game, Provisional, Trust } from "../types.js" */
/** @typedef {{at: number[], dutch: boolean, player: string | null, cards: number | null}} Spot */
/** @typedef {{film: string, time: number, at: number[]}} Moment */
/** @typedef {Pick<Provisional, "player" | "part" | "cards" | "least" | "most" | "likely">} Asked */
/** @typedef {Pick<Provisional, "player" | "part" | "cards"> & {is_settled: boolean}} Tick */
/**
 * @typedef {object} Scene
 * @property {string} step
 * @property {{view: "nothing" | "low" | "above" | "play", hidden: string[], advice: string[]}} sight
 * @property {{clear: string[], unclear: string[], awaited: string[], unclaimed: Spot[]} | null} stacks
 * @property {Asked[]} asked
 * @property {{wanted: string | null, players: string[], ticks: Tick[], trust: Trust | null} | null} sliding
 * @property {string | null} film
 * @property {number} round
 * @property {string | null} device
 * @property {boolean} filming
 * @property {number} behind_s
 * @property {boolean} under_way
 * @property {Spot[]} spots
 * @property {{code: string}[]} alerts
 * @property {Record<string, number>} counts
 * @property {number} cards
 * @property {number | null} total
 * @property {Record<string, number>} left
 * @property {string[]} unseen
 * @property {Record<string, number>} points
 * @property {string | null} caller
 * @property {{degrees: number, players: string[], moment: Moment} | null} seat
 * @property {{players: string[], moment: Moment} | null} design
 * @property {Record<string, string | null> | null} swap
 * @property {boolean} seated
 * @property {string | null} saved
 * @property {string | null} resumable
 * @property {{share: number | null, rounds: number, done: boolean, trouble: {code: string, message: string} | null} | null} recording
 */
/** @typedef {{draft: string, rounds: number, card: {colour: string | null, number: number} | null, moment: Moment | null}} Waiting */
/** @typedef {{game: Game, scene: Scene | null, question: Waiting | null}} Filmed */

/** @param {string} gameId */
export const videoPath = (gameId) => `/internal/video/${gameId}`;

/**
 * Calls `show` now and after each change, until `visit` is aborted.
 * @param {AbortSignal} visit
 * @param {string} gameId
 * @param {(filmed: Filmed) => void} show
 */
export function filmedGame(visit, gameId, show) {
  /** @type {Game} */
  let game;
  let gameVersion = "";
  const refresh = async () => {
    // The counts change several times a second, and a long game's sheet is far larger than they are.
    const version = feed.versions.games || "";
    const [view, sheet] = await Promise.all([
      get(videoPath(gameId)),
      version && version === gameVersion ? game : get(`/internal/games/${gameId}`),
    ]);
    [game, gameVersion] = [sheet, version];
    if (!visit.aborted) show({ game: sheet, ...view });
  };
  return keepFresh(visit, refresh, ["games", "camera"]);
}

/** @param {AbortSignal} visit @param {string} gameId */
export async function liveFilmed(visit, gameId) {
  const latest = signal(/** @type {Filmed | null} */ (null));
  await filmedGame(visit, gameId, (fresh) => {
    latest.value = fresh;
  });
  return /** @type {import("../vendor/preact.js").ReadonlySignal<Filmed>} */ (latest);
}

/**
 * Of the round on the table. Following runs ahead of the rounds that have ended and wait for an answer.
 * @param {Filmed} filmed
 */
export function roundNumber({ game, scene, question }) {
  return game.rounds.length + 1 + (scene && question ? question.rounds : 0);
}

/** What the camera wants to know, in words. @param {Filmed} filmed */
export function questionText({ game, scene, question }) {
  if (scene && scene.seat) return t("seat.who");
  if (!question || !question.card) return t("video.needs-look", { n: game.rounds.length + 1 });
  return t("video.who-played", { card: cardName(question.card) });
}

/** @param {{colour: string | null, number: number | null}} card */
export const cardName = ({ colour, number }) =>
  [colour && t(`colour.${colour}`).toLowerCase(), number].filter(Boolean).join(" ");
