// How long the game is, and the house rules.

import { call } from "../api.js";
import { h, redraw, whenChanged } from "../dom.js";
import { LARGEST_BLITZ_PILE, PRINTED_PLAYER, PRINTED_RULES } from "../game.js";
import { h as html } from "../html.js";
import { choices, once, Stepper, segments, tick } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { houseRules } from "../parts/rules.js";
import { t } from "../words.js";
import { faultIn, nameKey, taken } from "./seating.js";

/** @typedef {import("./seating.js").Setup} Setup */

// The limits of game/rules.py and game/games.py.
const TARGET = { min: 1, max: 10_000, step: 5 };
const ROUNDS = { min: 1, max: 1000 };
const BONUS = { min: 0, max: 100 };
const PENALTY = { min: 0, max: 10 };
const HEAD_START = { min: -1000, max: 1000, step: 5 };
const BLITZ_PILE = { min: 1, max: LARGEST_BLITZ_PILE };

const USUAL_ROUNDS = 6; // About as long as a game to 75.
const TEAM_NAMES = ["north", "south", "east", "west"];

/** A labelled Stepper that sets `owner[field]`. */
function setting(label, owner, field, bounds, changed, spoken = label) {
  const set = (value) => {
    owner[field] = value;
    changed();
  };
  return h(
    "div.setting",
    h("span", label),
    html(Stepper, { ...bounds, label: spoken, value: owner[field], onChange: set }),
  );
}

/** A tick box that sets `owner[field]`. */
function option(label, owner, field, changed, spoken) {
  const set = (value) => {
    owner[field] = value;
    changed();
  };
  return tick(label, owner[field], set, spoken);
}

/** @param {Setup} setup @param {() => void} changed */
export function lengthControls(setup, changed) {
  const element = h("div.stack");

  function draw() {
    const ends = ["target", "rounds"].map((end) => [end, t(`setup.by-${end}`)]);
    const choose = (end) => {
      setup.rules.rounds = end === "rounds" ? (setup.rules.rounds ?? USUAL_ROUNDS) : null;
      draw();
      changed();
    };
    redraw(
      element,
      segments(t("setup.length"), choices("end", ends, setup.rules.rounds ? "rounds" : "target", choose)),
      setup.rules.rounds
        ? setting(t("setup.rounds"), setup.rules, "rounds", ROUNDS, changed)
        : setting(t("setup.target"), setup, "target", TARGET, changed),
    );
  }

  return { element, draw };
}

