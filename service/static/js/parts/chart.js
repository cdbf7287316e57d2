// The race to the target, as a line for each player.

import { svg } from "../dom.js";
import { number, t } from "../words.js";
import { inkOf } from "./badges.js";

const [WIDTH, HEIGHT] = [360, 220];
const [LEFT, RIGHT, TOP, BOTTOM] = [36, 322, 14, 196];
const BADGE_RADIUS = 10;
const MOST_ROUND_LABELS = 10;

export function raceChart(game, players) {
  const races = players.map((player) => ({ player, totals: runningTotals(game, player) }));
  const everything = races.flatMap((race) => race.totals);
  const [low, high] = [Math.min(...everything), Math.max(game.target, ...everything)];
  const x = (round) => LEFT + ((RIGHT - LEFT) * round) / game.rounds.length;
  const y = (total) => BOTTOM - ((BOTTOM - TOP) * (total - low)) / (high - low);
  const level = (total, kind) => [
    svg(`line.${kind}`, { x1: LEFT, x2: RIGHT, y1: y(total), y2: y(total) }),
    svg("text.axis", { x: LEFT - 6, y: y(total), "text-anchor": "end" }, number(total)),
  ];
  const step = Math.ceil(game.rounds.length / MOST_ROUND_LABELS);
  const ends = endsApart(races.map((race) => y(race.totals.at(-1))));
  return svg(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t("sheet.chart-label") },
    [0, 1, 2].map((third) => level(Math.round((game.target * third) / 3), "grid")),
    level(game.target, "target"),
    game.rounds
      .filter((round) => round.number % step === 0)
      .map((round) => svg("text.axis", { x: x(round.number), y: HEIGHT - 9, "text-anchor": "middle" }, round.number)),
    races.map(({ player, totals }, seat) =>
      svg(
        "g",
        inkOf(player),
        svg("polyline.race", { points: totals.map((total, round) => `${x(round)},${y(total)}`).join(" ") }),
        svg("line.leader", { x1: RIGHT, y1: y(totals.at(-1)), x2: RIGHT + 24, y2: ends[seat].y }),
        svg("circle", { cx: RIGHT + 24, cy: ends[seat].y, r: ends[seat].radius }),
        svg("text.initial", { x: RIGHT + 24, y: ends[seat].y }, player.label),
      ),
    ),
  );
}

function runningTotals(game, player) {
  const totals = [0];
  for (const round of game.rounds) {
    totals.push(totals.at(-1) + (round.scores.find((score) => score.name === player.name)?.points ?? 0));
  }
  return totals;
}

/** Places for the badges, near the lines' ends but clear of each other. */
function endsApart(heights) {
  const gap = Math.min(2 * BADGE_RADIUS + 1, (BOTTOM - TOP) / heights.length);
  const ends = heights.map((y) => ({ y, radius: (gap - 1) / 2 }));
  const downwards = [...ends].sort((a, b) => a.y - b.y);
  downwards.forEach((end, rank) => {
    end.y = Math.max(end.y, (downwards[rank - 1]?.y ?? -Infinity) + gap);
  });
  downwards.reverse().forEach((end, rank) => {
    end.y = Math.min(end.y, (downwards[rank - 1]?.y ?? BOTTOM + gap) - gap);
  });
  return ends;
}
