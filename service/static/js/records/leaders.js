// The players by their wins, and who holds each record.

import { h } from "../html.js";
import { badge, inkOf, withBadges } from "../parts/badges.js";
import { icon } from "../parts/icons.js";
import { listed, number, t } from "../words.js";

/** @typedef {ReturnType<typeof recordsWithBadges>[number]} BadgedRecord */

const HONOURS = /** @type {const} */ ([
  ["wins", "trophy"],
  ["best_round", "crown"],
  ["blitzes", "bolt"],
  ["cards_per_minute", "eye"],
  ["longest_run", "cards"],
]);
const [TREND_WIDTH, TREND_HEIGHT, TREND_INSET] = [100, 32, 4];

/**
 * With badges, whose inks follow the usual decks.
 * @param {import("../types.js").PlayerRecord[]} records @param {import("../types.js").Regular[]} regulars
 */
export function recordsWithBadges(records, regulars) {
  /** @param {string} name */
  const regular = (name) => regulars.find((each) => each.name === name);
  return withBadges(
    records.map((record) => ({
      deck: null,
      spellings: /** @type {string[]} */ ([]),
      ...regular(record.name),
      ...record,
    })),
  );
}

/** @param {BadgedRecord[]} records */
export function honours(records) {
  const tiles = HONOURS.map(([field, picture]) => {
    const best = Math.max(...records.map((record) => record[field] ?? 0));
    const holders = listed(records.filter((record) => record[field] === best).map((record) => record.name));
    const words = [h("small", t(`honour.${field}`)), h("b.name", { title: holders }, holders)];
    return (
      best > 0 && h("li", icon(picture), words, h("span", t(`honour.${field}-is`, { n: best, value: number(best) })))
    );
  });
  return h("ul.honours", tiles);
}

/** @param {BadgedRecord[]} records @param {((record: BadgedRecord) => unknown) | null} open */
export function leaderboard(records, open = null) {
  /** @param {BadgedRecord} record */
  const row = (record) =>
    h(
      open ? "button.leader-row" : "div.leader-row",
      { style: inkOf(record), onClick: open ? () => open(record) : undefined },
      badge(record),
      h("span.who", h("b.name", record.name), h("small", t("records.a-round", { value: number(record.mean_round) }))),
      trendLine(record.trend),
      record.finished
        ? h("span.wins", h("b", record.wins), h("small", t("records.wins-of", { n: record.finished })))
        : h("span.wins", h("b", "–"), h("small", t("records.none-finished"))),
      open && icon("next"),
    );
  return h(
    "ol.leaderboard",
    records.map((record) => h("li", { key: record.name }, row(record))),
  );
}

/** @param {number[]} means Points a round in each game. */
export function trendLine(means) {
  if (means.length < 2) return null;
  const [low, high] = [Math.min(...means), Math.max(...means)];
  const points = means.map((mean, at) => [
    TREND_INSET + ((TREND_WIDTH - 2 * TREND_INSET) * at) / (means.length - 1),
    TREND_INSET + (TREND_HEIGHT - 2 * TREND_INSET) * (high > low ? (high - mean) / (high - low) : 0.5),
  ]);
  const [cx, cy] = points[points.length - 1];
  return h(
    "svg.trend",
    { viewBox: `0 0 ${TREND_WIDTH} ${TREND_HEIGHT}`, "aria-hidden": true },
    h("polyline", { points: points.join(" ") }),
    h("circle", { cx, cy, r: 2 }),
  );
}
