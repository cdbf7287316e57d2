// Each player's colour and letters. The letters tell players apart where colours can't.

import { h } from "../dom.js";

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

/** The players, each with a `label`, an `ink` and the colour of text `onInk`. */
export function dressed(players) {
  const inks = inkNames(players);
  const labels = distinctLabels(players.map((player) => [...player.name.trim()]));
  return players.map((player, seat) => ({
    ...player,
    label: labels[seat],
    ink: INKS[inks[seat]],
    onInk: PALE_INKS.includes(inks[seat]) ? "#1d1a14" : "#fff",
  }));
}

export const inkOf = (player) => ({ "--ink": player.ink, "--on-ink": player.onInk });

export const badge = (player) => h("span.badge", { ...inkOf(player), "aria-hidden": true }, player.label);

/** The deck's own ink where nobody else has it. */
function inkNames(players) {
  const wished = players.map((player) => Object.keys(INKS).find((ink) => player.deck?.toLowerCase().startsWith(ink)));
  const spare = Object.keys(INKS).filter((ink) => !wished.includes(ink));
  return wished.map((ink, seat) => (ink && wished.indexOf(ink) === seat ? ink : spare.shift()));
}

function distinctLabels(names) {
  const first = names.map((letters) => letters[0].toUpperCase());
  const alone = (labels, seat) => labels.filter((label) => label === labels[seat]).length === 1;
  const longer = names.map((letters, seat) => (alone(first, seat) ? first[seat] : first[seat] + (letters[1] ?? "")));
  return longer.map((label, seat) => (alone(longer, seat) ? label : `${first[seat]}${seat + 1}`));
}
