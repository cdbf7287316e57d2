// What can be done with a game: the bar that scores the next round, and the rest.

import { call } from "../api.js";
import { addressOf, waiting } from "../capture/outbox.js";
import { chooseFiles, takePhoto } from "../capture/sources.js";
import { h } from "../html.js";
import { boardLink, cameraLink, gameLink, guestLink, moveOn, roundLink } from "../navigation.js";
import { once } from "../parts/controls.js";
import { roundToCorrect } from "../parts/corrections.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { showJoining } from "../parts/joining.js";
import { startRematch } from "../setup/starting.js";
import { t } from "../words.js";
import { showSharing } from "./sharing.js";

/** @typedef {import("../types.js").Game} Game */

/** @param {Game} game @param {(files: File[]) => unknown} send */
export function mainActions(game, send) {
  const n = game.rounds.length + 1;
  const toCorrect = roundToCorrect(game);
  if (game.winner && toCorrect) {
    const label = t("sheet.continue", { n: toCorrect.number });
    return h("a.button.primary.large.wide", { href: roundLink(game, toCorrect) }, label, icon("next"));
  }
  if (game.winner) {
    const again = once(async () => moveOn(await startRematch(game)));
    return [
      h("button.button.large", { onClick: once(() => showSharing(game)) }, icon("share"), t("share.open")),
      h("button.button.primary.large.wide", { key: "again", onClick: again }, t("home.again")),
    ];
  }
  if (game.unsaved.includes(null) || waiting(addressOf(game)).length) {
    return h("a.button.primary.large.wide", { href: roundLink(game) }, t("sheet.continue", { n }), icon("next"));
  }
  return [
    h("a.button.stacked", { href: roundLink(game) }, icon("edit"), t("sheet.type")),
    h("button.button.stacked", { onClick: () => takePhoto(send) }, icon("camera"), t("sheet.photo")),
    h("a.button.primary.large.wide", { href: cameraLink(game) }, icon("video"), t("video.camera")),
  ];
}

/** @param {Game} game @param {(files: File[]) => unknown} send */
export function shortcuts(game, send) {
  return h(
    "div.shortcuts",
    h("a.button.stacked", { href: boardLink(game) }, icon("television"), t("board.open")),
    !game.winner && h("a.button.stacked", { href: guestLink(game) }, icon("phone"), t("sheet.guest")),
    h("a.button.stacked", { href: `${gameLink(game)}/players` }, icon("people"), t("setup.players-title")),
    !game.winner && h("button.button.stacked", { onClick: () => chooseFiles(send) }, icon("upload"), t("sheet.upload")),
    game.winner && h("a.button.stacked", { href: "#/records" }, icon("trophy"), t("records.title")),
  );
}

/** @param {Game} game */
export function moreActions(game) {
  const remove = once(async () => {
    const title = t("sheet.delete-ask");
    if (!(await confirmed(title, [t("sheet.delete-hint")], t("sheet.delete"), { danger: true }))) return;
    await call("DELETE", `/internal/games/${game.id}`);
    moveOn("#/");
  });
  return h(
    "div.panel.menu",
    h("button", { onClick: showJoining }, icon("phone"), t("join.title")),
    game.rounds.length > 0 && h("button", { onClick: once(() => showSharing(game)) }, icon("share"), t("share.title")),
    h("button.warn", { onClick: remove }, icon("trash"), t("sheet.delete")),
  );
}
