// The buttons that say whose a card is, or how high a pile is. Questions and the card's dialog share them.

import { h } from "../dom.js";
import { badge } from "../parts/badges.js";
import { range } from "../parts/controls.js";
import { deckPicture } from "../parts/decks.js";
import { icon } from "../parts/icons.js";
import { announce } from "../parts/notices.js";
import { t } from "../words.js";
import { DECK_SIZE, TOP_NUMBER } from "./counts.js";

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

/** For the number of cards in a stack. */
export function stepper(cards) {
  const value = () => Math.min(Math.max(Number.parseInt(field.value, 10) || 0, 0), DECK_SIZE);
  const step = (by, name) => {
    const onclick = () => {
      field.value = value() + by;
      field.value = value();
      announce(field.value);
    };
    return h("button.round", { "aria-label": t(`card.${name}`), onclick }, icon(name));
  };
  const field = h("input", {
    value: cards,
    inputmode: "numeric",
    maxlength: 2,
    "aria-label": t("card.in-stack"),
    onfocus: () => field.select(),
  });
  return { value, element: h("div.stepper", h("span", t("card.in-stack")), step(-1, "minus"), field, step(1, "plus")) };
}

export const answer = (label, onclick, kind = "") => h(`button.button${kind}`, { onclick }, label);
