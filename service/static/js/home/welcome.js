// The top of the first screen: a pitch for newcomers, tonight's game while it lasts, and otherwise who is playing.

import { call } from "../api.js";
import { addressOf } from "../capture/outbox.js";
import { postSample } from "../capture/sample.js";
import { h, redraw } from "../dom.js";
import { FEWEST_PLAYERS, PRINTED_PLAYER } from "../game.js";
import { boardLink, gameLink, go, guestLink, roundLink } from "../navigation.js";
import { once } from "../parts/controls.js";
import { deckPicture } from "../parts/decks.js";
import { icon } from "../parts/icons.js";
import { gameTitle, houseRules } from "../parts/rules.js";
import { lastPlayed, startOfNight } from "../records/periods.js";
import { regularsPicker } from "../setup/regulars.js";
import { allDecks, answersTo, withUsualDecks } from "../setup/seating.js";
import { keepSetup, startGame, startRematch } from "../setup/starting.js";
import { commentary } from "../sheet/standings.js";
import { t } from "../words.js";
import { totalChips } from "./games.js";

/** @typedef {import("../types.js").Game} Game */
/** @typedef {{title: string, body: import("../dom.js").Content}} Welcome */
/** @typedef {import("../setup/players.js").Options} Options */

const FAN = ["green-pump", "red-carriage", "yellow-pail", "blue-plow"];

export const trySample = once(async () => {
  const game = await call("POST", "/internal/sample-game");
  await postSample(addressOf(game));
  go(roundLink(game));
});

/** @param {Game | undefined} last @param {Options} options @returns {Welcome} */
export function welcome(last, options) {
  if (!last) return pitch();
  return !last.winner && lastPlayed(last) >= startOfNight() ? gameUnderWay(last) : whoIsPlaying(last, options);
}

const fan = () => h("div.fan", { "aria-hidden": true }, FAN.map(deckPicture));

/** @returns {Welcome} */
function pitch() {
  const actions = [
    h("a.button.primary.large", { href: "#/new" }, icon("plus"), t("home.new")),
    h("button.button.large", { onclick: trySample }, t("home.sample")),
  ];
  return { title: t("home.title"), body: [fan(), h("p", t("home.pitch")), h("div.hero-actions", actions)] };
}

/** @param {Game} game @returns {Welcome} */
function gameUnderWay(game) {
  const actions = [
    h("a.button.primary.large", { href: gameLink(game) }, t("home.resume"), icon("next")),
    h("a.button", { href: guestLink(game) }, icon("phone"), t("sheet.guest")),
    h("a.button", { href: boardLink(game) }, icon("television"), t("board.open")),
    h("a.link", { href: "#/new" }, t("home.new")),
  ];
  return {
    title: t("home.under-way", { n: game.rounds.length + 1 }),
    body: [fan(), h("div.stack", h("p", commentary(game)), totalChips(game)), h("div.hero-actions", actions)],
  };
}

/**
 * The last game's players are picked already, so the usual table starts with one tap.
 * @param {Game} last @param {Options} options @returns {Welcome}
 */
function whoIsPlaying(last, { regulars, decks, mostPlayers }) {
  const before = last.players.filter((player) => player.status !== "left");
  const lastSeat = (regular) => before.find((player) => answersTo(regular, player.name));
  const picked = new Set(regulars.filter(lastSeat));
  const isSameTable = () => picked.size === before.length && [...picked].every(lastSeat);
  const [summary, actions] = [h("p.hero-rules"), h("div.hero-actions")];
  const picker = regularsPicker((regular) => seats()[[...picked].indexOf(regular)], toggle);

  /** Head starts and teams hold only among the same players. */
  function seats() {
    const usual = withUsualDecks([...picked], decks, last.preset);
    return [...picked].map((regular, at) => {
      const { deck, head_start, blitz_pile, team } = lastSeat(regular) ?? { ...PRINTED_PLAYER, deck: null };
      const again = { head_start, blitz_pile, team, deck: deck && allDecks(decks).includes(deck) ? deck : null };
      return { ...PRINTED_PLAYER, ...usual[at], ...(isSameTable() && again), status: /** @type {const} */ ("playing") };
    });
  }

  const setup = () => ({ preset: last.preset, target: last.target, rules: last.rules, players: seats() });
  const start = once(async () => go(await (isSameTable() ? startRematch(last) : startGame(setup(), last))));

  function toggle(regular) {
    if (!picked.delete(regular) && picked.size < mostPlayers) picked.add(regular);
    draw();
  }

  function draw() {
    const enough = picked.size >= FEWEST_PLAYERS;
    const label = isSameTable() ? t("home.again") : t(enough ? "home.start" : "home.pick", { n: picked.size });
    picker.draw(regulars);
    summary.textContent = [gameTitle(last), ...houseRules(last.rules, seats())].join(" · ");
    redraw(
      actions,
      h("button.button.primary.large", { onclick: start, disabled: !enough }, label, icon("next")),
      h("a.button", { href: "#/new", onclick: () => keepSetup(setup()) }, icon("rules"), t("home.set-up")),
      !last.winner && h("a.button", { href: gameLink(last) }, t("home.resume")),
    );
  }

  draw();
  return { title: t("home.who"), body: [picker.element, summary, actions] };
}
