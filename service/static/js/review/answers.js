// The buttons that say whose a card is, or how many there are. Questions and the card's dialog share them.

import { DECK_SIZE, TOP_NUMBER } from "../game.js";
import { h } from "../html.js";
import { badge } from "../parts/badges.js";
import { range } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { announce } from "../parts/notices.js";
import { useSignal } from "../vendor/preact.js";
import { t } from "../words.js";

/** @import { Content } from "../html.js" */
/** @import { BadgedPlayer } from "../parts/badges.js" */

/** @param {BadgedPlayer[]} players @param {string | null | undefined} current @param {(id: string) => unknown} choose */
export function ownerButtons(players, current, choose) {
  return h(
    "div.owners",
    players.map((player) =>
      h(
        "button.button.owner",
        { key: player.id, "aria-pressed": player.id === current, onClick: () => choose(player.id) },
        badge(player),
        h("span.name", player.name),
      ),
    ),
  );
}

/** @param {number | null} current @param {(number: number) => unknown} choose */
export function numberButtons(current, choose, first = 1, last = TOP_NUMBER) {
  return h(
    "div.heights",
    range(first, last).map((number) =>
      h("button.button", { "aria-pressed": number === current, onClick: () => choose(number) }, number),
    ),
  );
}

/** @param {{cards: number, answers: (cards: number) => Content}} props The `answers` follow the number in the field. */
export function StackCounter({ cards, answers }) {
  const text = useSignal(String(cards));
  const stepped = (by = 0) => Math.min(Math.max((Number.parseInt(text.value, 10) || 0) + by, 0), DECK_SIZE);
  /** @param {number} by @param {string} name */
  const step = (by, name) => {
    const onClick = () => {
      text.value = String(stepped(by));
      announce(text.value);
    };
    return h("button.round", { "aria-label": t(`card.${name}`), onClick }, icon(name));
  };
  const field = h("input", {
    value: text.value,
    inputmode: "numeric",
    maxlength: 2,
    "aria-label": t("card.in-stack"),
    onFocus: (event) => event.currentTarget.select(),
    onInput: (event) => {
      text.value = event.currentTarget.value;
    },
  });
  return [
    h("div.stepper", h("span", t("card.in-stack")), step(-1, "minus"), field, step(1, "plus")),
    answers(stepped()),
  ];
}

/** @param {Content} label @param {(event: Event) => unknown} onClick @param {string} [look] Its other classes. */
export const answer = (label, onClick, look) => h("button.button", { class: look, onClick }, label);

/** @param {Content} label @param {(event: Event) => unknown} onClick */
export const link = (label, onClick) => h("button.link", { onClick }, label);

/** @param {...Content} buttons */
export const pair = (...buttons) => h("div.pair", buttons);
