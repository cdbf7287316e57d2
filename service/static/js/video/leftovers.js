// The Blitz cards left that the camera can't see: one tap for each player.

import { call, pause } from "../api.js";
import { h, whenChanged } from "../dom.js";
import { recall, remember } from "../memory.js";
import { badge } from "../parts/badges.js";
import { range } from "../parts/controls.js";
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

/**
 * A button for each player in seating order, and one set of keys, which moves on to the next who has no number.
 * All stay in the page while the numbers change, so that none is replaced under a finger.
 */
export function leftoverKeys(choose) {
  const [seats, keys, title] = [h("div.seats"), h("div.left-keys", { role: "group" }), h("h2")];
  const unsent = h("p.note", { role: "status" }, t("video.unsent"));
  const element = h("section.leftovers", seats, title, keys, unsent);
  const [drawSeats, drawKeys] = [seats, keys].map(whenChanged);
  let [players, scene, chosen, round] = /** @type {any[]} */ ([[], null, null, ""]);
  const numbers = () => ({ ...scene.left, ...tappedLeft.of(scene) });

  function pick(player) {
    chosen = player.id;
    update(players, scene);
  }

  function tap(cards) {
    const [at, left] = [players.findIndex(({ id }) => id === chosen), numbers()];
    const player = players[at];
    chosen = [...players.slice(at + 1), ...players.slice(0, at)].find(({ id }) => !(id in left))?.id ?? chosen;
    return choose(player, cards);
  }

  function update(tapping, fresh) {
    [players, scene] = [tapping, fresh];
    element.hidden = !players.length;
    if (element.hidden) return;
    const left = numbers();
    if (round !== `${scene.film} ${scene.round}`) [round, chosen] = [`${scene.film} ${scene.round}`, null];
    // Another device's tap doesn't move the keys on, or a number would go to the wrong player.
    const player = players.find(({ id }) => id === chosen) ?? players.find(({ id }) => !(id in left)) ?? players[0];
    chosen = player.id;
    drawSeats(players, () => players.map((each) => seatButton(each, () => pick(each))));
    for (const [seat, button] of [...seats.children].entries()) {
      button.setAttribute("aria-pressed", String(players[seat] === player));
      /** @type {HTMLElement} */ (button.lastChild).textContent = left[players[seat].id] ?? "?";
    }
    keys.ariaLabel = title.textContent = t("video.left-of", { name: player.name });
    const key = (cards) => h("button.button", { "data-key": `left-${cards}`, onclick: () => tap(cards) }, cards);
    drawKeys(player.next_blitz_pile, () => range(0, player.next_blitz_pile).map(key));
    unsent.hidden = !tappedLeft.isStuck;
  }

  return { element, update };
}

const seatButton = (player, onclick) =>
  h("button.button", { onclick }, badge(player), h("span.name", player.name), h("b"));
