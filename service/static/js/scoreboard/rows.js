// A row for each player or team. Rows keep their order in the page, so that they can be seen to change places.

import { classes, h } from "../html.js";
import { badge, inkOf } from "../parts/badges.js";
import { isNamedTeam } from "../parts/teams.js";
import { mark, pointsRange, rangeNote } from "../provisional/marks.js";
import { number, signed, t } from "../words.js";
import { shareSize } from "./room.js";
import { standings } from "./standings.js";

/** @import { Game, Player } from "../types.js" */
/** @import { Filmed, Scene } from "../video/filmed.js" */

/** @param {Filmed} filmed */
export function boardRows({ game, scene }) {
  const teams = standings(game);
  // Without a target to race to, the leader's bar is the full one.
  const goal = game.rules.rounds ? Math.max(1, ...teams.map((team) => team.total)) : game.target;
  const hasBegun = game.rounds.length > 0;

  /** @param {(typeof teams)[number]} team */
  function row(team) {
    const [{ players, total_range: range }, isTeam] = [team, isNamedTeam(team)];
    const note = isTeam ? players.map((player) => player.name).join(" · ") : playerNote(players[0]);
    const numbers = players.map((player) => {
      const chips = scene && scene.under_way ? liveNumbers(player, scene) : lastPoints(player, game);
      return chips && h("p", isTeam && badge(player), chips);
    });
    return h(
      "div.board-row",
      {
        key: team.name,
        role: "listitem",
        class: classes({
          ahead: team.rank === 1 && hasBegun,
          away: players.every(({ status }) => status !== "playing"),
        }),
        style: { ...inkOf(team), "--row": team.row, "--share": Math.max(0, team.total) / goal },
      },
      h("span.rank", hasBegun && team.rank),
      h(
        "div.who",
        h("span.badges", players.map(badge)),
        h("span.names", h("span.name", team.name), h("small.name", note)),
      ),
      h("div.this-round", numbers),
      h("b.total", { class: classes({ marked: range }) }, number(team.total), mark(range), rangeNote(range)),
      h("span.track"),
    );
  }

  const style = { "--rows": teams.length, "--members": Math.max(...teams.map((team) => team.players.length)) };
  return h(
    "div.board-rows",
    { ref: shareSize, role: "list", "aria-label": t("sheet.standings"), style },
    teams.map(row),
  );
}

/** @param {Player} player */
function playerNote(player) {
  if (player.status !== "playing") return t(`status.${player.status}`);
  return player.head_start ? t("board.head-start", { points: signed(player.head_start) }) : null;
}

/** After the play, points are known once the player's Blitz cards left are. @param {Player} player @param {Scene} scene */
function liveNumbers({ id }, scene) {
  if (!(id in scene.counts)) return null;
  const [ticked, left] = [scene.stacks && scene.stacks.clear.includes(id), scene.left[id]];
  /** @type {(look: Record<string, unknown>, key: string, value: number | string) => import("../html.js").Content} */
  const chip = (look, key, value) => h("span.count", { class: classes(look) }, h("b", value), h("small", t(key)));
  return [
    chip({ centre: true, ticked }, ticked ? "board.read" : "board.centre", scene.counts[id]),
    chip({ left: true, out: left === 0 }, "board.left", id in scene.left ? left : "?"),
    scene.step !== "play" && h("span.gain", id in scene.points && signed(scene.points[id])),
  ];
}

/** @param {Player} player @param {Game} game */
function lastPoints(player, game) {
  const [last] = game.rounds.slice(-1);
  const score = last && last.scores.find(({ name }) => name === player.name);
  return score && h("span.gain", signed(score.points), mark(pointsRange(score)));
}
