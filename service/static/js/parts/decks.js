// Decks by picture and name, and the dialog that picks one.

import { get } from "../api.js";
import { h } from "../dom.js";
import { has, t } from "../words.js";
import { openDialog } from "./dialogs.js";
import { icon } from "./icons.js";
import { teachDeck } from "./teaching.js";

const isStock = (deck) => has(`deck.${deck}`);

export function deckName(deck) {
  if (!deck) return t("decks.none");
  return isStock(deck) ? t(`deck.${deck}`) : deck;
}

export function deckPicture(deck) {
  const blank = h("span.deck-picture.blank", icon("edit"));
  if (!deck) return blank;
  const src = isStock(deck)
    ? `/static/decks/${deck}.png`
    : `/internal/decks/portrait.png?name=${encodeURIComponent(deck)}`;
  // A taught deck may have been removed since the game began.
  return h("img.deck-picture", { src, alt: "", onerror: (event) => event.target.replaceWith(blank) });
}

/** `[heading, decks]` for each pack. */
export const packsOf = (decks) => Object.entries(decks.packs).map(([pack, names]) => [t(`pack.${pack}`), names]);

/** Whoever held the deck gets the player's old one. A `deck` of undefined changes nothing. */
export function giveDeck(players, player, deck) {
  if (deck === undefined) return;
  const holder = deck && players.find((other) => other.deck === deck);
  if (holder) holder.deck = player.deck;
  player.deck = deck;
}

/** Resolves to a deck, to null for no deck, or to undefined if nothing was picked. */
export async function pickDeck(players, player, taughtFirst) {
  const decks = await get("/internal/decks");
  return openDialog(t("decks.pick"), (close) => {
    const tile = (deck) => {
      const holder = deck && players.find((other) => other !== player && other.deck === deck)?.name;
      return h(
        "button.deck-tile",
        { "aria-pressed": deck === player.deck, onclick: () => close(deck) },
        deckPicture(deck),
        h("span", deckName(deck)),
        holder && h("small", holder),
      );
    };
    const teach = async () => {
      const taught = await teachDeck();
      if (taught) close(taught);
    };
    const stock = packsOf(decks).map(([pack, names]) => [h("h3", pack), h("div.deck-grid", names.map(tile))]);
    const others = [
      h("h3", t("decks.others")),
      h(
        "div.deck-grid",
        decks.taught.map(tile),
        h("button.deck-tile", { onclick: teach }, h("span.deck-picture.blank", icon("camera")), t("teach.title")),
        tile(null),
      ),
    ];
    return taughtFirst ? [others, stock] : [stock, others];
  });
}
