// The buttons that say whose a card is, or how many there are. Questions and the card's dialog share them.

import { h } from "../dom.js";
import { DECK_SIZE, TOP_NUMBER } from "../game.js";
import { badge } from "../parts/badges.js";
import { range } from "../parts/controls.js";
import { deckPicture } from "../parts/decks.js";
import { icon } from "../parts/icons.js";
import { announce } from "../parts/notices.js";
import { t } from "../words.js";

/** @param {any[]} players @param {string | null} current @param {(id: string) => unknown} choose @param {string} [key] For buttons that are redrawn but stay the same. */
export function ownerButtons(players, current, choose, key) {
  return h(
    "div.owners",
    players.map((player) =>
      h(
        "button.button.owner",
        {
          "data-key": key && `${key}-${player.id}`,
          "aria-pressed": player.id === current,
          onclick: () => choose(player.id),
        },
        badge(player),
        h("span.name", player.name),
        player.deck && deckPicture(player.deck),
      ),
    ),
  );
}

export function numberButtons(current, choose, first = 1, last = TOP_NUMBER) {
  return h(
    "div.heights",
    range(first, last).map((number) =>
      h("button.button", { "aria-pressed": number === current, onclick: () => choose(number) }, number),
    ),
  );
}

/** For the number of cards in a stack. */
export function stackCounter(cards) {
  const within = (count) => Math.min(Math.max(count, 0), DECK_SIZE);
  const value = () => within(Number.parseInt(field.value, 10) || 0);
  const step = (by, name) => {
    const onclick = () => {
      field.value = String(within(value() + by));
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
