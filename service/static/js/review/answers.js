// The buttons that say whose a card is, or how high a pile is. Questions and the card's dialog share them.

import { h } from "../dom.js";
import { badge } from "../parts/badges.js";
import { range } from "../parts/controls.js";
import { deckPicture } from "../parts/decks.js";
import { TOP_NUMBER } from "./counts.js";

export function ownerButtons(players, current, choose) {
  return h(
    "div.owners",
    players.map((player) =>
      h(
        "button.button.owner",
        { "aria-pressed": player.id === current, onclick: () => choose(player.id) },
        badge(player),
        h("span.name", player.name),
        player.deck && deckPicture(player.deck),
      ),
    ),
  );
}

export function heightButtons(current, choose) {
  return h(
    "div.heights",
    range(1, TOP_NUMBER).map((height) =>
      h("button.button", { "aria-pressed": height === current, onclick: () => choose(height) }, height),
    ),
  );
}

export const answer = (label, onclick, kind = "") => h(`button.button${kind}`, { onclick }, label);
