// The top of the first screen: a pitch for newcomers, tonight's game while it lasts, and otherwise who is playing.

import { addressOf } from "../capture/outbox.js";
import { postSample } from "../capture/sample.js";
import { h } from "../dom.js";
import { boardLink, gameLink, go, guestLink, roundLink } from "../navigation.js";
import { once } from "../parts/controls.js";
import { roundToCorrect } from "../parts/corrections.js";
import { deckPicture } from "../parts/decks.js";
import { icon } from "../parts/icons.js";
import { isUnderWay } from "../records/periods.js";
import { startSampleGame } from "../setup/starting.js";
import { commentary } from "../sheet/standings.js";
import { t } from "../words.js";
import { totalChips } from "./games.js";
import { tablePicker } from "./table.js";

/** @typedef {import("../types.js").Game} Game */
/** @typedef {{title: string, body: import("../dom.js").Content}} Welcome */
/** @typedef {import("../setup/players.js").Options} Options */

const FAN = ["green-pump", "red-carriage", "yellow-pail", "blue-plow"];

export const trySample = once(async () => {
  const game = await startSampleGame();
  await postSample(addressOf(game));
  go(roundLink(game));
});

/**
 * Gives the welcome for the game that was played `last`. Who is picked outlasts what other devices change.
 * @returns {(last: Game | null, options: Options) => Welcome}
 */
export function welcomes() {
  let whoIsPlaying = tablePicker();
  return (last, options) => {
    if (last && !isUnderWay(last)) return { title: t("home.who"), body: whoIsPlaying(last, options) };
    whoIsPlaying = tablePicker();
    return last ? gameUnderWay(last) : pitch();
  };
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
  const toCorrect = roundToCorrect(game);
  const state = toCorrect ? t("sheet.correction", { n: toCorrect.number }) : commentary(game);
  const actions = [
    h("a.button.primary.large", { href: gameLink(game) }, t("home.resume"), icon("next")),
    h("a.button", { href: guestLink(game) }, icon("phone"), t("sheet.guest")),
    h("a.button", { href: boardLink(game) }, icon("television"), t("board.open")),
    h("a.link", { href: "#/new" }, t("home.new")),
  ];
  return {
    title: game.winner ? t("home.correction") : t("home.under-way", { n: game.rounds.length + 1 }),
    body: [fan(), h("div.stack", h("p", state), totalChips(game)), h("div.hero-actions", actions)],
  };
}
