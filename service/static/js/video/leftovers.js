// The Blitz cards left that the camera can't see: one tap for each player.

import { call, pause } from "../api.js";
import { h } from "../html.js";
import { recall, remember } from "../memory.js";
import { badge } from "../parts/badges.js";
import { range } from "../parts/controls.js";
import { notify } from "../parts/notices.js";
import { useLayoutEffect, useState } from "../vendor/preact.js";
import { t } from "../words.js";
import { videoPath } from "./filmed.js";
import { TappedLeft } from "./tapped.js";

/** @import { BadgedPlayer } from "../parts/badges.js" */

export const tappedLeft = new TappedLeft({
  post: ({ game, told }) => call("POST", `${videoPath(game)}/actions`, { action: "left", ...told }),
  lose: ({ name, told }) => notify(t("video.tap-lost", { name, n: told.cards }), { trouble: true, stay: true }),
  pause,
  recall,
  remember,
});

/**
 * A button for each player in seating order, and one set of keys, which moves on to the next who has no number.
 * @param {{gameId: string, scene: import("./filmed.js").Scene, players: BadgedPlayer[]}} props
 */
export function Leftovers({ gameId, scene, players }) {
  const left = { ...scene.left, ...tappedLeft.of(scene) };
  /** @param {BadgedPlayer} player */
  const isUntold = ({ id }) => !(id in left);
  const [chosen, choose] = useState("");
  const player = players.find(({ id }) => id === chosen) ?? players.find(isUntold) ?? players[0];
  // Another device's tap doesn't move the keys on, or a number would go to the wrong player.
  useLayoutEffect(() => choose(player.id), [player.id]);

  /** @param {number} cards */
  function tap(cards) {
    const at = players.indexOf(player);
    choose(([...players.slice(at + 1), ...players.slice(0, at)].find(isUntold) ?? player).id);
    return tappedLeft.add(gameId, scene, player, cards);
  }

  /** @param {BadgedPlayer} each */
  const seat = (each) =>
    h(
      "button.button",
      { key: each.id, "aria-pressed": each === player, onClick: () => choose(each.id) },
      badge(each),
      h("span.name", each.name),
      h("b", left[each.id] ?? "?"),
    );
  const title = t("video.left-of", { name: player.name });
  const keys = range(0, player.next_blitz_pile).map((n) => h("button.button", { onClick: () => tap(n) }, n));
  return h(
    "section.leftovers",
    h("div.seats", players.map(seat)),
    h("h2", title),
    h("div.left-keys", { role: "group", "aria-label": title }, keys),
    h("p.note", { role: "status", hidden: !tappedLeft.isStuck }, t("video.unsent")),
  );
}
