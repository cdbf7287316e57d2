// How long the game is, and the house rules.

import { call } from "../api.js";
import { LARGEST_BLITZ_PILE, PRINTED_PLAYER, PRINTED_RULES } from "../game.js";
import { h } from "../html.js";
import { choices, once, Stepper, segments, tick } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { houseRules } from "../parts/rules.js";
import { t } from "../words.js";
import { atTheTable } from "./form.js";
import { faultIn, LONGEST_NAME_CHARS } from "./seating.js";

/** @import { Game, Rules } from "../types.js" */
/** @import { SetupForm } from "./form.js" */
/** @import { Seat } from "./seating.js" */

// The limits of game/rules.py and game/games.py.
const TARGET = { min: 1, max: 10_000, step: 5 };
const ROUNDS = { min: 1, max: 1000 };
const BONUS = { min: 0, max: 100 };
const PENALTY = { min: 0, max: 10 };
const HEAD_START = { min: -1000, max: 1000, step: 5 };
const BLITZ_PILE = { min: 1, max: LARGEST_BLITZ_PILE };

const USUAL_ROUNDS = 6; // About as long as a game to 75.
const TEAM_NAMES = ["north", "south", "east", "west"];

/**
 * @param {string} key Of its label. @param {number} value @param {{min: number, max: number}} bounds
 * @param {(value: number) => void} onChange @param {string} [owner]
 */
function setting(key, value, bounds, onChange, owner) {
  const label = owner === undefined ? t(key) : `${t(key)}: ${owner}`;
  return h("div.setting", { key }, h("span", t(key)), h(Stepper, { ...bounds, label, value, onChange }));
}

/** @param {SetupForm} form @param {Partial<Rules>} changes */
const setRules = (form, changes) => form.edit((setup) => Object.assign(setup.rules, changes));

/** @param {SetupForm} form */
export function lengthControls(form) {
  const { target, rules } = form.setup.value;
  const ends = choices(
    "end",
    ["target", "rounds"].map((end) => [end, t(`setup.by-${end}`)]),
    rules.rounds ? "rounds" : "target",
    (end) => setRules(form, { rounds: end === "rounds" ? (rules.rounds ?? USUAL_ROUNDS) : null }),
  );
  return h(
    "div.stack",
    segments(t("setup.length"), ends),
    rules.rounds
      ? setting("setup.rounds", rules.rounds, ROUNDS, (rounds) => setRules(form, { rounds }))
      : setting("setup.target", target, TARGET, (target) => form.edit((setup) => Object.assign(setup, { target }))),
  );
}

/** @param {SetupForm} form @param {Game} [stored] The game, if it has begun. */
export function houseRulesPanel(form, stored) {
  const setup = form.setup.value;
  const [{ rules }, seats] = [setup, atTheTable(setup)];

  async function offerHandicap() {
    const fault = faultIn(seats);
    if (fault) return notify(t(...fault));
    /** @type {number[]} */
    const headStarts = await call("POST", "/internal/handicap", { ...setup, players: seats, game: stored?.id });
    if (!headStarts.some(Boolean)) return notify(t("rules.no-handicap"));
    form.edit(({ players }) => {
      for (const [at, { name }] of seats.entries()) {
        for (const seat of players) if (seat.name === name) seat.head_start = headStarts[at];
      }
    });
  }

  const reset = () =>
    form.replace({
      ...setup,
      rules: { ...PRINTED_RULES, rounds: rules.rounds },
      players: setup.players.map((seat) => ({ ...seat, ...PRINTED_PLAYER })),
    });
  const summary = houseRules(rules, seats).join(" · ") || t("rules.printed");
  return h(
    "details.panel.house-rules",
    // The browser can't point at a wrong number that is folded away.
    { onInvalidCapture: (event) => event.currentTarget.toggleAttribute("open", true) },
    h("summary", icon("rules"), h("span", h("b", t("rules.title")), h("small", summary)), icon("next")),
    h(
      "div.stack",
      Boolean(stored?.rounds.length) && h("p.hint", t("rules.whole-game")),
      h(
        "div.stack",
        setting("rules.bonus", rules.blitz_bonus, BONUS, (blitz_bonus) => setRules(form, { blitz_bonus })),
        setting("rules.penalty", rules.left_penalty, PENALTY, (left_penalty) => setRules(form, { left_penalty })),
        tick(t("rules.winner-extra"), rules.winner_extra, (winner_extra) => setRules(form, { winner_extra })),
      ),
      teamControls(form),
      h("button.button", { onClick: once(offerHandicap) }, icon("chart"), t("rules.handicap")),
      h(
        "div.stack",
        seats.map((seat) => playerRules(form, seat, setup.players.indexOf(seat))),
      ),
      h("button.link", { onClick: reset }, t("rules.reset")),
    ),
  );
}

/** @param {SetupForm} form */
function teamControls(form) {
  const typed = form.typedTeams.value;
  const counts = choices(
    "teams",
    [0, 2, 3, 4].map((n) => [n, n || t("rules.no-teams")]),
    typed.length,
    (count) => form.setTeams(TEAM_NAMES.slice(0, count).map((name) => t(`team.${name}`))),
  );
  /** @param {string} value @param {number} at */
  const nameField = (value, at) =>
    h("input", {
      ref: (field) => field?.setCustomValidity(form.isTeamClear(at) ? "" : t("rules.team-twice")),
      value,
      maxlength: LONGEST_NAME_CHARS,
      required: true,
      "aria-label": t("rules.team-name", { n: at + 1 }),
      onInput: (event) => form.typeTeam(at, event.currentTarget.value),
    });
  return h(
    "div.stack",
    h("div.setting", t("rules.teams"), segments(t("rules.teams"), counts)),
    typed.length > 0 && h("div.pair.team-names", typed.map(nameField)),
  );
}

/** @param {SetupForm} form @param {Seat} seat @param {number} at */
function playerRules(form, { name, head_start, blitz_pile, never_negative, team }, at) {
  const teams = choices(
    `team-${at}`,
    form.teams.value.map((each) => [each, h("span.name", each)]),
    team,
    (team) => form.editSeat(at, { team }),
  );
  const never = t("rules.never-negative");
  return h(
    "div.player-rules",
    { key: at },
    h("b.name", name),
    setting("rules.head-start", head_start, HEAD_START, (head_start) => form.editSeat(at, { head_start }), name),
    setting("rules.blitz-pile", blitz_pile, BLITZ_PILE, (blitz_pile) => form.editSeat(at, { blitz_pile }), name),
    tick(never, never_negative, (never_negative) => form.editSeat(at, { never_negative }), `${never}: ${name}`),
    teams.length > 0 && segments(`${t("rules.team")}: ${name}`, teams),
  );
}
