// The totals, the leader first, and the winner's banner.

import { PRINTED_PLAYER } from "../game.js";
import { h } from "../html.js";
import { badge, inkOf } from "../parts/badges.js";
import { range } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { isBlitz, isNamedTeam, ranked, scoresOf, sumOfPoints } from "../parts/teams.js";
import { mark, pointsRange, rangeNote, withRange } from "../provisional/marks.js";
import { listed, number, signed, t } from "../words.js";

/** @typedef {import("../types.js").Game} Game */

const CONFETTI = 24;

/** @param {Game} game */
export function standings(game) {
  const teams = ranked(game);
  const last = game.rounds.at(-1);
  const goal = game.rules.rounds ? Math.max(1, teams[0].total) : game.target;
  const hasLeader = last && teams[1].rank !== 1;

  /** @param {import("../parts/teams.js").RankedTeam} team */
  function row(team) {
    const scores = last ? scoresOf(last, team) : [];
    const away = team.players.every((player) => player.status !== "playing");
    const notes = notesOn(team.players, isNamedTeam(team));
    return h(
      away ? "li.away" : "li",
      { key: team.name, style: { ...inkOf(team), "--share": Math.max(0, team.total) / goal } },
      h("span.place", badge(team), hasLeader && team.rank === 1 && icon("crown")),
      h(
        "span.who",
        h("span.name", team.name),
        scores.length > 0 &&
          h(
            scores.some(isBlitz) ? "span.gain.blitzed" : "span.gain",
            h("span.unseen", t("sheet.last-round")),
            signed(sumOfPoints(scores)),
            mark(scores.map(pointsRange).find(Boolean) ?? null),
          ),
      ),
      h("b.total", number(team.total), mark(team.total_range), rangeNote(team.total_range)),
      h("span.track", { "aria-hidden": true }),
      notes && h("small.notes", notes),
    );
  }

  return h("ol.panel.standings", { "aria-label": t("sheet.standings") }, teams.map(row));
}

/** What isn't as usual about each player. @param {import("../types.js").Player[]} players @param {boolean} named */
function notesOn(players, named) {
  const notes = players.map(({ name, status, head_start, next_blitz_pile: dealt, never_negative }) => {
    const own = [
      status !== "playing" && t(`status.${status}`),
      head_start && t("rules.head-start-is", { n: number(head_start) }),
      dealt !== PRINTED_PLAYER.blitz_pile && t("rules.blitz-pile-is", { n: dealt }),
      never_negative && t("rules.never-negative-is"),
    ].filter(Boolean);
    if (!named) return own.join(" · ");
    return own.length ? `${name} (${own.join(", ")})` : name;
  });
  return listed(notes);
}

/** @param {Game} game */
export function winnerBanner(game) {
  const teams = ranked(game);
  /** @param {number} at */
  const piece = (at) =>
    h("i", { style: { ...inkOf(teams[at % teams.length]), "--at": at / CONFETTI, "--lag": (at * 7) % 11 } });
  return h(
    "section.winner",
    h("span.winner-confetti", { "aria-hidden": true }, range(0, CONFETTI - 1).map(piece)),
    icon("trophy"),
    h("h2", t("sheet.wins", { name: game.winner })),
    h(
      "p",
      t("sheet.wins-with", { points: withRange(number(teams[0].total), teams[0].total_range), n: game.rounds.length }),
    ),
  );
}

/** How the game stands, in one sentence. @param {Game} game */
export function commentary(game) {
  const [first, second] = ranked(game);
  if (!game.rounds.length) return t("sheet.deal");
  if (game.undecided) return t("provisional.undecided");
  if (game.tied) return t("sheet.tie");
  const lead =
    second.rank === 1 ? t("sheet.level") : t("sheet.leads", { name: first.name, n: first.total - second.total });
  const toGo = game.rules.rounds
    ? t("sheet.rounds-to-go", { n: game.rules.rounds - game.rounds.length })
    : t("sheet.points-to-go", { n: game.target - first.total });
  return second.gone ? toGo : `${lead} ${toGo}`;
}
