// The top of the first screen: a pitch for newcomers, tonight's game while it lasts, and otherwise who is playing.

import { addressOf } from "../capture/outbox.js";
import { postSample } from "../capture/sample.js";
import { h } from "../html.js";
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
import { TablePicker } from "./table.js";

/** @typedef {import("../types.js").Game} Game */
/** @typedef {import("../setup/players.js").Options} Options */

const FAN = ["green-pump", "red-carriage", "yellow-pail", "blue-plow"];

export const trySample = once(async () => {
  const game = await startSampleGame();
  await postSample(addressOf(game));
  go(roundLink(game));
});

/** @param {Game | null} last The game that was played last. @param {Options} options */
export function welcome(last, options) {
  if (!last) return pitch();
  return isUnderWay(last) ? gameUnderWay(last) : hero(t("home.who"), h(TablePicker, { last, options }));
}

/** @param {string} title @param {...import("../html.js").Content} body */
const hero = (title, ...body) => h("section.hero", h("h1", title), body);

const fan = () => h("div.fan", { "aria-hidden": true }, FAN.map(deckPicture));

function pitch() {
  const actions = [
    h("a.button.primary.large", { href: "#/new" }, icon("plus"), t("home.new")),
    h("button.button.large", { onClick: trySample }, t("home.sample")),
  ];
  return hero(t("home.title"), fan(), h("p", t("home.pitch")), h("div.hero-actions", actions));
}

/** @param {Game} game */
function gameUnderWay(game) {
  const toCorrect = roundToCorrect(game);
  const state = toCorrect ? t("sheet.correction", { n: toCorrect.number }) : commentary(game);
  const actions = [
    h("a.button.primary.large", { href: gameLink(game) }, t("home.resume"), icon("next")),
    h("a.button", { href: guestLink(game) }, icon("phone"), t("sheet.guest")),
    h("a.button", { href: boardLink(game) }, icon("television"), t("board.open")),
    h("a.link", { href: "#/new" }, t("home.new")),
  ];
  const title = game.winner ? t("home.correction") : t("home.under-way", { n: game.rounds.length + 1 });
  return hero(title, fan(), h("div.stack", h("p", state), totalChips(game)), h("div.hero-actions", actions));
}
