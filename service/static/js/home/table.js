// Who plays tonight. The last game's players are picked already, so the usual table starts with one tap.

import { h, whenChanged } from "../dom.js";
import { FEWEST_PLAYERS } from "../game.js";
import { gameLink, go } from "../navigation.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { gameTitle, houseRules } from "../parts/rules.js";
import { regularsPicker } from "../setup/regulars.js";
import { allDecks, answersTo, usualRules, withUsualDecks } from "../setup/seating.js";
import { keepSetup, startGame, startRematch } from "../setup/starting.js";
import { t } from "../words.js";

/** @typedef {import("../types.js").Game} Game */
/** @typedef {import("../setup/players.js").Options} Options */

/** @returns {(last: Game, options: Options) => HTMLElement[]} Brings it up to date, and gives its parts. */
export function tablePicker() {
  const [summary, actions] = [h("p.hero-rules"), h("div.hero-actions")];
  const drawActions = whenChanged(actions);
  /** @type {{last: Game, options: Options, names: string[] | null}} No `names` until a card has been tapped. */
  let state;
  const table = () => tableOf(state.last, state.options, state.names);
  const picker = regularsPicker(({ name }) => table().setup.players.find((seat) => seat.name === name), toggle);
  const start = once(async () => go(await (table().isSame ? startRematch(state.last) : startGame(table().setup))));

  /** @param {import("../types.js").Regular} regular */
  function toggle(regular) {
    const names = table().setup.players.map(({ name }) => name);
    if (names.includes(regular.name)) state.names = names.filter((name) => name !== regular.name);
    else if (names.length < state.options.mostPlayers) state.names = [...names, regular.name];
    draw();
  }

  function draw() {
    const [{ last, options }, { setup, isSame }] = [state, table()];
    const enough = setup.players.length >= FEWEST_PLAYERS;
    const label = isSame ? t("home.again") : t(enough ? "home.start" : "home.pick", { n: setup.players.length });
    picker.draw(options.regulars);
    summary.textContent = [gameTitle(last), ...houseRules(last.rules, setup.players)].join(" · ");
    drawActions([label, last.id, last.winner], () => [
      h("button.button.primary.large", { onclick: start, disabled: !enough }, label, icon("next")),
      h("a.button", { href: "#/new", onclick: () => keepSetup(table().setup) }, icon("rules"), t("home.set-up")),
      !last.winner && h("a.button", { href: gameLink(last) }, t("home.resume")),
    ]);
  }

  return (last, options) => {
    state = { last, options, names: state?.names ?? null };
    draw();
    return [picker.element, summary, actions];
  };
}

/**
 * Head starts and teams hold only among the same players.
 * @param {Game} last @param {Options} options @param {string[] | null} names
 */
function tableOf(last, { regulars, decks }, names) {
  const before = last.players.filter((player) => player.status !== "left");
  const lastSeat = (regular) => before.find((player) => answersTo(regular, player.name));
  const named = (name) => regulars.find((regular) => answersTo(regular, name)) ?? [];
  const picked = [...new Set((names ?? before.map(({ name }) => name)).flatMap(named))];
  const isSame = picked.length === before.length && picked.every(lastSeat);
  const players = withUsualDecks(picked, decks, last.preset).map((usual, at) => {
    const seat = { ...usualRules(picked[at]), ...usual, status: /** @type {const} */ ("playing") };
    const again = isSame && lastSeat(picked[at]);
    if (!again) return seat;
    const { deck, head_start, blitz_pile, team, never_negative } = again;
    const stillThere = deck && allDecks(decks).includes(deck) ? deck : null;
    return { ...seat, head_start, blitz_pile, team, never_negative, deck: stillThere };
  });
  return { setup: { preset: last.preset, target: last.target, rules: last.rules, players }, isSame };
}
