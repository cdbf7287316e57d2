// The running numbers beside the video.

import { h } from "../dom.js";
import { badge } from "../parts/badges.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";

/** A pressing alert is one that the players can act on at once. */
const ALERT_LOOKS = { misplay: ".bad.pressing", bunched: ".pressing" };

export function playerCounts(players, scene) {
  const unknown = scene.cards - players.reduce((sum, player) => sum + (scene.counts[player.id] ?? 0), 0);
  const row = (mark, name, count) => h("li", mark, h("span.name", name), h("b", count));
  return h(
    "ul.tallies",
    players.map((player) => row(badge(player), player.name, scene.counts[player.id] ?? 0)),
    unknown > 0 && row(h("span.badge.nobody", { "aria-hidden": true }, "?"), t("video.unknown"), unknown),
  );
}

/** `text` says how many cards there are. With a total, a bar shows how many of it they make. */
export function progress(text, cards, total) {
  const state = total === null || cards < total ? "" : cards === total ? ".full" : ".over";
  return h(
    `div.tally${state}`,
    h("p", state && icon(cards === total ? "check" : "warning"), text),
    total > 0 && h("div.bar", { "aria-hidden": true, "--share": Math.min(1, cards / total) }),
  );
}

export const alertCodes = (scene) => [...new Set(scene.alerts.map((alert) => alert.code))];

export const alertBanners = (scene) =>
  alertCodes(scene).map((code) => h(`p.banner${ALERT_LOOKS[code] ?? ""}`, icon("warning"), t(`alert.${code}`)));
