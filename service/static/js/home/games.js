// The list of games.

import { h } from "../html.js";
import { gameLink } from "../navigation.js";
import { badge } from "../parts/badges.js";
import { roundToCorrect } from "../parts/corrections.js";
import { icon } from "../parts/icons.js";
import { ranked } from "../parts/teams.js";
import { mark } from "../provisional/marks.js";
import { number, t, when } from "../words.js";

/** @typedef {import("../types.js").Game} Game */

/** @param {Game[]} games @param {(() => unknown) | null} showMore */
export function gameList(games, showMore) {
  return h(
    "section.panel",
    h("h2", t("nav.games")),
    games.length ? h("ul.games", games.map(entry)) : h("p.hint", t("home.empty")),
    showMore && h("button.button", { onClick: showMore }, t("home.more")),
  );
}

/** @param {Game} game */
export function totalChips(game) {
  /** @param {import("../parts/teams.js").BadgedTeam} team */
  const chip = (team) =>
    h("span.chip", badge(team), h("span.name", team.name), h("b", number(team.total), mark(team.total_range)));
  return h("span.chips", ranked(game).map(chip));
}

/** @param {Game} game */
function state(game) {
  if (roundToCorrect(game)) return t("home.correction");
  if (game.undecided) return t("provisional.undecided");
  if (game.winner) return [icon("trophy"), t("home.won", { name: game.winner })];
  return t("home.round", { n: game.rounds.length + 1 });
}

/** @param {Game} game */
function entry(game) {
  const head = h(
    "span.game-head",
    h("b", state(game)),
    h("small", game.sample ? t("home.sample-game") : when(game.started_at)),
  );
  return h(
    "li",
    { key: game.id },
    h("a", { href: gameLink(game) }, h("span.game-facts", head, totalChips(game)), icon("next")),
  );
}
