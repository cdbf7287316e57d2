// Who plays, with which deck, and by which rules: for a new game, or between rounds.

import { call, get, Refusal } from "../api.js";
import { h, redraw } from "../dom.js";
import { PRINTED_RULES } from "../game.js";
import { gameLink, moveOn } from "../navigation.js";
import { choices, once, segments, titleBar } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { addSeat, playersPanel } from "../setup/players.js";
import { houseRulesPanel, lengthControls } from "../setup/rules.js";
import { faultIn, freeDeck, taken } from "../setup/seating.js";
import { keepSetup, keptSetup, startGame } from "../setup/starting.js";
import { errorText, t } from "../words.js";

/** @typedef {import("../setup/seating.js").Setup} Setup */

const FIRST_SEATS = 4; // One pack.

async function loadOptions() {
  const [about, decks, regulars] = await Promise.all(
    ["about", "decks", "regulars"].map((part) => get(`/internal/${part}`)),
  );
  return { presets: about.presets, mostPlayers: about.most_players, decks, regulars };
}

/** @type {import("../navigation.js").Screen} */
export async function newGameScreen() {
  const options = await loadOptions();
  const [{ name: preset, target }] = options.presets;
  /** @type {Setup} */
  const setup = keptSetup() ?? { preset, target, rules: { ...PRINTED_RULES }, players: [] };
  if (!setup.players.length) while (setup.players.length < FIRST_SEATS) addSeat(setup, options.decks);

  function setPreset(name) {
    if (name === setup.preset) return;
    Object.assign(setup, { preset: name, target: options.presets.find((each) => each.name === name).target });
    for (const seat of setup.players) seat.deck = null;
    for (const seat of setup.players) seat.deck = freeDeck(setup.players, options.decks, name);
    form.draw();
  }

  const presets = options.presets.map((each) => [each.name, t(`preset.${each.name}`)]);
  const form = setupForm(setup, options, {
    label: t("setup.start"),
    submit: async (chosen) => moveOn(await startGame(chosen)),
    changed: () => keepSetup(setup),
    presets: segments(t("setup.game"), choices("preset", presets, setup.preset, setPreset)),
  });
  return h("div", titleBar(t("home.new"), "#/", t("nav.games")), form.element);
}

/** @type {import("../navigation.js").Screen} */
export async function playersScreen(_signal, gameId) {
  const path = `/internal/games/${gameId}`;
  let [options, was] = await Promise.all([loadOptions(), get(path)]);
  const setupOf = ({ preset, target, rules, players }) => structuredClone({ preset, target, rules, players });
  const setup = setupOf(was);

  async function submit(now) {
    try {
      await call("PUT", `${path}/setup`, { was: setupOf(was), now });
    } catch (error) {
      if (error instanceof Refusal && error.code === "changed-elsewhere") {
        was = await get(path);
        Object.assign(setup, setupOf(was));
        form.draw();
      }
      throw error;
    }
    moveOn(gameLink(was));
  }

  const form = setupForm(setup, options, { label: t("save"), submit, stored: was });
  return h("div", titleBar(t("setup.players-title"), gameLink(was), t("nav.sheet")), form.element);
}

/**
 * @param {Setup} setup It is changed in place.
 * @param {import("../setup/players.js").Options} options
 * @param {{label: string, submit: (setup: Setup) => Promise<void>, changed?: () => void, presets?: import("../html.js").Content,
 *   stored?: import("../types.js").Game}} use
 */
function setupForm(setup, options, { label, submit, changed, presets, stored }) {
  const fault = h("div", { role: "alert" });
  const update = () => {
    rules.update();
    redraw(fault);
    changed?.();
  };
  const players = playersPanel(setup, options, update, stored);
  const length = lengthControls(setup, update);
  const rules = houseRulesPanel(setup, stored, update);

  const onsubmit = once(async () => {
    const chosen = { ...setup, players: taken(setup.players) };
    const found = faultIn(
      chosen.players,
      stored?.players.map((player) => player.name),
    );
    const problem = found ? t(...found) : await submit(chosen).then(() => null, errorText);
    redraw(fault, problem && h("p.banner.bad", icon("warning"), problem));
    if (problem) fault.scrollIntoView({ block: "center" });
  });

  /** Only the last name's Enter starts the game. In any other field it would cut the set-up short. */
  function onkeydown(event) {
    if (event.key === "Enter" && event.target.matches("input:not([enterkeyhint])")) event.preventDefault();
  }

  function draw() {
    for (const part of [rules, players, length]) part.draw();
  }

  const element = h(
    "form.columns",
    { onsubmit, onkeydown },
    h("div.column", players.element, fault),
    h("div.column", h("section.panel", presets, length.element), rules.element),
    h("div.action-bar", h("div", h("button.button.primary.large.wide", { type: "submit" }, label))),
  );
  // The browser can't point at a wrong number that is folded away.
  rules.element.addEventListener("invalid", () => rules.element.toggleAttribute("open", true), { capture: true });
  draw();
  return { element, draw };
}
