// Taking rounds off the sheet, and putting them back without counting one twice.

import { call } from "../api.js";
import { h } from "../html.js";
import { once } from "../parts/controls.js";
import { confirmed, openDialog } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { signed, t } from "../words.js";

/** @typedef {import("../types.js").Game} Game */
/** @typedef {import("../types.js").Round} Round */

/** @param {{id: string}} game @param {{id: string}} round */
const pathOf = (game, round) => `/internal/games/${game.id}/rounds/${round.id}`;

/** @param {Round} round */
const inBrief = (round) => round.scores.map((score) => `${score.name}\u00a0${signed(score.points)}`).join(", ");

/** @param {{id: string}} game @param {{id: string, revision: number}} round */
const takeOff = (game, round) => call("DELETE", `${pathOf(game, round)}?revision=${round.revision}`);

/**
 * Takes a round off the sheet, and offers to put it back.
 * @param {{id: string}} game @param {{id: string, number: number, revision: number}} round
 */
export async function removeRound(game, round) {
  await takeOff(game, round);
  const action = { label: t("sheet.restore"), run: () => restoreRound(game, round) };
  notify(t("sheet.removed", { n: round.number }), { action });
}

/** @param {Game} game @param {number} last */
export async function removeRoundsAfter(game, last) {
  for (const round of game.rounds.slice(last).reverse()) await takeOff(game, round);
}

/** @param {{id: string}} game @param {{id: string}} round */
async function restoreRound(game, round) {
  for (let answer = {}; answer; ) {
    const { successors, sheet } = await call("POST", `${pathOf(game, round)}/restore`, answer);
    if (!successors.length) return;
    const choice = await askAboutSuccessor(sheet, round.id, successors[0]);
    answer = choice && { seen: successors, instead_of: choice === "swap" ? successors[0] : null };
  }
}

/** @param {Game} game @param {string} removedId @param {string | null} successorId */
function askAboutSuccessor(game, removedId, successorId) {
  const removed = game.removed.find((round) => round.id === removedId);
  const successor = game.rounds.find((round) => round.id === successorId);
  /** @param {string} title @param {Round} [round] */
  const card = (title, round) => round && h("p.round-brief", h("b", title), inBrief(round));
  return openDialog(t("removed.ask"), (close) => [
    h("p", t(successor ? "removed.entered-since" : "removed.being-entered")),
    card(t("removed.old"), removed),
    card(t("removed.new", { n: successor?.number }), successor),
    h("button.button.primary", { onClick: () => close() }, t("removed.leave")),
    successor && h("button.button", { onClick: () => close("swap") }, t("removed.swap")),
    h("button.button", { onClick: () => close("both") }, t("removed.both")),
  ]);
}

/** @param {Game} game */
export function removedRounds(game) {
  /** @param {Round} round */
  function entry(round) {
    const n = round.number;
    const erase = once(async () => {
      if (!(await confirmed(t("removed.erase-ask"), [inBrief(round)], t("removed.erase"), { danger: true }))) return;
      await call("DELETE", `/internal/games/${game.id}/removed/${round.id}`);
    });
    const restore = { "aria-label": t("removed.restore", { n }), onClick: once(() => restoreRound(game, round)) };
    return h(
      "li",
      { key: round.id },
      h("p.round-brief", h("b", t("removed.was", { n })), inBrief(round)),
      h("button.button.small", restore, t("sheet.restore")),
      h("button.round", { "aria-label": t("removed.erase-one", { n }), onClick: erase }, icon("trash")),
    );
  }

  return (
    game.removed.length > 0 && h("section.panel", h("h2", t("removed.title")), h("ul.removed", game.removed.map(entry)))
  );
}
