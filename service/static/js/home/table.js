// Who plays tonight. The last game's players are picked already, so the usual table starts with one tap.

import { FEWEST_PLAYERS, MOST_PLAYERS } from "../game.js";
import { h } from "../html.js";
import { gameLink, go } from "../navigation.js";
import { once } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { gameTitle, houseRules } from "../parts/rules.js";
import { RegularsPicker } from "../setup/regulars.js";
import { allDecks, answersTo, usualRules, withUsualDecks } from "../setup/seating.js";
import { keepSetup, startGame, startRematch } from "../setup/starting.js";
import { useState } from "../vendor/preact.js";
import { t } from "../words.js";

/** @import { Options } from "../setup/players.js" */
/** @import { Game, Regular } from "../types.js" */

/** @param {{last: Game, options: Options}} props */
export function TablePicker({ last, options }) {
  // Null until a card has been tapped.
  const [picked, setPicked] = useState(/** @type {string[] | null} */ (null));
  const { setup, isSame } = tableOf(last, options, picked);
  const names = setup.players.map(({ name }) => name);

  /** @param {Regular} regular */
  function toggle(regular) {
    if (names.includes(regular.name)) setPicked(names.filter((name) => name !== regular.name));
    else if (names.length < MOST_PLAYERS) setPicked([...names, regular.name]);
  }

  const start = once(async () => go(await (isSame ? startRematch(last) : startGame(setup))));
  const enough = names.length >= FEWEST_PLAYERS;
  const label = isSame ? t("home.again") : t(enough ? "home.start" : "home.pick", { n: names.length });
  return [
    h(RegularsPicker, { regulars: options.regulars, seatOf: ({ name }) => setup.players[names.indexOf(name)], toggle }),
    h("p.hero-rules", [gameTitle(last), ...houseRules(last.rules, setup.players)].join(" · ")),
    h(
      "div.hero-actions",
      h("button.button.primary.large", { onClick: start, disabled: !enough }, label, icon("next")),
      h("a.button", { href: "#/new", onClick: () => keepSetup(setup) }, icon("rules"), t("home.set-up")),
      !last.winner && h("a.button", { href: gameLink(last) }, t("home.resume")),
    ),
  ];
}

/**
 * Head starts and teams hold only among the same players.
 * @param {Game} last @param {Options} options @param {string[] | null} names
 */
function tableOf(last, { regulars, decks }, names) {
  const before = last.players.filter((player) => player.status !== "left");
  /** @param {Regular} regular */
  const lastSeat = (regular) => before.find((player) => answersTo(regular, player.name));
  /** @param {string} name */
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
