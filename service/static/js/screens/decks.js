// The decks that blitzcam knows: teach one, or remove one that was taught.

import { get } from "../api.js";
import { keepFresh } from "../changes.js";
import { h, redraw } from "../dom.js";
import { once, titleBar } from "../parts/controls.js";
import { deckName, deckPicture, packsOf } from "../parts/decks.js";
import { confirmed } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { forgetDeck, teachDeck } from "../parts/teaching.js";
import { t } from "../words.js";

/** @param {AbortSignal} signal */
export async function decksScreen(signal) {
  const decks = await get("/internal/decks");
  const list = h("ul.taught");
  const teach = h("button.button.primary", { onclick: once(teachDeck) }, icon("camera"), t("teach.title"));

  async function forget(name) {
    const { holders } = await get("/internal/decks");
    const held = Object.hasOwn(holders, name) ? [t("decks.remove-held", { player: holders[name] })] : [];
    const lines = [...held, t("decks.remove-hint")];
    if (!(await confirmed(t("decks.remove-ask", { name }), lines, t("decks.remove"), { danger: true }))) return;
    await forgetDeck(name);
    teach.focus();
  }

  function show(names) {
    list.hidden = !names.length;
    redraw(
      list,
      names.map((name) =>
        h(
          "li",
          deckPicture(name),
          h("span.name", name),
          h(
            "button.round",
            { "aria-label": t("decks.remove-one", { name }), onclick: once(() => forget(name)) },
            icon("trash"),
          ),
        ),
      ),
    );
  }

  await keepFresh(signal, async () => show((await get("/internal/decks")).taught), ["decks"]);
  return h(
    "div.narrow",
    titleBar(t("nav.decks"), "#/", t("nav.games")),
    h(
      "div.column",
      h("section.panel", h("h2", t("decks.yours")), h("p", t("decks.yours-hint")), list, teach),
      h(
        "section.panel",
        h("h2", t("decks.stock")),
        packsOf(decks).map(([pack, names]) => [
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
