// A game's result as a picture for a group chat.

import { settledWinner } from "../parts/corrections.js";
import { gameTitle, houseRules } from "../parts/rules.js";
import { ranked, runningTotals } from "../parts/teams.js";
import { rangeText } from "../provisional/marks.js";
import { listed, number, t, when } from "../words.js";

// In pixels. Chat apps show a picture this wide without scaling it up.
const WIDTH = 1080;
const MARGIN = 72;
const HEAD = 330;
const ROW = 132;
const RACE = 340;
const FOOT = 110;

const [FELT, LIGHT_FELT, GOLD, PAPER, DARK, PALE] = ["#17463a", "#27715b", "#f5c02e", "#fffdf9", "#22201b", "#cfe3da"];

/** @param {import("../types.js").Game} game @param {string} headline @returns {Promise<Blob | null>} */
export function resultPicture(game, headline) {
  const teams = ranked(game);
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [WIDTH, HEAD + ROW * teams.length + RACE + FOOT];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const family = getComputedStyle(document.body).fontFamily;

  /**
   * A text that is too wide is set smaller.
   * @param {string} text @param {number} x @param {number} y @param {number} size @param {string} colour
   */
  function write(text, x, y, size, colour, align = "left", most = WIDTH - 2 * MARGIN) {
    pen.font = `700 ${size}px ${family}`;
    pen.font = `700 ${size * Math.min(1, most / pen.measureText(text).width)}px ${family}`;
    Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" }).fillText(text, x, y);
  }

  /** @param {string | CanvasGradient} colour @param {...number} shape */
  function fill(colour, ...shape) {
    const [x, y, width, height, radius] = shape;
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect(x, y, width, height, radius);
    pen.fill();
  }

  const felt = pen.createRadialGradient(WIDTH / 2, 0, 0, WIDTH / 2, 0, WIDTH);
  felt.addColorStop(0, LIGHT_FELT);
  felt.addColorStop(1, FELT);
  fill(felt, 0, 0, WIDTH, canvas.height, 0);
  write(when(game.started_at), WIDTH / 2, 72, 34, PALE, "center");
  write(headline, WIDTH / 2, 168, 104, GOLD, "center");
  write([gameTitle(game), ...houseRules(game.rules, game.players)].join(" · "), WIDTH / 2, 264, 38, PAPER, "center");

  for (const [at, team] of teams.entries()) {
    const [top, middle] = [HEAD + ROW * at, HEAD + ROW * at + 58];
    const members = team.players[0].name === team.name ? "" : listed(team.players.map((player) => player.name));
    fill(team.name === settledWinner(game) ? GOLD : PAPER, MARGIN, top, WIDTH - 2 * MARGIN, 116, 28);
    fill(PAPER, MARGIN + 14, top + 12, 92, 92, 46);
    fill(team.ink, MARGIN + 20, top + 18, 80, 80, 40);
    write(team.label, MARGIN + 60, middle + 2, 40, team.onInk, "center", 64);
    write(team.name, MARGIN + 128, members ? middle - 16 : middle + 2, 54, DARK, "left", 560);
    if (members) write(members, MARGIN + 128, middle + 32, 28, DARK, "left", 560);
    const [right, range] = [WIDTH - MARGIN - 32, team.total_range];
    if (range) {
      write(`${number(team.total)}?`, right, middle - 12, 66, DARK, "right", 200);
      write(rangeText(range), right, middle + 36, 28, DARK, "right", 200);
    } else write(number(team.total), right, middle + 4, 76, DARK, "right", 200);
  }

  const top = HEAD + ROW * teams.length + 12;
  fill(PAPER, MARGIN, top, WIDTH - 2 * MARGIN, RACE - 12, 28);
  drawRace(pen, game, teams, [MARGIN + 44, top + 40, WIDTH - 2 * MARGIN - 88, RACE - 92]);
  const footer = [t("share.footer", { n: game.rounds.length }), game.provisional.length && t("provisional.footer")];
  write(footer.filter(Boolean).join(" · "), WIDTH / 2, canvas.height - FOOT / 2, 32, PALE, "center");
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

/**
 * @param {CanvasRenderingContext2D} pen @param {import("../types.js").Game} game
 * @param {import("../parts/teams.js").BadgedTeam[]} teams @param {number[]} box
 */
function drawRace(pen, game, teams, [left, top, width, height]) {
  const races = teams.map((team) => ({ ink: team.ink, totals: runningTotals(game, team) }));
  const everything = races.flatMap((race) => race.totals);
  const [low, high] = [Math.min(0, ...everything), Math.max(1, ...everything)];
  // The winner's line comes last, and so lies on top.
  for (const { ink, totals } of races.reverse()) {
    Object.assign(pen, { strokeStyle: ink, lineWidth: 10, lineCap: "round", lineJoin: "round" }).beginPath();
    for (const [round, total] of totals.entries()) {
      pen.lineTo(left + (width * round) / game.rounds.length, top + (height * (high - total)) / (high - low));
    }
    pen.stroke();
  }
}
