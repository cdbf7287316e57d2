// Who plays, with which deck, and by which rules: for a new game, or between rounds.

import { call, get, Refusal } from "../api.js";
import { PRINTED_RULES } from "../game.js";
import { h } from "../html.js";
import { gameLink, moveOn } from "../navigation.js";
import { choices, once, segments, titleBar } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { SetupForm } from "../setup/form.js";
import { addSeat, PlayersPanel } from "../setup/players.js";
import { houseRulesPanel, lengthControls } from "../setup/rules.js";
import { faultIn, freeDeck, taken } from "../setup/seating.js";
import { keepSetup, keptSetup, startGame } from "../setup/starting.js";
import { signal, useLayoutEffect, useRef, useSignalEffect } from "../vendor/preact.js";
import { errorText, t } from "../words.js";

/** @import { Content } from "../html.js" */
/** @import { Screen } from "../navigation.js" */
/** @import { Options } from "../setup/players.js" */
/** @import { Setup } from "../setup/seating.js" */
/** @import { About, Game } from "../types.js" */

const FIRST_SEATS = 4; // One pack.

/** @returns {Promise<Options & {presets: About["presets"]}>} */
async function loadOptions() {
  const [about, decks, regulars] = await Promise.all(
    ["about", "decks", "regulars"].map((part) => get(`/internal/${part}`)),
  );
  return { presets: about.presets, decks, regulars };
}

/** @type {Screen} */
export async function newGameScreen() {
  const options = await loadOptions();
  const [{ name: preset, target }] = options.presets;
  /** @type {Setup} */
  const first = keptSetup() ?? { preset, target, rules: PRINTED_RULES, players: [] };
  if (!first.players.length) while (first.players.length < FIRST_SEATS) addSeat(first, options.decks);
  const form = new SetupForm(first);

  /** @param {string} name */
  function setPreset(name) {
    if (name === form.setup.value.preset) return;
    form.edit((setup) => {
      Object.assign(setup, { preset: name, target: options.presets.find((each) => each.name === name)?.target });
      for (const seat of setup.players) seat.deck = null;
      for (const seat of setup.players) seat.deck = freeDeck(setup.players, options.decks, name);
    });
  }

  /** @param {Setup} setup */
  const submit = async (setup) => moveOn(await startGame(setup));
  return function NewGame() {
    useSignalEffect(() => keepSetup(form.setup.value));
    const presets = choices(
      "preset",
      options.presets.map(({ name }) => [name, t(`preset.${name}`)]),
      form.setup.value.preset,
      setPreset,
    );
    return h(
      "div",
      titleBar(t("home.new"), "#/", t("nav.games")),
      h(Form, { form, options, label: t("setup.start"), submit }, segments(t("setup.game"), presets)),
    );
  };
}

/** @type {(game: Game) => Setup} */
const setupOf = ({ preset, target, rules, players }) => ({ preset, target, rules, players });

/** @type {Screen} */
export async function playersScreen(_visit, gameId) {
  const path = `/internal/games/${gameId}`;
  const [options, game] = await Promise.all([loadOptions(), get(path)]);
  const [stored, form] = [signal(/** @type {Game} */ (game)), new SetupForm(setupOf(game))];

  /** @param {Setup} now */
  async function submit(now) {
    try {
      await call("PUT", `${path}/setup`, { was: setupOf(stored.value), now });
    } catch (error) {
      if (error instanceof Refusal && error.code === "changed-elsewhere") {
        stored.value = await get(path);
        form.replace(setupOf(stored.value));
      }
      throw error;
    }
    moveOn(gameLink(game));
  }

  return () =>
    h(
      "div",
      titleBar(t("setup.players-title"), gameLink(game), t("nav.sheet")),
      h(Form, { form, options, label: t("save"), submit, stored: stored.value }),
    );
}

/**
 * Its children stand above the game's length.
 * @param {{form: SetupForm, options: Options, label: string, submit: (setup: Setup) => Promise<void>, stored?: Game,
 *   children?: Content}} props
 */
function Form({ form, options, label, submit, stored, children }) {
  const [fault, alert] = [form.fault.value, useRef(/** @type {HTMLDivElement | null} */ (null))];
  useLayoutEffect(() => {
    if (fault) alert.current?.scrollIntoView({ block: "center" });
  }, [fault]);

  const onSubmit = once(async () => {
    const chosen = { ...form.setup.value, players: taken(form.setup.value.players) };
    const found = faultIn(
      chosen.players,
      stored?.players.map((player) => player.name),
    );
    const text = found ? t(...found) : await submit(chosen).then(() => null, errorText);
    form.fault.value = text ? { text } : null;
  });

  /** Only the last name's Enter starts the game. In any other field it would cut the set-up short. @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const isInField = event.target instanceof Element && event.target.matches("input:not([enterkeyhint])");
    if (event.key === "Enter" && isInField) event.preventDefault();
  }

  return h(
    "form.columns",
    { onSubmit, onKeyDown },
    h(
      "div.column",
      h(PlayersPanel, { form, options, stored }),
      h("div", { ref: alert, role: "alert" }, fault && h("p.banner.bad", icon("warning"), fault.text)),
    ),
    h("div.column", h("section.panel", children, lengthControls(form)), houseRulesPanel(form, stored)),
    h("div.action-bar", h("div", h("button.button.primary.large.wide", { type: "submit" }, label))),
  );
}
