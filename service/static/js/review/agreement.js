// How well watching the arms agreed with the backs in one round.

import { h, whenChanged } from "../dom.js";
import { badge } from "../parts/badges.js";
import { t } from "../words.js";
import { valueIn } from "./cells.js";
import { countedPlays, photosOf } from "./counts.js";

/** @param {import("./round.js").OpenRound} round */
export function agreementPanel(round) {
  const { draft } = round;
  const element = h("section.panel.agreement");
  const draw = whenChanged(element);

  function update() {
    const { review } = draft;
    element.hidden = !photosOf(review, "watched").length || !photosOf(review, "backs").length;
    if (element.hidden) return;
    const seen = countedPlays(review).filter((play) => !play.answered);
    const rows = round.players.map((player) => ({
      player,
      arms: seen.filter((play) => play.player === player.id).length,
      backs: valueIn(round.sheet.rows, { player: player.id, part: "centre" }) ?? 0,
    }));
    const agreed = rows.reduce((sum, { arms, backs }) => sum + Math.min(arms, backs), 0);
    const cards = rows.reduce((sum, { backs }) => sum + backs, 0);
    draw(rows, () => [h("h2", t("agree.title")), h("p", t("agree.round", { agreed, cards })), comparison(rows)]);
  }

  return { element, update };
}

function comparison(rows) {
  const line = (part) =>
    h(
      "tr",
      h("th", { scope: "row" }, t(`agree.${part}`)),
      rows.map((row) => h(part === "arms" && row.arms !== row.backs ? "td.fault" : "td", row[part])),
    );
  const heads = rows.map(({ player }) => h("th", { scope: "col" }, badge(player), h("span.unseen", player.name)));
  return h(
    "div.scroller",
    { tabindex: 0, role: "group", "aria-label": t("agree.title") },
    h("table", h("thead", h("tr", h("td"), heads)), h("tbody", line("arms"), line("backs"))),
  );
}
