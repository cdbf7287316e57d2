// The table of rounds.

import { h } from "../html.js";
import { roundLink } from "../navigation.js";
import { badge, withBadges } from "../parts/badges.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { Scroller } from "../parts/scroller.js";
import { isBlitz } from "../parts/teams.js";
import { mark, pointsRange, rangeNote, rangeText } from "../provisional/marks.js";
import { settle } from "../provisional/settling.js";
import { signed, t } from "../words.js";
import { removeRound } from "./removed.js";

/** @import { BadgedPlayer } from "../parts/badges.js" */
/** @import { Game, Round } from "../types.js" */

/** @param {Game} game */
export function roundTable(game) {
  const players = withBadges(game.players);
  const last = game.rounds[game.rounds.length - 1];
  /** @param {BadgedPlayer} player */
  const heading = (player) => h("th", { scope: "col" }, badge(player), h("small.name", player.name));

  /** @param {Round} round */
  function row(round) {
    const label = t("sheet.open", { n: round.number });
    const link = { href: roundLink(game, round), "aria-label": label };
    return h(
      "tr",
      { key: round.id },
      h(
        "th",
        { scope: "row" },
        h("a.button.small", link, round.number, icon(round.photos ? "image" : "edit")),
        game.unsaved.includes(round.id) && h("small.fault", t("sheet.unsaved")),
      ),
      players.map((player) => cell(game, round, player)),
    );
  }

  const table = h(
    "table.rounds",
    h("thead", h("tr", h("th", { scope: "col" }, h("span.unseen", t("sheet.round"))), players.map(heading))),
    h("tbody", game.rounds.map(row)),
  );
  return [
    h(Scroller, { label: t("sheet.rounds") }, table),
    h("p.hint", t("sheet.legend"), game.provisional.length > 0 && ` ${t("provisional.legend")}`),
    h(
      "button.button",
      { onClick: once(() => removeRound(game, last)) },
      icon("undo"),
      t("sheet.undo", { n: last.number }),
    ),
  ];
}

/** @param {Game} game @param {Round} round @param {BadgedPlayer} player */
function cell(game, round, { id, name }) {
  const score = round.scores.find((each) => each.name === name);
  if (!score) return h("td", "–");
  const counts = !score.points_only && h("small", `${score.centre} / ${score.blitz_left}`);
  const range = pointsRange(score);
  const points = h(isBlitz(score) ? "b.blitzed" : "b", signed(score.points), mark(range));
  if (!range) return h("td", points, counts);
  const asks = game.provisional.filter((each) => each.round === round.id && each.player === id);
  const label = t("provisional.open", { name, n: round.number, points: signed(score.points), range: rangeText(range) });
  const control = { "aria-label": label, onClick: once(() => settle(game, asks)) };
  return h("td", h("button.settle", control, points, rangeNote(range)), counts);
}
