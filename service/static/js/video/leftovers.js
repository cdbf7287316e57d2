// The Blitz cards left that the camera can't see: one tap for each player.

import { call, pause } from "../api.js";
import { h, whenChanged } from "../dom.js";
import { recall, remember } from "../memory.js";
import { badge } from "../parts/badges.js";
import { choices, range } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { notify } from "../parts/notices.js";
import { t } from "../words.js";
import { videoPath } from "./filmed.js";
import { TappedLeft } from "./tapped.js";

export const tappedLeft = new TappedLeft({
  post: ({ game, told }) => call("POST", `${videoPath(game)}/actions`, { action: "left", ...told }),
  lose: ({ name, told }) => notify(t("video.tap-lost", { name, n: told.cards }), { trouble: true, stay: true }),
  pause,
  recall,
  remember,
});

/** The keys stay in the page while the numbers change, so that none is replaced under a finger. */
export function leftoverKeys(choose) {
  const [hint, list] = [h("p.hint", t("video.tap-left")), h("div.stack")];
  const unsent = h("p.banner", { role: "status" }, icon("warning"), t("video.unsent"));
  const element = h("div.stack", hint, list, unsent);
  const draw = whenChanged(list);
  /** @type {ReturnType<typeof keyRow>[]} */
  let rows = [];

  function update(players, scene) {
    [element.hidden, hint.hidden] = [!players.length, scene?.step === "leftovers"];
    unsent.hidden = !tappedLeft.isStuck;
    draw(players, () => {
      rows = players.map((player) => keyRow(player, choose));
      return rows.map((row) => row.element);
    });
    for (const row of rows) row.update(scene.counts, { ...scene.left, ...tappedLeft.of(scene) });
  }

  return { element, update };
}

function keyRow(player, choose) {
  const centre = h("b");
  const numbers = range(0, player.next_blitz_pile).map((cards) => [cards, cards]);
  const element = h(
    "div.leftovers",
    { role: "radiogroup", "aria-label": t("video.left-of", { name: player.name }) },
    h("p", badge(player), h("span.name", player.name), h("small", t("video.in-centre")), centre),
    choices(`left-${player.id}`, numbers, null, (cards) => choose(player, cards)),
  );

  function update(counts, left) {
    centre.textContent = counts[player.id] ?? 0;
    for (const input of element.querySelectorAll("input")) input.checked = Number(input.value) === left[player.id];
  }

  return { element, update };
}
