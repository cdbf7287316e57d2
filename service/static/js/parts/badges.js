// Each player's picture, colour and letters. The letters tell players apart where colours can't.

import { h } from "../html.js";
import en from "../text/en.js";
import { initials } from "./initials.js";
import { Picture } from "./pictures.js";

/** @typedef {{label: string, ink: string, onInk: string, deck?: string | null}} Badge */
/** @typedef {import("../types.js").Player & Badge} BadgedPlayer */

/** @type {Record<string, string>} */
const INKS = {
  green: "#17803f",
  red: "#cf2f28",
  yellow: "#f2b705",
  blue: "#1f66d0",
  orange: "#f08a24",
  navy: "#34507f",
  pink: "#c9307c",
  purple: "#7443b3",
  teal: "#0b7d84",
  brown: "#855427",
  lime: "#a4cc3a",
  grey: "#666c72",
};
const PALE_INKS = ["yellow", "orange", "lime"];

/**
 * The players, each with a `label`, an `ink` and the colour of text `onInk`.
 * @template {{name: string, deck?: string | null}} Player
 * @param {Player[]} players
 */
export function withBadges(players) {
  const inks = inkNames(players);
  const labels = initials(players.map((player) => player.name));
  return players.map((player, seat) => ({
    ...player,
    label: labels[seat],
    ink: INKS[inks[seat]],
    onInk: PALE_INKS.includes(inks[seat]) ? "#1d1a14" : "#fff",
  }));
}

/** For `style`. @param {{ink: string, onInk: string}} player */
export const inkOf = (player) => ({ "--ink": player.ink, "--on-ink": player.onInk });

/** Stock decks are those that the page has a name for. @param {string} deck */
export const deckPictureAddress = (deck) =>
  `deck.${deck}` in en ? `/static/decks/${deck}.png` : `/internal/decks/portrait.png?name=${encodeURIComponent(deck)}`;

/**
 * The deck's picture covers the letters, which show for a player with no deck, or with one that has been removed.
 * @param {Badge} player
 */
export function badge(player) {
  const picture = player.deck ? h(Picture, { src: deckPictureAddress(player.deck) }) : null;
  return h("span.badge", { style: inkOf(player), "aria-hidden": true }, player.label, picture);
}

/**
 * The deck's own ink where nobody else has it. The records list more people than there are inks.
 * @param {{deck?: string | null}[]} players
 */
function inkNames(players) {
  const wished = players.map((player) =>
    Object.keys(INKS).find((ink) => (player.deck || "").toLowerCase().startsWith(ink)),
  );
  const spare = Object.keys(INKS).filter((ink) => !wished.includes(ink));
  /** @param {number} seat */
  const another = (seat) => spare.shift() || Object.keys(INKS)[seat % Object.keys(INKS).length];
  return wished.map((ink, seat) => (ink && wished.indexOf(ink) === seat ? ink : another(seat)));
}
