// The decks that blitzcam knows: teach one, or remove one that was taught.

import { live } from "../changes.js";
import { h } from "../html.js";
import { once, titleBar } from "../parts/controls.js";
import { deckName, deckPicture, packsOf } from "../parts/decks.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { forgetDeck, getDecks, teachDeck } from "../parts/teaching.js";
import { createRef } from "../vendor/preact.js";
import { t } from "../words.js";

/** @import { Screen } from "../navigation.js" */

/** @type {Screen} */
export async function decksScreen(visit) {
  const decks = await live(visit, getDecks, ["decks"]);
  const teach = createRef();

  /** @param {string} name */
  async function forget(name) {
    const { holders } = await getDecks();
    const held = Object.hasOwn(holders, name) ? [t("decks.remove-held", { player: holders[name] })] : [];
    const lines = [...held, t("decks.remove-hint")];
    if (!(await confirmed(t("decks.remove-ask", { name }), lines, t("decks.remove"), { danger: true }))) return;
    await forgetDeck(name);
    teach.current?.focus();
  }

  /** @param {string} name */
  const taughtDeck = (name) =>
    h(
      "li",
      { key: name },
      deckPicture(name),
      h("span.name", name),
      h(
        "button.round",
        { "aria-label": t("decks.remove-one", { name }), onClick: once(() => forget(name)) },
        icon("trash"),
      ),
    );

  return () =>
    h(
      "div.narrow",
      titleBar(t("nav.decks"), "#/", t("nav.games")),
      h(
        "div.column",
        h(
          "section.panel",
          h("h2", t("decks.yours")),
          h("p", t("decks.yours-hint")),
          decks.value.taught.length > 0 && h("ul.taught", decks.value.taught.map(taughtDeck)),
          h("button.button.primary", { ref: teach, onClick: once(teachDeck) }, icon("camera"), t("teach.title")),
        ),
        h(
          "section.panel",
          h("h2", t("decks.stock")),
          packsOf(decks.value).map(([pack, names]) => [
            h("h3", pack),
            h(
              "div.deck-grid",
              names.map((name) => h("div.deck-tile", deckPicture(name), deckName(name))),
            ),
          ]),
        ),
      ),
    );
}
