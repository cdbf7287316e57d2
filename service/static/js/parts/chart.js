// The race to the target, as a line for each player or team.

import { h } from "../html.js";
import { number, t } from "../words.js";
import { inkOf } from "./badges.js";
import { range } from "./controls.js";
import { runningTotals, teamsOf } from "./teams.js";

const [WIDTH, HEIGHT] = [360, 220];
const [LEFT, RIGHT, TOP, BOTTOM] = [36, 322, 14, 196];
const BADGE_RADIUS = 10;
const BADGE_OFFSET = 24;
const MOST_ROUND_LABELS = 10;
const LEAST_SCALE_POINTS = 10;

/** @param {import("../types.js").Game} game */
export function raceChart(game) {
  const races = teamsOf(game).map((team) => ({ team, totals: runningTotals(game, team) }));
  const everything = races.flatMap((race) => race.totals);
  const goal = game.rules.rounds ? Math.max(LEAST_SCALE_POINTS, ...everything) : game.target;
  const [low, high] = [Math.min(0, ...everything), Math.max(goal, ...everything)];
  const rounds = Math.max(game.rounds.length, game.rules.rounds || 0);
  /** @param {number} round */
  const x = (round) => LEFT + ((RIGHT - LEFT) * round) / rounds;
  /** @param {number} total */
  const y = (total) => BOTTOM - ((BOTTOM - TOP) * (total - low)) / (high - low);
  /** @param {number} total @param {string} kind */
  const level = (total, kind) => [
    h(`line.${kind}`, { x1: LEFT, x2: RIGHT, y1: y(total), y2: y(total) }),
    h("text.axis", { x: LEFT - 6, y: y(total), "text-anchor": "end" }, number(total)),
  ];
  const step = Math.ceil(rounds / MOST_ROUND_LABELS);
  const now = x(game.rounds.length);
  const ends = endsApart(races.map((race) => y(race.team.total)));
  return h(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t("sheet.chart-label") },
    [0, 1, 2].map((third) => level(Math.round((goal * third) / 3), "grid")),
    level(goal, game.rules.rounds ? "grid" : "target"),
    game.rules.rounds !== null &&
      h("line.target", { x1: x(game.rules.rounds), x2: x(game.rules.rounds), y1: TOP, y2: BOTTOM }),
    range(1, rounds)
      .filter((round) => round % step === 0)
      .map((round) => h("text.axis", { x: x(round), y: HEIGHT - 9, "text-anchor": "middle" }, round)),
    races.map(({ team, totals }, seat) =>
      h(
        "g",
        { style: inkOf(team) },
        h("polyline.race", { points: totals.map((total, round) => `${x(round)},${y(total)}`).join(" ") }),
        h("line.leader", { x1: now, y1: y(team.total), x2: now + BADGE_OFFSET, y2: ends[seat].y }),
        h("circle", { cx: now + BADGE_OFFSET, cy: ends[seat].y, r: ends[seat].radius }),
        h("text.initial", { x: now + BADGE_OFFSET, y: ends[seat].y }, team.label),
      ),
    ),
  );
}

/** Places for the badges, near the lines' ends but clear of each other. @param {number[]} heights */
function endsApart(heights) {
  const gap = Math.min(2 * BADGE_RADIUS + 1, (BOTTOM - TOP) / heights.length);
  const ends = heights.map((y) => ({ y, radius: (gap - 1) / 2 }));
  const downwards = [...ends].sort((a, b) => a.y - b.y);
  downwards.forEach((end, rank) => {
    end.y = Math.max(end.y, rank ? downwards[rank - 1].y + gap : -Infinity);
  });
  downwards.reverse().forEach((end, rank) => {
    end.y = Math.min(end.y, rank ? downwards[rank - 1].y - gap : BOTTOM);
  });
  return ends;
}
