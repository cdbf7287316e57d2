// When tonight and the season began, by this device's clock.

import { settledWinner } from "../parts/corrections.js";

const NIGHT_ENDS_HOUR = 6; // A game after midnight belongs to the evening before.
const AUTUMN_MONTH = 7; // August, counted from 0.

/** @param {Date} now */
export function startOfNight(now = new Date()) {
  const day = now.getDate() - (now.getHours() < NIGHT_ENDS_HOUR ? 1 : 0);
  return new Date(now.getFullYear(), now.getMonth(), day, NIGHT_ENDS_HOUR);
}

/** As `2026-08-01`. A year has a spring season and an autumn one. @param {Date} now */
export const usualSeasonStart = (now = new Date()) =>
  `${now.getFullYear()}-${now.getMonth() < AUTUMN_MONTH ? "01" : "08"}-01`;

/** @param {Date} since */
export const recordsPath = (since) => `/internal/records?since=${Math.max(0, Math.floor(since.getTime() / 1000))}`;

/** When it was last played in. @param {import("../types.js").Game} game */
export const lastPlayed = (game) => new Date(game.rounds.at(-1)?.saved_at ?? game.started_at);

/** Tonight's, and unfinished. @param {import("../types.js").Game} game */
export const isUnderWay = (game) => !settledWinner(game) && lastPlayed(game) >= startOfNight();
