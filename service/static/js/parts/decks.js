// Decks by picture and name, and the dialog that picks one.

import { h } from "../html.js";
import { has, t } from "../words.js";
import { deckPictureAddress } from "./badges.js";
import { openDialog } from "./dialogs.js";
import { icon } from "./icons.js";
import { Picture } from "./pictures.js";
import { getDecks, teachDeck } from "./teaching.js";

/** @typedef {{name: string, deck: string | null}} Holder */

/** @param {string} deck */
const isStock = (deck) => has(`deck.${deck}`);

/** @param {string | null | undefined} deck */
export function deckName(deck) {
  if (!deck) return t("decks.none");
  return isStock(deck) ? t(`deck.${deck}`) : deck;
}

/** @param {string | null | undefined} deck */
export function deckPicture(deck) {
  const blank = h("span.deck-picture.blank", icon("edit"));
  return deck ? h(Picture, { class: "deck-picture", src: deckPictureAddress(deck) }, blank) : blank;
}

/**
 * @param {import("../types.js").Decks} decks
 * @returns {[string, string[]][]} The heading and the decks of each pack.
 */
export const packsOf = (decks) => Object.entries(decks.packs).map(([pack, names]) => [t(`pack.${pack}`), names]);

/**
 * Whoever held the deck gets the player's old one. A `deck` of undefined changes nothing.
 * @param {Holder[]} players @param {Holder} player @param {string | null | undefined} deck
 */
export function giveDeck(players, player, deck) {
  if (deck === undefined) return;
  const holder = deck && players.find((other) => other.deck === deck);
  if (holder) holder.deck = player.deck;
  player.deck = deck;
}

/**
 * @param {Holder[]} players @param {Holder} player @param {boolean} [taughtFirst]
 * @returns {Promise<string | null | undefined>} Null for no deck, and undefined if nothing was picked.
 */
export async function pickDeck(players, player, taughtFirst) {
  const decks = await getDecks();
  return openDialog(t("decks.pick"), (close) => {
    /** @param {string | null} deck */
    const tile = (deck) => {
      const holder = deck && players.find((other) => other !== player && other.deck === deck)?.name;
      return h(
        "button.deck-tile",
        { "aria-pressed": deck === player.deck, onClick: () => close(deck) },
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
        h("button.deck-tile", { onClick: teach }, h("span.deck-picture.blank", icon("camera")), t("teach.title")),
        tile(null),
      ),
    ];
    return taughtFirst ? [others, stock] : [stock, others];
  });
}
