// The big moments: "Blitz!", a round's points from the lowest up, and the winner.

import { COLOURS } from "../game.js";
import { h } from "../html.js";
import { badge, inkOf } from "../parts/badges.js";
import { range } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { isBlitz } from "../parts/teams.js";
import { mark, pointsRange, rangeNote, withRange } from "../provisional/marks.js";
import { number, signed, t } from "../words.js";
import { inOrderOfReveal, standings } from "./standings.js";

/** @import { BadgedPlayer } from "../parts/badges.js" */
/** @import { Game, Round } from "../types.js" */

const FALLING_CARDS = 48;
const PODIUM_STEPS = 3;
/** Its multiples spread evenly and never repeat, so the cards scatter without clumps. */
const GOLDEN_RATIO = 0.618034;

/** @param {BadgedPlayer} [caller] */
export function blitzCall(caller) {
  return h("div.blitz-call", h("b", t("voice.blitz")), caller && h("p", badge(caller), h("span.name", caller.name)));
}

/** @param {Round} round @param {BadgedPlayer[]} players */
export function roundReveal(round, players) {
  const lines = inOrderOfReveal(round).map((score, turn) => {
    const [player] = players.filter(({ name }) => name === score.name);
    return h(
      isBlitz(score) ? "li.blitzed" : "li",
      { style: { "--turn": turn } },
      badge(player),
      h("span.name", player.name),
      isBlitz(score) && h("small", t("voice.blitz")),
      rangeNote(pointsRange(score)),
      h("b", signed(score.points), mark(pointsRange(score))),
    );
  });
  return h(
    "section.reveal",
    { key: round.id },
    h("h2", t("round.title", { n: round.number })),
    h("ol", { style: { "--lines": lines.length } }, lines.reverse()),
  );
}

/** @param {Game} game */
export function celebration(game) {
  const teams = standings(game).sort((a, b) => a.row - b.row);
  /** @param {(typeof teams)[number]} team */
  const step = (team) =>
    h(
      `li.place-${team.row + 1}`,
      { style: { ...inkOf(team), "--rank": team.rank } },
      h("span.badges", team.players.map(badge)),
      h("span.name", team.name),
      h("b", number(team.total), mark(team.total_range)),
      rangeNote(team.total_range),
    );
  const others = teams
    .slice(PODIUM_STEPS)
    .map((team) => h("li", h("span.name", team.name), h("b", withRange(number(team.total), team.total_range))));
  return h(
    "section.celebration",
    h("div.falling", { "aria-hidden": true }, range(1, FALLING_CARDS).map(fallingCard)),
    h("h2", icon("trophy"), h("span", t("sheet.wins", { name: game.winner }))),
    h("ol.podium", teams.slice(0, PODIUM_STEPS).map(step)),
    others.length > 0 && h("ol.others", { start: PODIUM_STEPS + 1 }, others),
  );
}

/** @param {number} index */
function fallingCard(index) {
  const scatter = { "--x": (index * GOLDEN_RATIO) % 1, "--wait": index / FALLING_CARDS, "--spin": (index % 7) - 3 };
  return h(`span.face-${COLOURS[index % COLOURS.length]}`, { style: scatter }, (index % 10) + 1);
}
