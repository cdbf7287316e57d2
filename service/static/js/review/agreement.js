// How well watching the arms agreed with the backs in one round.

import { h } from "../html.js";
import { badge } from "../parts/badges.js";
import { t } from "../words.js";
import { valueIn } from "./cells.js";
import { countedPlays, photosOf } from "./counts.js";

/** @param {import("./round.js").OpenRound} round */
export function agreementPanel({ draft: { review }, players, sheet }) {
  if (!photosOf(review, "watched").length || !photosOf(review, "backs").length) return null;
  const seen = countedPlays(review).filter((play) => !play.answered);
  const rows = players.map(({ id }) => ({
    arms: seen.filter((play) => play.player === id).length,
    backs: valueIn(sheet.rows, { player: id, part: "centre" }) ?? 0,
  }));
  const agreed = rows.reduce((sum, { arms, backs }) => sum + Math.min(arms, backs), 0);
  const cards = rows.reduce((sum, { backs }) => sum + backs, 0);
  const heads = players.map((player) => h("th", { scope: "col" }, badge(player), h("span.unseen", player.name)));
  /** @param {"arms" | "backs"} part */
  const line = (part) =>
    h(
      "tr",
      h("th", { scope: "row" }, t(`agree.${part}`)),
      rows.map((row) => h(part === "arms" && row.arms !== row.backs ? "td.fault" : "td", row[part])),
    );
  return h(
    "section.panel.agreement",
    h("h2", t("agree.title")),
    h("p", t("agree.round", { agreed, cards })),
    h(
      "div.scroller",
      { tabindex: 0, role: "group", "aria-label": t("agree.title") },
      h("table", h("thead", h("tr", h("td"), heads)), h("tbody", line("arms"), line("backs"))),
    ),
  );
}
