// How a provisional number looks, wherever it is shown: with a question mark, and with its range.

import { h } from "../html.js";
import { number, t } from "../words.js";

/** @typedef {[number, number] | null} Range Null for a number that isn't provisional. */

/** @param {Range} range */
export const mark = (range) =>
  range &&
  h("span.provisional", h("span", { "aria-hidden": true }, "?"), h("span.unseen", ` ${t("provisional.word")}`));

/** @param {[number, number]} range */
export const rangeText = ([least, most]) =>
  least === most ? number(least) : t("provisional.range", { least: number(least), most: number(most) });

/** @param {Range} range */
export const rangeNote = (range) => range && h("small.range", rangeText(range));

/** For plain text. @param {string} text @param {Range} range */
export const withRange = (text, range) => (range ? `${text}? (${rangeText(range)})` : text);

/** @param {import("../types.js").Score} score @returns {Range} */
export const pointsRange = (score) => score.ranges && score.ranges.points;
