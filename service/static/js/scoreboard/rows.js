// A row for each player or team. Rows stay in the page, so that they can be seen to change places.

import { h, whenChanged } from "../dom.js";
import { badge, inkOf } from "../parts/badges.js";
import { mark, pointsRange, rangeNote } from "../provisional/marks.js";
import { number, signed, t } from "../words.js";
import { standings } from "./standings.js";

export function boardRows() {
  const element = h("div.board-rows", { role: "list", "aria-label": t("sheet.standings") });
  const drawList = whenChanged(element);
  let rows = [];

  function update(game, scene) {
    const teams = standings(game);
    const names = teams.map((team) => team.name);
    drawList(names, () => {
      rows = teams.map(teamRow);
      return rows.map((row) => row.element);
    });
    // Without a target to race to, the leader's bar is the full one.
    const goal = game.rules.rounds ? Math.max(1, ...teams.map((team) => team.total)) : game.target;
    element.style.setProperty("--rows", String(teams.length));
    element.style.setProperty("--members", String(Math.max(...teams.map((team) => team.players.length))));
    for (const [index, team] of teams.entries()) rows[index].update(team, goal, game, scene);
  }

  return { element, update };
}

function teamRow() {
  const [rank, who, round, total] = [h("span.rank"), h("div.who"), h("div.this-round"), h("b.total")];
  const element = h("div.board-row", { role: "listitem" }, rank, who, round, total, h("span.track"));
  const [drawWho, drawRound, drawTotal] = [who, round, total].map(whenChanged);

  function update(team, goal, game, scene) {
    const [first] = team.players;
    const isTeam = team.players.length > 1 || first.name !== team.name;
    const style = { ...inkOf(team), "--row": team.row, "--share": Math.max(0, team.total) / goal };
    for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
    element.classList.toggle("ahead", team.rank === 1 && game.rounds.length > 0);
    element.classList.toggle("away", !team.players.some((player) => player.status === "playing"));
    rank.textContent = game.rounds.length ? team.rank : "";
    const range = team.total_range;
    total.classList.toggle("marked", Boolean(range));
    drawTotal([team.total, range], () => [number(team.total), mark(range), rangeNote(range)]);
    const members = team.players.map(({ name, label, ink }) => [name, label, ink]);
    drawWho([members, isTeam, first.status, first.head_start], () => [
      h("span.badges", team.players.map(badge)),
      h("span.names", h("span.name", team.name), h("small.name", isTeam ? teamNote(team) : playerNote(first))),
    ]);
    const isLive = Boolean(scene && scene.under_way);
    const numbers = team.players.map((player) => (isLive ? liveNumbers(player, scene) : lastPoints(player, game)));
    drawRound([numbers, members], () =>
      numbers.map((each, seat) => each && h("p", isTeam && badge(team.players[seat]), numberChips(each))),
    );
  }

  return { element, update };
}

const teamNote = (team) => team.players.map((player) => player.name).join(" · ");

function playerNote(player) {
  if (player.status !== "playing") return t(`status.${player.status}`);
  return player.head_start ? t("board.head-start", { points: signed(player.head_start) }) : "";
}

/** `points` is null during the play, and undefined for a player whose Blitz cards left aren't known. */
function liveNumbers({ id }, scene) {
  if (!(id in scene.counts)) return null;
  const [ticked, points] = [
    scene.stacks && scene.stacks.clear.includes(id),
    scene.step === "play" ? null : scene.points[id],
  ];
  return { centre: scene.counts[id], ticked, left: scene.left[id], points };
}

function lastPoints(player, game) {
  const [last] = game.rounds.slice(-1);
  const score = last && last.scores.find(({ name }) => name === player.name);
  return score ? { points: score.points, range: pointsRange(score) } : null;
}

function numberChips({ centre, ticked = false, left, points, range = null }) {
  const chip = (look, key, value) => h(`span.count${look}`, h("b", value), h("small", t(key)));
  return [
    centre !== undefined && chip(ticked ? ".centre.ticked" : ".centre", ticked ? "board.read" : "board.centre", centre),
    centre !== undefined && chip(left === 0 ? ".left.out" : ".left", "board.left", Number.isInteger(left) ? left : "?"),
    points !== null && h("span.gain", points !== undefined && signed(points), mark(range)),
  ];
}
