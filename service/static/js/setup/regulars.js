// The regular players as a row of cards, of which those who play are picked.

import { focusOnArrival } from "../hooks.js";
import { h } from "../html.js";
import { deckPicture } from "../parts/decks.js";
import { icon } from "../parts/icons.js";
import { useState } from "../vendor/preact.js";
import { t } from "../words.js";

/** @import { Regular } from "../types.js" */

const SHOWN_FIRST = 8; // Two rows on a phone.

/**
 * @param {{regulars: Regular[], seatOf: (regular: Regular) => {deck: string | null} | undefined,
 *   toggle: (regular: Regular) => void}} props
 */
export function RegularsPicker({ regulars, seatOf, toggle }) {
  const [showsAll, setShowsAll] = useState(false);
  const first = regulars.filter((regular, at) => at < SHOWN_FIRST - 1 || seatOf(regular));
  // The card that says "more" takes a player's place.
  const shown = showsAll || regulars.length <= first.length + 1 ? regulars : first;
  const hidden = regulars.length - shown.length;

  /** @param {Regular} regular @param {number} at */
  function card(regular, at) {
    const seat = seatOf(regular);
    const ref = showsAll && at === SHOWN_FIRST - 1 ? focusOnArrival : null;
    return h(
      "button.regular",
      { key: regular.name, ref, "aria-pressed": Boolean(seat), onClick: () => toggle(regular) },
      deckPicture((seat ?? regular).deck),
      h("span.picked", icon("check")),
      h("span.name", regular.name),
    );
  }

  const more = [h("span.deck-picture.blank", icon("more")), h("span.name", t("setup.more", { n: hidden }))];
  return (
    regulars.length > 0 &&
    h(
      "div.regulars",
      { role: "group", "aria-label": t("setup.regulars") },
      shown.map(card),
      hidden > 0 && h("button.regular", { onClick: () => setShowsAll(true) }, more),
    )
  );
}
