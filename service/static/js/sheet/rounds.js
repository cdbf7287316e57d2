// The table of rounds.

import { h } from "../dom.js";
import { roundLink } from "../navigation.js";
import { badge } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { scroller } from "../parts/scroller.js";
import { isBlitz } from "../parts/teams.js";
import { signed, t } from "../words.js";
import { removeRound } from "./removed.js";

/** @param {import("../types.js").Game} game @param {any[]} players As `withBadges` gives them. */
export function roundTable(game, players) {
  const last = game.rounds[game.rounds.length - 1];
  const heading = (player) => h("th", { scope: "col" }, badge(player), h("small.name", player.name));

  /** @param {import("../types.js").Round} round */
  function row(round) {
    const label = t("sheet.open", { n: round.number });
    const link = { href: roundLink(game, round), "aria-label": label, "data-key": round.id };
    return h(
      "tr",
      h(
        "th",
        { scope: "row" },
        h("a.button.small", link, round.number, icon(round.photos ? "image" : "edit")),
        game.unsaved.includes(round.id) && h("small.fault", t("sheet.unsaved")),
      ),
      players.map((player) => cell(round.scores.find((score) => score.name === player.name))),
    );
  }

  const table = h(
    "table.rounds",
    h("thead", h("tr", h("th", { scope: "col" }, h("span.unseen", t("sheet.round"))), players.map(heading))),
    h("tbody", game.rounds.map(row)),
  );
  return [
    scroller(t("sheet.rounds"), table),
    h("p.hint", t("sheet.legend")),
    h(
      "button.button",
      { "data-key": "undo", onclick: once(() => removeRound(game, last)) },
      icon("undo"),
      t("sheet.undo", { n: last.number }),
    ),
  ];
}

/** @param {import("../types.js").Score | undefined} score */
function cell(score) {
  if (!score) return h("td", "–");
  const counts = !score.points_only && h("small", `${score.centre} / ${score.blitz_left}`);
  return h("td", h(isBlitz(score) ? "b.blitzed" : "b", signed(score.points)), counts);
}