/** @param {Setup} setup @param {import("../types.js").Game | undefined} stored @param {() => void} changed */
export function houseRulesPanel(setup, stored, changed) {
  const [summary, general, teams, each] = [h("small"), h("div.stack"), h("div.stack"), h("div.stack")];
  const drawEach = whenChanged(each);
  const players = () => taken(setup.players).filter((seat) => seat.status !== "left");
  /** @type {string[]} */
  let teamNames = [];
  let redraws = 0;

  function setTeamCount(count) {
    teamNames = TEAM_NAMES.slice(0, count).map((name) => t(`team.${name}`));
    for (const seat of setup.players) seat.team = null;
    fillTeams(players());
    drawAll();
  }

  /** While two fields hold one name, as they do on the way to a swap, the teams keep their last and the form waits. */
  function renameTeams() {
    const fields = /** @type {HTMLInputElement[]} */ ([...teams.querySelectorAll(".team-names input")]);
    const typed = fields.map((field) => field.value.trim());
    const keys = typed.map(nameKey);
    const isClear = (key) => key && keys.indexOf(key) === keys.lastIndexOf(key);
    for (const [at, field] of fields.entries()) field.setCustomValidity(isClear(keys[at]) ? "" : t("rules.team-twice"));
    if (!keys.every(isClear)) return;
    for (const seat of setup.players) seat.team &&= typed[teamNames.indexOf(seat.team)];
    teamNames = typed;
    changed();
  }

  /** @param {import("./seating.js").Seat[]} seats Those without a team join the smallest. */
  function fillTeams(seats) {
    const size = (name) => players().filter((seat) => seat.team === name).length;
    for (const seat of seats) seat.team ??= [...teamNames].sort((a, b) => size(a) - size(b))[0] ?? null;
  }

  const offerHandicap = once(async () => {
    const seats = players();
    const fault = faultIn(seats);
    if (fault) return notify(t(...fault));
    const headStarts = await call("POST", "/internal/handicap", { ...setup, players: seats, game: stored?.id });
    if (!headStarts.some(Boolean)) return notify(t("rules.no-handicap"));
    for (const [at, seat] of seats.entries()) seat.head_start = headStarts[at];
    drawAll();
  });

  function reset() {
    Object.assign(setup.rules, PRINTED_RULES, { rounds: setup.rules.rounds });
    for (const seat of setup.players) Object.assign(seat, PRINTED_PLAYER);
    draw();
  }

  /** @param {import("./seating.js").Seat} seat @param {number} at */
  function playerRules(seat, at) {
    const own = (key, field, bounds) => setting(t(key), seat, field, bounds, changed, `${t(key)}: ${seat.name}`);
    const join = (team) => {
      seat.team = team;
      changed();
    };
    const options = teamNames.map((name) => [name, h("span.name", name)]);
    return h(
      "div.player-rules",
      h("b.name", seat.name),
      own("rules.head-start", "head_start", HEAD_START),
      own("rules.blitz-pile", "blitz_pile", BLITZ_PILE),
      option(t("rules.never-negative"), seat, "never_negative", changed, `${t("rules.never-negative")}: ${seat.name}`),
      teamNames.length > 0 &&
        segments(`${t("rules.team")}: ${seat.name}`, choices(`team-${at}`, options, seat.team, join)),
    );
  }

  /** After any change, also one that was made elsewhere in the form. */
  function update() {
    fillTeams(players().filter((seat) => !seat.id));
    summary.textContent = houseRules(setup.rules, players()).join(" · ") || t("rules.printed");
    drawEach([players().map((seat) => [seat.name, setup.players.indexOf(seat)]), teamNames, redraws], () =>
      players().map(playerRules),
    );
  }

  function drawAll() {
    const counts = [0, 2, 3, 4].map((n) => [n, n || t("rules.no-teams")]);
    const nameField = (value, at) =>
      h("input", {
        value,
        maxlength: 60,
        required: true,
        "aria-label": t("rules.team-name", { n: at + 1 }),
        oninput: renameTeams,
      });
    redraw(
      general,
      setting(t("rules.bonus"), setup.rules, "blitz_bonus", BONUS, changed),
      setting(t("rules.penalty"), setup.rules, "left_penalty", PENALTY, changed),
      option(t("rules.winner-extra"), setup.rules, "winner_extra", changed),
    );
    redraw(
      teams,
      h(
        "div.setting",
        t("rules.teams"),
        segments(t("rules.teams"), choices("teams", counts, teamNames.length, setTeamCount)),
      ),
      teamNames.length > 0 && h("div.pair.team-names", teamNames.map(nameField)),
    );
    redraws += 1;
    changed();
  }

  function draw() {
    teamNames = [...new Set(setup.players.flatMap((seat) => seat.team ?? []))];
    drawAll();
  }

  const element = h(
    "details.panel.house-rules",
    h("summary", icon("rules"), h("span", h("b", t("rules.title")), summary), icon("next")),
    h(
      "div.stack",
      Boolean(stored?.rounds.length) && h("p.hint", t("rules.whole-game")),
      general,
      teams,
      h("button.button", { onclick: offerHandicap }, icon("chart"), t("rules.handicap")),
      each,
      h("button.link", { onclick: reset }, t("rules.reset")),
    ),
  );
  return { element, draw, update };
}
